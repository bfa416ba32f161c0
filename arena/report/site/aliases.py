"""Stand-in names for an anonymous site, and the key that leads back from them."""

import io
import os
from collections.abc import Mapping
from pathlib import Path

from arena.errors import BadInput
from arena.report.sheets import csv_lines
from arena.store.events import Event
from swoop.dealer import derive, table_secret


def make_aliases(event: Event) -> dict[str, str]:
    """In an order that only the event's secret gives, so a site made again keeps them."""
    secret = table_secret(event.seed, 0)
    names = sorted((one.name for one in event.entrants()), key=lambda n: derive(secret, f"as/{n}"))
    return {name: f"Bot {n:0{len(str(len(names)))}}" for n, name in enumerate(names, 1)}


def write_key(path: Path, event: Event, aliases: Mapping[str, str]) -> None:
    rows = sorted((aliases[one.name], one.name, one.program.hash) for one in event.entrants())
    key = io.BytesIO()
    csv_lines(key, ("alias", "bot", "hash"), rows, aliases)
    if not os.path.lexists(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        path.write_bytes(key.getvalue())
    elif not path.is_file() or path.read_bytes() != key.getvalue():
        raise BadInput(f"{path} exists, and is not this event's key. Choose another with --key.")
