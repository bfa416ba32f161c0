"""A bot as its author gave it: a file, a folder or a zip, read into one shape. None of it runs."""

import os
import re
import shlex
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from arena.bots.archives import read_zip
from arena.bots.files import check_size, read_folder
from arena.errors import BadInput, Invalid, NotFound
from arena.parsing.names import check_name
from arena.parsing.yaml_nodes import Node, parse
from arena.records import Files, Library, Program
from arena.store.frozen import content_hash

_IMPORT = re.compile(rb"^[ \t]*(?:import|from)[ \t]+(numpy|scipy)\b", re.MULTILINE)
ENTRIES = ("bot.py", "bot.yaml", "bot.yml")


@dataclass(frozen=True)
class Bundle:
    name: str  # what it is called unless the user says otherwise
    author: str
    files: Files
    program: Program


def read_bundle(path: Path, private: Collection[Path] = ()) -> Bundle:
    """The bot at `path`. Whatever is `private` is left out, should it lie in the bot's folder."""
    name = Path(os.path.abspath(path)).name if path.is_dir() else path.stem
    try:
        files = _with_entry(_read(path, private))
        fields = _manifest(files)
        command = _command(fields["command"]) if "command" in fields else ()
        if not command and "bot.py" not in files:
            raise Invalid("its bot.yaml needs a line such as `command: [node, bot.js]`.")
        return Bundle(
            fields["name"].text("name") if "name" in fields else name,
            _author(fields["author"]) if "author" in fields else "",
            files,
            Program(content_hash(files), command, "" if command else _library(files)),
        )
    except BadInput as error:
        raise error.within(path) from None
    except OSError as error:
        raise Invalid(f"{error.filename or path}: cannot read it ({error.strerror}).") from None


def _read(path: Path, private: Collection[Path]) -> Files:
    if path.is_dir():
        return read_folder(path, private)
    if not path.exists():
        raise NotFound("there is no such file or folder. Check the path.")
    if path.is_file() and path.suffix.lower() == ".zip":
        return read_zip(path)
    if path.is_file() and path.suffix.lower() == ".py":
        check_size(1, path.stat().st_size)
        return {"bot.py": path.read_bytes()}
    raise Invalid("a bot is a .py file, a folder with bot.py or bot.yaml, or a .zip of a folder.")


def _with_entry(files: Files) -> Files:
    """Step into enclosing folders, and call a lone script `bot.py`."""
    while files and not any(entry in files for entry in ENTRIES):
        scripts = [
            name for name in files if re.fullmatch(r"(?!test_|conftest\.)[^/]+\.py", name, re.I)
        ]
        named = [name for name in scripts if name.lower() == "bot.py"] or scripts
        if len(named) == 1:
            return {"bot.py" if name == named[0] else name: data for name, data in files.items()}
        if scripts:
            raise Invalid(
                f"it has no bot.py, and any of {', '.join(sorted(scripts)[:5])} could be the bot. "
                "Rename the right one to bot.py."
            )
        folders = {name.partition("/")[0] for name in files if "/" in name}
        if len(folders) != 1:
            break
        files = {name.partition("/")[2]: data for name, data in files.items() if "/" in name}
    if not any(entry in files for entry in ENTRIES):
        for name in sorted(files):
            if name.rpartition("/")[2] in ENTRIES or name.lower().endswith(".zip"):
                raise Invalid(f"its bot seems to be {name}. Put bot.py or bot.yaml at the top.")
        raise Invalid("it holds no bot.py and no bot.yaml. Add one of them.")
    return files


def _manifest(files: Files) -> dict[str, Node]:
    for name in ENTRIES[1:]:
        if name in files:
            return parse(files[name], name).fields(name, ("command", "name", "author"))
    return {}


def _command(node: Node) -> tuple[str, ...]:
    if isinstance(node.value, str):
        try:
            words = shlex.split(node.value)
        except ValueError:
            words = []
    else:
        words = [item.text("each word of command") for item in node.items("command")]
    text = "".join(words)
    if not words or not words[0] or len(text) > 4096 or not text.isprintable():
        raise node.error("command must be a short list of words, such as [node, bot.js].")
    return tuple(words)


def _author(node: Node) -> str:
    people = [node] if isinstance(node.value, str) else node.items("author")
    try:
        return ", ".join([check_name(person.text("author")) for person in people[:8]])
    except BadInput as error:
        raise node.error(str(error)) from None


def _library(files: Files) -> Library:
    found = {
        library
        for name, data in files.items()
        if name.endswith(".py")
        for library in _IMPORT.findall(data)
    }
    return "scipy" if b"scipy" in found else "numpy" if found else ""
