"""The private file that leads from an anonymous site's names back to the real ones."""

import io
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

from arena.errors import Invalid, Remedy
from arena.parsing.csv_rows import CsvFile
from arena.parsing.names import from_cell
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


def read_term_key(path: Path) -> dict[str, str]:
    """Each alias, by its bot's name; none if the file is not there yet."""
    if not os.path.lexists(path):
        return {}
    file = CsvFile(path, 16 << 20, None)
    if not file.find_header(lambda headings: list(headings) == ["alias", "bot"]):
        raise Invalid(f"{path} exists, and is not a term's key.", Remedy.OTHER_KEY_FILE)
    aliases = {from_cell(cells[1]): cells[0] for _, cells in file.rows()}
    file.raise_complaints()
    return aliases


def write_term_key(path: Path, aliases: Mapping[str, str]) -> None:
    """It only ever grows, and is replaced whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        key = io.BytesIO()
        write_csv(
            key, CsvTable(("alias", "bot"), [pair[::-1] for pair in aliases.items()], aliases)
        )
        draft.write(key.getvalue())
    os.replace(draft.name, path)
