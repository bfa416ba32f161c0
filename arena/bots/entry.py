"""An entry: a bot as its author gave it, in a file, a folder or an archive. None of it runs."""

import os
import re
import shlex
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from arena.bots.archives import SUFFIX, read_archive
from arena.bots.files import check_size, read_folder
from arena.bots.layout import NOTEBOOK, Layout, find_bot
from arena.bots.manifest import read_manifest
from arena.bots.missing_parts import what_git_left_out, with_accents_as_typed, without_branch
from arena.errors import BadInput, Invalid, NotFound
from arena.records import Files, Program
from arena.store.frozen import content_hash
from arena.wording import some
from swoop.params import values_of

_JIT = re.compile(rb"^@(\w+\.)*(njit|numba\.jit)\b", re.MULTILINE)


@dataclass(frozen=True)
class Entry:
    name: str  # what it is called unless the user says otherwise
    author: str
    files: Files
    program: Program
    plays: str  # the file that plays, by its path as it was handed in; or the command
    was_packed: bool
    remarks: tuple[str, ...]
    commit: str | None = None  # if it came from a repository


def read_entry(path: Path, private: Collection[Path] = (), for_a_zip: bool = False) -> Entry:
    """The bot at `path`. Whatever is `private` is left out, should it lie in the bot's folder."""
    try:
        if path.is_dir():
            return _folder_entry(path, private, for_a_zip)
        found = _read_file(path)
        is_script = path.suffix.lower() == ".py"
        layout = Layout({"bot.py": found[path.name]}, path.name) if is_script else find_bot(found)
        name = default_name(path)
        if layout.script.startswith(name) and "/" in layout.script:
            name = without_branch(name)
        return as_entry(layout, name, not is_script)
    except BadInput as error:
        raise error.within(path) from None
    except OSError as error:
        raise Invalid(f"{path}: cannot read {error.filename or 'it'} ({error.strerror}).") from None


def as_entry(layout: Layout, name: str, was_packed: bool) -> Entry:
    files = with_accents_as_typed(layout.files)
    remarks = list(what_git_left_out(files))
    manifest = read_manifest(files, remarks.append)
    command, build = manifest.command, manifest.build
    if not command and "bot.py" not in files:
        raise Invalid("its bot.yaml needs a line such as `command: [node, bot.js]`.")
    if layout.others and not command:
        remarks.append(f"{layout.script} plays, but another candidate is {some(layout.others, 3)}.")
    scripts = (files[path] for path in files if path.endswith(".py") and "/" not in path)
    if not (command or build) and any(map(_JIT.search, scripts)):
        remarks.append(
            "numba may compile its functions again in every match. To do that once, mark them "
            "with @swoop.fast.njit, call them as bot.py is imported, and put "
            "`build: [python, bot.py]` in bot.yaml."
        )
    values = tuple(values_of(manifest.params).items())
    return Entry(
        name=name if manifest.name is None else manifest.name,
        author=manifest.author,
        files=files,
        program=Program(content_hash(files), command, manifest.transport, build, params=values),
        plays=shlex.join(command) or layout.script,
        was_packed=layout.was_packed or was_packed,
        remarks=tuple(remarks),
    )


def default_name(path: Path) -> str:
    if os.path.isdir(path):
        return Path(os.path.abspath(path)).name
    return SUFFIX.sub("", path.name) if SUFFIX.search(path.name) else path.stem


def _folder_entry(path: Path, private: Collection[Path], for_a_zip: bool) -> Entry:
    """What was built at home is left out if the bot has a `build`; and from a zip, unless it is
    what plays."""
    built = set[str]()
    entry = as_entry(find_bot(read_folder(path, private, built)), default_name(path), False)
    if not built:
        return entry
    command = " ".join(entry.program.command).replace("\\", "/")
    plays = any(f"{Path(folder).name}/" in command for folder in built)
    if entry.program.build or (for_a_zip and not plays):
        names = some([f"{folder}/" for folder in sorted(built)], 3)
        remark = f"Left out {names}, which a build on this machine made."
        return replace(entry, remarks=(*entry.remarks, remark))
    return as_entry(find_bot(read_folder(path, private)), default_name(path), False)


def _read_file(path: Path) -> Files:
    if not path.exists():
        raise NotFound("there is no such file or folder. Check the path.")
    if path.is_file() and SUFFIX.search(path.name):
        with path.open("rb") as file:
            return read_archive(file, path.name)
    if path.is_file() and path.suffix.lower() == ".py":
        check_size(size=path.stat().st_size)
        return {path.name: path.read_bytes()}
    if path.suffix.lower() == ".ipynb":
        raise Invalid(NOTEBOOK)
    raise Invalid(
        "a bot is a .py file, a folder with bot.py or bot.yaml, or a .zip or .tar.gz of a folder."
    )


def path_of(word: str, base: Path) -> Path:
    path = base / os.path.expanduser(word)
    as_on_windows = base / word.replace("\\", "/")
    return as_on_windows if os.path.exists(as_on_windows) and not os.path.exists(path) else path
