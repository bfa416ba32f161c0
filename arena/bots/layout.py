"""Find the one bot among the files that were handed in, or say why there is not just one."""

import io
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

from arena.bots.archives import SUFFIX, read_archive
from arena.bots.projects import suggested_manifest
from arena.errors import Invalid, Remedy
from arena.records import Files
from arena.wording import some
from swoop.loading import BUNDLED
from swoop.params import MANIFESTS

NOTEBOOK = (
    "a notebook cannot play. Put the bot's class and its imports in a file bot.py, as the cell "
    "magic `%%writefile bot.py` does, and hand that in."
)
_ENTRY_FILES = ("bot.py", *MANIFESTS)
_SCRIPT = re.compile(r"(?!test_|conftest\.)[^/]+\.py", re.IGNORECASE)
_DEFINES_BOT = re.compile(rb"^class \w{1,99}\([\w., ]{0,99}\bBot\b", re.MULTILINE)
_IMPORT_LINE = re.compile(rb"^[ \t]{0,99}(?:import|from) .*", re.MULTILINE)
_MOST_NESTED = 3  # archives, one inside another
_MOST_OPENED = 8  # archives in all, to look for bots
_MOST_READ = 256 << 10  # bytes of a script, to see what it defines and imports


class Layout(NamedTuple):
    files: Files  # with the entry file at the top
    script: str  # where bot.py was, among what was handed in
    others: tuple[str, ...] = ()  # what else might have been meant as the bot
    was_packed: bool = False


def find_bot(files: Files) -> Layout:
    """Step into enclosing folders and a lone archive, and call a lone script `bot.py`."""
    prefix = ""
    opened = 0
    search = _Search()
    manifest = None
    while not any(name in files for name in _ENTRY_FILES):
        manifest = manifest or suggested_manifest(files)
        scripts = [name for name in files if _SCRIPT.fullmatch(name)]
        script = search.script_that_plays(files, scripts)
        folders = {name.partition("/")[0] for name in files if "/" in name}
        archives = search.archived_bots(files, script)
        others = search.other_bots(files, script)
        bot_folders = {name.partition("/")[0] for name in others if "/" in name}
        # A script that imports a folder beside it is a project's own, and not one of many entries.
        is_project = bool(script and folders & imported_words(files[script]))
        if (len(archives) + len(bot_folders) > 1 and not is_project) or (archives and scripts):
            several = _several([*scripts, *archives, *sorted(bot_folders)])
            if script and not archives:
                raise Invalid(f"{several} If {script} is the one, call it bot.py.", several.remedy)
            raise several
        if (
            not archives
            and len(others) == 1
            and bot_folders
            and search.are_mere_launchers(files, scripts, others[0])
        ):
            folders = bot_folders
        elif script:
            files = {"bot.py" if name == script else name: data for name, data in files.items()}
            return Layout(files, prefix + script, tuple(prefix + one for one in others), opened > 0)
        elif scripts:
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
            inner = f"{folders.pop()}/"
            prefix += inner
            files = {
                name.removeprefix(inner): files[name] for name in files if name.startswith(inner)
            }
        elif len(archives) > 1:
            raise _several(archives)
        elif others:
            raise Invalid(f"its bot seems to be {others[0]}. Put bot.py or bot.yaml at the top.")
        elif any(name.lower().endswith(".ipynb") for name in files):
            raise Invalid(NOTEBOOK)
        elif manifest:
            raise Invalid(
                f"it holds no bot.yaml. Add this one, at the top:\n{indent(manifest, '  ')}"
            )
        else:
            raise Invalid("it holds no bot.py and no bot.yaml. Add one of them.")
    others = search.other_bots(files, "bot.py") + search.archived_bots(files, None)
    return Layout(files, f"{prefix}bot.py", tuple(prefix + one for one in others), opened > 0)


def refuse_several_archives(files: Files) -> None:
    """A bot may hold its own zip. With more, it is a folder of entries in which one is bot.py."""
    archives = _Search().archived_bots(files, None)
    if len(archives) > 1:
        raise _several(["bot.py", *archives])


def _several(names: list[str]) -> Invalid:
    return Invalid(f"it holds several bots: {some(names, 4)}.", Remedy.IMPORT_A_CLASS)


class _Search:
    """It looks for bots among an entry's files, with a bound on its work in all."""

    def __init__(self) -> None:
        self._may_open = _MOST_OPENED
        self._defines_bot = cache(_defines_bot)  # each step into a folder meets its files again

    def script_that_plays(self, files: Files, scripts: list[str]) -> str | None:
        """The one that is called bot.py, or the only one, or the only one that has a Bot."""
        called_bot = [name for name in scripts if name.lower() == "bot.py"]
        with_a_bot = (name for name in scripts if self._defines_bot(files[name]))
        candidates = called_bot or (scripts if len(scripts) == 1 else list(with_a_bot))
        return candidates[0] if len(candidates) == 1 else None

    def are_mere_launchers(self, files: Files, scripts: list[str], bot: str) -> bool:
        """Whether there are scripts, and none has a Bot or imports the file `bot`."""
        return bool(scripts) and not any(
            self._defines_bot(files[name]) or Path(bot).stem in imported_words(files[name])
            for name in scripts
        )

    def other_bots(self, files: Files, script: str | None) -> list[str]:
        """Files that look like a bot, but for tests, and modules that `script` imports."""
        passed_over = {"test", "tests", "node_modules", BUNDLED}
        if script in files:
            passed_over |= imported_words(files[script])
        return [
            name
            for name in sorted(files)
            if name not in (script, *MANIFESTS)
            and name.partition("/")[0].removesuffix(".py") not in passed_over
            and _looks_like_bot(name, files[name], self._defines_bot)
        ]

    def archived_bots(self, files: Files, script: str | None) -> list[str]:
        """Archives at the top that hold a bot, but for one named after the script or a folder."""
        own = {name.partition("/")[0] for name in files if "/" in name}
        if script:
            own.add(Path(script).stem)
        archives = [name for name in sorted(files) if "/" not in name and SUFFIX.search(name)]
        strangers = [name for name in archives if SUFFIX.sub("", name) not in own]
        strangers = strangers[: self._may_open]
        self._may_open -= len(strangers)
        return [name for name in strangers if _holds_bot(name, files[name])]


def _holds_bot(name: str, archive: bytes) -> bool:
    try:
        code = read_archive(io.BytesIO(archive), name, _is_script_or_manifest)
    except Invalid:
        return False
    return any(_looks_like_bot(path, data, _defines_bot) for path, data in code.items())


def _looks_like_bot(path: str, data: bytes, defines_bot: Callable[[bytes], bool]) -> bool:
    name = path.rpartition("/")[2]
    return name in _ENTRY_FILES or (bool(_SCRIPT.fullmatch(name)) and defines_bot(data))


def _is_script_or_manifest(path: str) -> bool:
    return path.endswith((".py", *MANIFESTS))


def _defines_bot(source: bytes) -> bool:
    return bool(_DEFINES_BOT.search(source, 0, _MOST_READ))


def imported_words(source: bytes) -> set[str]:
    lines = b"\n".join(_IMPORT_LINE.findall(source, 0, _MOST_READ))
    return set(re.findall(r"\w+", lines.decode(errors="replace")))
