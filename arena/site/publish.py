"""Write the site of an event or of a term, and the key to an anonymous site's real names."""

import io
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.errors import Invalid, Remedy
from arena.parsing.csv_rows import CsvFile
from arena.parsing.names import from_cell
from arena.results.csv_output import CsvTable, write_csv
from arena.results.publication import Publication
from arena.site.folder import write_folder
from arena.site.pages import site_files
from arena.site.term import Term


class Published(NamedTuple):
    replays: int
    matches: int
    size: int  # bytes
    key: Path | None
    named: Sequence[str] = ()  # the baselines of an anonymous term


def publish(event: Publication, out: Path, key: Path | None, home: Path) -> Published:
    _refuse_to_publish_home(out, home)
    if event.aliases:
        key = key_path(out, key)
        _write_key(key, event)
    return _published(write_folder(out, site_files(event)), event.played, key)


def publish_term(
    events: Iterable[Publication],
    aliases: Mapping[str, str],
    out: Path,
    key: Path | None,
    home: Path,
) -> Published:
    """`key` is None unless it is anonymous."""
    _refuse_to_publish_home(out, home)
    if key:
        _write_term_key(key, aliases)
    term = Term()
    sizes = write_folder(out, term.files(events))
    named = sorted(set(term.ranks).difference(aliases.values())) if key else []
    matches = sum(event.played for event in term.events)
    return _published(sizes, matches, key, named)


def key_path(out: Path, chosen: Path | None) -> Path:
    folder = out.resolve()
    key = chosen or folder.with_name(f"{folder.name}-key.csv")
    if key.resolve().is_relative_to(folder):
        raise Invalid(f"{key} would be published with the site.", Remedy.OTHER_KEY_FILE)
    return key


def _refuse_to_publish_home(out: Path, home: Path) -> None:
    if home.resolve().is_relative_to(out.resolve()):
        raise Invalid(f"{out} holds the arena's home, with its secrets.", Remedy.OTHER_OUTPUT)


def _published(
    sizes: Mapping[str, int], matches: int, key: Path | None, named: Sequence[str] = ()
) -> Published:
    replays = sum("replays/" in name for name in sizes)
    return Published(replays, matches, size=sum(sizes.values()), key=key, named=named)


def _write_key(path: Path, event: Publication) -> None:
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


def _write_term_key(path: Path, aliases: Mapping[str, str]) -> None:
    """It only ever grows, and is replaced whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    rows = [(alias, name) for name, alias in aliases.items()]
    key = io.BytesIO()
    write_csv(key, CsvTable(("alias", "bot"), rows, aliases))
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(key.getvalue())
    os.replace(draft.name, path)
