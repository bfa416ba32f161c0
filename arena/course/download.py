"""List what a course site's download holds, as a zip or a folder, without unpacking it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from arena.bots.archive_members import Member, zip_members
from arena.bots.archives import readable_as
from arena.bots.files import MARKERS, MAX_NAMES, is_clutter
from arena.errors import Invalid, NotFound
from arena.parsing.names import name_key

_SCALE = 10  # times the names that one bot may have
_TOO_MANY = (
    f"it holds more than {_SCALE * MAX_NAMES:,} files and folders. Unzip it, and import the folder "
    "or its parts."
)


@contextmanager
def open_download(path: Path) -> Iterator[list[Member]]:
    """Its files, which can be read for as long as this is open."""
    if not os.path.exists(path):
        raise NotFound("there is no such file or folder. Check the path.")
    if path.is_dir():
        members = list(islice(_walk(path), _SCALE * MAX_NAMES + 1))
        if len(members) > _SCALE * MAX_NAMES:
            raise Invalid(_TOO_MANY)
        yield members
        return
    if path.suffix.lower() != ".zip" or not path.is_file():
        raise Invalid("a download is a .zip or a folder. Unpack any other archive first.")
    with path.open("rb") as file:
        with readable_as("zip"):
            try:
                members = list(_zipped_files(file))
            except Invalid:
                raise Invalid(_TOO_MANY) from None
        yield members


def _zipped_files(file: BinaryIO) -> Iterator[Member]:
    for member in zip_members(file, _SCALE):
        name = _tidy(member.name)
        if name and not member.is_folder:
            yield member._replace(name=name)


def _tidy(name: str) -> str:
    """Empty for clutter."""
    parts = [part for part in name_key(name).replace("\\", "/").split("/") if part not in ("", ".")]
    return "" if any(map(is_clutter, parts)) else "/".join(parts)


def _walk(top: Path) -> Iterator[Member]:
    """No link is followed."""
    waiting = [top]
    while waiting:
        for path in sorted(waiting.pop().iterdir()):
            name = _tidy(path.relative_to(top).as_posix())
            if not name:
                continue
            if path.is_symlink():
                yield Member(name, 0, 0, bytes, link=partial(os.readlink, path))
            elif not path.is_dir():
                problem = None if path.is_file() else f"{path.name} is not an ordinary file."
                yield Member(name, path.stat().st_size, 0, path.read_bytes, problem=problem)
            elif not os.access(path, os.R_OK | os.X_OK):
                yield Member(f"{name}/-", 0, 0, bytes, problem=f"{path} cannot be read.")
            elif not any((path / marker).exists() for marker in MARKERS):
                waiting.append(path)
