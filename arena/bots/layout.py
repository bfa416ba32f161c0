"""Find the one bot among the files that were handed in, or say why there is not just one."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.bots.archives import SUFFIX, read_archive
from arena.errors import Invalid, Remedy
from arena.records import Files
from arena.wording import some
from swoop.loading import BUNDLED

MANIFESTS = ("bot.yaml", "bot.yml")
NOTEBOOK = (
    "a notebook cannot play. Put the bot's class and its imports in a file bot.py, as the cell "
    "magic `%%writefile bot.py` does, and hand that in."
)
_ENTRY_FILES = ("bot.py", *MANIFESTS)
_SCRIPT = re.compile(r"(?!test_|conftest\.)[^/]+\.py", re.IGNORECASE)
_DEFINES_BOT = re.compile(rb"^class \w{1,99}\([\w., ]{0,99}\bBot\b", re.MULTILINE)
_IMPORT_LINE = re.compile(rb"^[ \t]{0,99}(?:import|from) .*", re.MULTILINE)
_MOST_NESTED = 3  # archives, one inside another
_MOST_OPENED = 8  # archives side by side, to look for bots


class Layout(NamedTuple):
    files: Files  # with the entry file at the top
    script: str  # where bot.py was, among what was handed in
    others: tuple[str, ...] = ()  # what else might have been meant as the bot
    was_packed: bool = False


def find_bot(files: Files) -> Layout:
    """Step into enclosing folders and a lone archive, and call a lone script `bot.py`."""
    prefix = ""
    opened = 0
    while not any(name in files for name in _ENTRY_FILES):
        scripts = [name for name in files if _SCRIPT.fullmatch(name)]
        named = [name for name in scripts if name.lower() == "bot.py"] or scripts
        script = named[0] if len(named) == 1 else None
        folders = {name.partition("/")[0] for name in files if "/" in name}
        archives = _archived_bots(files, script)
        others = _other_bots(files, script)
        bot_folders = {name.partition("/")[0] for name in others if "/" in name}
        if len(archives) + len(bot_folders) > 1 or (archives and scripts):
            raise _several([*scripts, *archives, *sorted(bot_folders)])
        if script:
            files = {"bot.py" if name == script else name: data for name, data in files.items()}
            return Layout(files, prefix + script, tuple(prefix + one for one in others), opened > 0)
        if scripts:
            raise Invalid(
                f"it has no bot.py, and any of {some(sorted(scripts), 5)} could be the bot. "
                "Rename the right one to bot.py.",
                Remedy.IMPORT_A_CLASS if len(others) > 1 else None,
            )
        if not archives and not folders:
            archives = [name for name in files if SUFFIX.search(name)]
        if len(archives) == 1 and opened < _MOST_NESTED:
            prefix += f"{archives[0]}/"
            opened += 1
            files = read_archive(io.BytesIO(files[archives[0]]), archives[0])
        elif len(folders) == 1:
            prefix += f"{folders.pop()}/"
            files = {name.partition("/")[2]: data for name, data in files.items() if "/" in name}
        elif len(archives) > 1:
            raise _several(archives)
        elif others:
            raise Invalid(f"its bot seems to be {others[0]}. Put bot.py or bot.yaml at the top.")
        elif any(name.lower().endswith(".ipynb") for name in files):
            raise Invalid(NOTEBOOK)
        else:
            raise Invalid("it holds no bot.py and no bot.yaml. Add one of them.")
    others = _other_bots(files, "bot.py") + _archived_bots(files, None)
    return Layout(files, f"{prefix}bot.py", tuple(prefix + one for one in others), opened > 0)


def refuse_several_archives(files: Files) -> None:
    """A bot may hold its own zip. With more, it is a folder of entries in which one is bot.py."""
    if len(archives := _archived_bots(files, None)) > 1:
        raise _several(["bot.py", *archives])


def _several(names: list[str]) -> Invalid:
    return Invalid(f"it holds several bots: {some(names, 4)}.", Remedy.IMPORT_A_CLASS)


def _looks_like_bot(name: str, data: bytes) -> bool:
    last = name.rpartition("/")[2]
    return last in _ENTRY_FILES or bool(_SCRIPT.fullmatch(last) and _DEFINES_BOT.search(data))


def _other_bots(files: Files, script: str | None) -> list[str]:
    """Files that look like a bot, but for tests, and modules that `script` imports."""
    own = [files[script]] if script in files else []
    imported = set(_words(own)) | {"test", "tests", "node_modules", BUNDLED}
    return [
        name
        for name in sorted(files)
        if name not in (script, *MANIFESTS)
        and name.partition("/")[0].removesuffix(".py") not in imported
        and _looks_like_bot(name, files[name])
    ]


def _words(sources: list[bytes]) -> Iterator[str]:
    for source in sources:
        for line in _IMPORT_LINE.findall(source):
            yield from re.findall(r"\w+", line.decode(errors="replace"))


def _archived_bots(files: Files, script: str | None) -> list[str]:
    """Archives at the top that hold a bot, but for one that is named after a script or a folder."""
    own = {name.partition("/")[0] for name in files if "/" in name}
    if script:
        own.add(Path(script).stem)
    archives = [name for name in sorted(files) if "/" not in name and SUFFIX.search(name)]
    strangers = [name for name in archives if SUFFIX.sub("", name) not in own]
    found = []
    for name in strangers[:_MOST_OPENED]:
        with suppress(Invalid):
            code = read_archive(
                io.BytesIO(files[name]), name, lambda path: path.endswith((".py", *MANIFESTS))
            )
            if any(_looks_like_bot(path, data) for path, data in code.items()):
                found.append(name)
    return found
