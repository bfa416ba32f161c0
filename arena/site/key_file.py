"""The private file that leads from an anonymous site's names back to the real ones."""

import io
import os
from pathlib import Path

from arena.errors import Invalid, Remedy
from arena.results.csv_output import CsvTable, write_csv
from arena.results.publication import Publication


def write_key(path: Path, event: Publication) -> None:
    rows = sorted((alias, name, event.hashes[alias]) for name, alias in event.aliases.items())
    key = io.BytesIO()
    write_csv(key, CsvTable(("alias", "bot", "hash"), rows, event.aliases))
    if not os.path.lexists(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        path.write_bytes(key.getvalue())
    elif not path.is_file() or path.read_bytes() != key.getvalue():
        raise Invalid(f"{path} exists, and is not this event's key.", Remedy.OTHER_KEY_FILE)
