"""Write an event's site, and the key to an anonymous one."""

from pathlib import Path
from typing import NamedTuple

from arena.errors import Invalid, Remedy
from arena.results.publication import Publication
from arena.site.folder import write_folder
from arena.site.key_file import write_key
from arena.site.pages import site_files


class Published(NamedTuple):
    replays: int
    matches: int
    size: int  # bytes
    key: Path | None


def publish(event: Publication, out: Path, key: Path | None, home: Path) -> Published:
    folder = out.resolve()
    if home.resolve().is_relative_to(folder):
        raise Invalid(f"{out} holds the arena's home, with its secrets.", Remedy.OTHER_OUTPUT)
    if event.aliases:
        key = key or folder.with_name(f"{folder.name}-key.csv")
        if key.resolve().is_relative_to(folder):
            raise Invalid(f"{key} would be published with the site.", Remedy.OTHER_KEY_FILE)
        write_key(key, event)
    sizes = write_folder(out, site_files(event))
    replays = sum(name.startswith("replays/") for name in sizes)
    return Published(replays, event.played, sum(sizes.values()), key)
