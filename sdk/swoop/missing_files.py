"""Why a file or a module that a bot had at home is not there, or not whole. It looks in the
working folder, which is the bot's own."""

import os
import re
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_MOST_LOOKED_AT = 2000  # files


def is_inside(path: str) -> bool:
    return f"{os.path.abspath(path)}/".startswith(f"{os.getcwd()}/")


def submodules_in(gitmodules: bytes) -> list[str]:
    text = gitmodules[: 64 << 10].decode(errors="replace")
    return [path.strip() for path in re.findall(r"(?m)^[ \t]{0,9}path ?= ?(.+)", text)]


def hint_for_missing_file(path: str) -> str:
    scratch = os.environ.get("TMPDIR")
    if scratch is not None and path.startswith(scratch):
        return "A bot's scratch folder is empty at the start of each match."
    if not is_inside(path) or re.match("[A-Za-z]:", path):
        return (
            "That path is of another machine. Put the file in the bot's folder, and give its "
            "path from there."
        )
    if "\\" in path:
        return "On Linux, a path's parts are joined by / and not by a backslash."
    if hint := _hint_for_path(os.path.relpath(path)):
        return hint
    if not os.path.splitext(path)[1]:
        return (
            "An empty folder is not kept with a bot. Put any file in it, and hand in the bot's "
            "whole folder."
        )
    if os.listdir() == ["bot.py"]:
        return "This bot is one file. Hand in its whole folder, with that file in it."
    return "A bot's working folder is a copy of its own folder. Check that the file is in there."


def hint_for_import(error: ImportError | AttributeError) -> str | None:
    module = error.name if isinstance(error, ImportError) else getattr(error.obj, "__name__", None)
    top = module.partition(".")[0] if isinstance(module, str) else ""
    if top in sys.stdlib_module_names and (os.path.isfile(f"{top}.py") or os.path.isdir(top)):
        return f"Python has a module {top} too, and that one is imported. Rename yours."
    if not isinstance(error, ImportError):
        return None
    if hint := _hint_for_path((module or "").replace(".", "/")) or _hint_for_another_python():
        return hint
    if not isinstance(error, ModuleNotFoundError) or top in sys.modules:
        return None
    hint = (
        "A bot can import its own modules, its event's `packages`, and numpy and scipy. On your "
        "own machine, `arena doctor` lists them all, and `arena pack --with-requirements` brings "
        "more."
    )
    if os.listdir() == ["bot.py"]:
        hint += " If it is your own, hand in the bot's whole folder, or a zip of it."
    return hint


def hint_for_a_pointer() -> str | None:
    for path in _own_files():
        with suppress(OSError), open(path, "rb") as file:
            if file.read(len(LFS_POINTER)) == LFS_POINTER:
                return (
                    f"{path} is only a pointer of Git LFS, and not the file. Run `git lfs pull`, "
                    "and hand in the folder; or commit the file itself."
                )
    return None


def _hint_for_path(path: str) -> str | None:
    """From the first part of it that is not there. A module's has no suffix."""
    with suppress(OSError), open(".gitmodules", "rb") as file:
        for submodule in submodules_in(file.read()):
            is_on_the_way = f"{path}/".startswith(f"{submodule}/") or submodule.startswith(
                f"{path}/"
            )
            if is_on_the_way and not os.path.exists(submodule):
                return f"{submodule} is a git submodule, and came empty. Hand in its files too."
    folder = "."
    for part in path.split("/"):
        names = os.listdir(folder) if os.path.isdir(folder) else []
        if part in names or f"{part}.py" in names:
            folder = os.path.join(folder, part)
            continue
        for name in names:
            if name.lower() in (part.lower(), f"{part.lower()}.py"):
                return f"On Linux, case matters in a name. The bot has {name}."
        for name in names:
            if not (name.isascii() or part.isascii()) and name[-3:] == part[-3:]:
                return (
                    f"The bot has {name}, which may be that name, garbled by the program that "
                    "made its zip. Give the file a name in plain ASCII, or use `arena pack`."
                )
        break
    return None


def _hint_for_another_python() -> str | None:
    tags = (re.search(r"\.cpython-3(\d+)-[\w-]+\.so$", path) for path in _own_files())
    theirs = {f"3.{tag[1]}" for tag in tags if tag}
    ours = sysconfig.get_python_version()
    if theirs and ours not in theirs:
        return (
            f"It brings packages for Python {min(theirs)}, and this is {ours}. Pack it again, with "
            "--event and the server's address."
        )
    return None


def _own_files() -> Iterator[str]:
    paths = (os.path.join(folder, name) for folder, _, names in os.walk(".") for name in names)
    return islice(map(os.path.normpath, paths), _MOST_LOOKED_AT)
