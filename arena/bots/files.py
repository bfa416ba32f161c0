"""Which files belong to a bot, how many it may have, and how they are read from a folder."""

import os
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from arena.errors import Invalid
from arena.records import STORE_FILE, Files

MAX_BYTES = 256 << 20
MAX_FILES = 20_000  # and as many folders
MAX_NAMES = 100_000  # in all, with the clutter that is left out
MAX_DEPTH = 32
_LONGEST_NAME = 255  # bytes
_LONGEST_PATH = 1024

_CLUTTER = {
    *(".arena", ".git", ".hg", ".svn", ".venv", "__pycache__", ".ipynb_checkpoints"),
    *(".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis", ".idea", ".vscode"),
    *("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"),
}
MARKERS = ("pyvenv.cfg", STORE_FILE)  # a folder with one is a virtual environment or an arena home
_BUILD_MARKERS = ("CACHEDIR.TAG", "CMakeCache.txt")  # cargo's and CMake's


def is_clutter(name: str) -> bool:
    """Whether a file or folder of this name is left out of every bot."""
    return name in _CLUTTER or name.startswith("._")


def check_size(files: int = 0, size: int = 0, folders: int = 0, names: int = 0) -> None:
    for too_many, limit in (
        (files > MAX_FILES, f"{MAX_FILES:,} files"),
        (folders > MAX_FILES, f"{MAX_FILES:,} folders"),
        (size > MAX_BYTES, f"{MAX_BYTES >> 20} MB"),
        (names > MAX_NAMES, f"{MAX_NAMES:,} files and folders, with those such as .git"),
    ):
        if too_many:
            raise Invalid(f"it holds more than {limit}. Leave out what the bot does not need.")


def check_path(name: str) -> None:
    parts = os.fsencode(name).split(b"/")
    if (
        len(parts) > MAX_DEPTH + 1
        or max(map(len, parts)) > _LONGEST_NAME
        or sum(map(len, parts)) > _LONGEST_PATH
    ):
        raise Invalid(
            f"its path {name[:60]}... is too long. A path may have {_LONGEST_PATH:,} bytes and "
            f"{MAX_DEPTH} folders. Shorten it, or remove any link that makes a loop."
        )


def read_folder(folder: Path, private: Collection[Path], built: set[str] | None = None) -> Files:
    """A folder's files, without clutter or anything `private`. A link is read as its target.

    With `built`, the folders that a build tool has marked as its own are noted there, and left out.
    """
    root = folder.resolve()
    hidden = {path.resolve() for path in private}
    names = 0

    def left_out(path: Path) -> bool:
        if is_clutter(path.name) or path in hidden:
            return True
        if not path.is_dir():
            return False
        if any((path / marker).exists() for marker in MARKERS):
            return True
        if built is not None and any((path / marker).exists() for marker in _BUILD_MARKERS):
            built.add(path.relative_to(root).as_posix())
            return True
        return False

    def walk(real: Path, inside: Path) -> Iterator[tuple[str, Path]]:
        nonlocal names
        with os.scandir(real) as entries:
            listed = sorted(entry.name for entry in islice(entries, MAX_NAMES + 1))
        names += len(listed)
        check_size(names=names)
        for path in map(real.joinpath, listed):
            if left_out(path):
                continue
            name = inside / path.name
            target = Path(os.path.realpath(path))
            check_path(name.as_posix())
            if target != path:
                steps = (step for step in (target, *target.parents) if root in step.parents)
                if root not in target.parents or any(map(left_out, steps)):
                    raise Invalid(f"the link {name} leads outside the bot. Copy the file in.")
            yield name.as_posix(), target
            if target.is_dir():
                yield from walk(target, name)

    found = {}
    size = 0
    for seen, (name, target) in enumerate(walk(root, Path())):
        if target.is_file():
            found[name] = target
            size += target.stat().st_size
        elif not target.is_dir():
            raise Invalid(f"{name} is not an ordinary file. Remove it.")
        check_size(len(found), size, folders=seen + 1 - len(found))
    return {name: target.read_bytes() for name, target in found.items()}
