"""Which files belong to a bot, how many it may have, and how they are read from a folder."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from arena.errors import Invalid
from arena.records import STORE_FILE, Files

MAX_BYTES = 256 << 20
MAX_FILES = 20_000
MAX_DEPTH = 32

_CLUTTER = {
    *(".arena", ".git", ".hg", ".svn", ".venv", "__pycache__", ".ipynb_checkpoints"),
    *(".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis", ".idea", ".vscode"),
    *("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"),
}
MARKERS = ("pyvenv.cfg", STORE_FILE)  # a folder with one is a virtual environment or an arena home


def is_clutter(name: str) -> bool:
    """Whether a file or folder of this name is left out of every bot."""
    return name in _CLUTTER or name.startswith("._")


def check_size(files: int, size: int) -> None:
    if files > MAX_FILES:
        raise Invalid(f"it has more than {MAX_FILES} files. Leave out what the bot does not need.")
    if size > MAX_BYTES:
        raise Invalid(
            f"it holds more than {MAX_BYTES >> 20} MB. Leave out what the bot does not need."
        )


def read_folder(folder: Path, private: Collection[Path]) -> Files:
    """A folder's files, without clutter or anything `private`. A link is read as its target."""
    root = folder.resolve()
    hidden = {path.resolve() for path in private}

    def left_out(path: Path) -> bool:
        if is_clutter(path.name) or path in hidden:
            return True
        return path.is_dir() and any((path / marker).exists() for marker in MARKERS)

    def walk(real: Path, inside: Path) -> Iterator[tuple[str, Path]]:
        if len(inside.parts) > MAX_DEPTH:
            raise Invalid(f"its folders go more than {MAX_DEPTH} deep. Does a link make a loop?")
        for path in sorted(real.iterdir()):
            if left_out(path):
                continue
            name, target = inside / path.name, Path(os.path.realpath(path))
            if target != path:
                steps = (step for step in (target, *target.parents) if root in step.parents)
                if root not in target.parents or any(map(left_out, steps)):
                    raise Invalid(f"the link {name} leads outside the bot. Copy the file in.")
            yield name.as_posix(), target
            if target.is_dir():
                yield from walk(target, name)

    found, size = {}, 0
    for seen, (name, target) in enumerate(walk(root, Path())):
        if target.is_file():
            found[name] = target
            size += target.stat().st_size
        elif not target.is_dir():
            raise Invalid(f"{name} is not an ordinary file. Remove it.")
        check_size(max(len(found), seen // 2), size)  # folders count too, so links cannot explode
    return {name: target.read_bytes() for name, target in found.items()}
