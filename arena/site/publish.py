"""Write the site of an event or of a term, and the key to an anonymous one."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.errors import Invalid, Remedy
from arena.results.publication import Publication
from arena.site.folder import write_folder
from arena.site.key_file import write_key, write_term_key
from arena.site.pages import site_files
from arena.site.term import Term


class Published(NamedTuple):
    replays: int
    matches: int
    size: int  # bytes
    key: Path | None
    named: Sequence[str] = ()  # the baselines of an anonymous term


def publish(event: Publication, out: Path, key: Path | None, home: Path) -> Published:
    _check(out, home)
    if event.aliases:
        write_key(key := key_path(out, key), event)
    return _published(write_folder(out, site_files(event)), event.played, key)


def publish_term(
    events: Iterable[Publication],
    aliases: Mapping[str, str],
    out: Path,
    key: Path | None,
    home: Path,
) -> Published:
    """`key` is None unless it is anonymous."""
    _check(out, home)
    if key:
        write_term_key(key, aliases)
    term = Term()
    sizes = write_folder(out, term.files(events))
    named = sorted(set(term.ranks).difference(aliases.values())) if key else []
    return _published(sizes, sum(line.played for line in term.lines), key)._replace(named=named)


def key_path(out: Path, chosen: Path | None) -> Path:
    folder = out.resolve()
    key = chosen or folder.with_name(f"{folder.name}-key.csv")
    if key.resolve().is_relative_to(folder):
        raise Invalid(f"{key} would be published with the site.", Remedy.OTHER_KEY_FILE)
    return key


def _check(out: Path, home: Path) -> None:
    if home.resolve().is_relative_to(out.resolve()):
        raise Invalid(f"{out} holds the arena's home, with its secrets.", Remedy.OTHER_OUTPUT)


def _published(sizes: Mapping[str, int], matches: int, key: Path | None) -> Published:
    return Published(sum("replays/" in name for name in sizes), matches, sum(sizes.values()), key)
