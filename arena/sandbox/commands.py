"""From a bot's `command` to what is run, what that may read, and what it is told."""

import os
import re
import sys
from pathlib import Path
from typing import NamedTuple

from arena.sandbox import paths
from arena.sandbox.python import bare_environment
from swoop.loading import BUNDLED

_RUNTIMES = ("java", "node", "dotnet")  # that a script in the bot may start
_SCRIPT_HEAD = 8192  # bytes


class Command(NamedTuple):
    argv: tuple[str, ...]  # empty for a Python bot
    readable: tuple[str, ...]
    variables: dict[str, str]


def resolve_command(words: tuple[str, ...], folder: str) -> Command:
    if not words:
        return Command((), tuple(paths.readable(None, folder)), {})
    argv = (paths.executable(words[0], folder), *words[1:])
    runtimes = []
    if Path(argv[0]).is_relative_to(folder):
        with open(argv[0], "rb") as file:
            head = file.read(_SCRIPT_HEAD).decode(errors="replace").removeprefix("\ufeff")
        if head.startswith("#!"):
            runtimes = [name for name in _RUNTIMES if re.search(rf"\b{name}\b", head)]
            shebang = head[2:].partition("\n")[0].split()
            if any(paths.is_python(word) for word in shebang[:3]):
                argv = (sys.executable, *argv)
        elif os.path.exists(f"{argv[0]}.runtimeconfig.json"):  # .NET's launcher for a program
            runtimes = ["dotnet"]
    programs = [program for program in map(paths.on_path, runtimes) if program]
    readable = paths.readable(argv[0], folder)
    for program in programs:
        readable += paths.installation(program)
    return Command(argv, tuple(dict.fromkeys(readable)), search_variables(programs))


def with_packages(command: Command, folder: str, packages: str) -> Command:
    """It may import the packages that the bot brings, and then any `packages` of its event."""
    of_event = [packages] if packages else []
    import_path = list(filter(os.path.isdir, [os.path.join(folder, BUNDLED), *of_event]))
    variables = dict(command.variables)
    if command.argv and import_path:  # a keeper and the loader see to a Python bot's path
        variables["PYTHONPATH"] = os.pathsep.join(import_path)
    return Command(command.argv, (*command.readable, *of_event), variables)


def search_variables(programs: list[str]) -> dict[str, str]:
    """The variables with which a script finds these programs, after the arena's Python."""
    python, *system = bare_environment()["PATH"].split(os.pathsep)
    folders = [python, *map(os.path.dirname, programs), *system]
    variables = {"PATH": os.pathsep.join(dict.fromkeys(folders))}
    for program in programs:
        if Path(program).stem == "dotnet":
            variables["DOTNET_ROOT"] = os.path.dirname(os.path.realpath(program))
    return variables


def runtime_variables(memory_mb: int, scratch: str) -> dict[str, str]:
    """A runtime would size its heap by the host's memory. This leaves it room for all else."""
    heap = max(16, (memory_mb - 48) * 3 // 4)
    java = f'-Xmx{heap}m -XX:-UsePerfData -Djava.io.tmpdir="{scratch}" -Duser.home="{scratch}"'
    return {
        "JAVA_TOOL_OPTIONS": java,
        "NODE_OPTIONS": (
            f"--max-old-space-size={heap} --max-semi-space-size={min(16, 1 + heap // 32)}"
        ),
        "GOMEMLIMIT": f"{heap}MiB",
        "DOTNET_GCHeapHardLimit": hex(heap << 20),
        "DOTNET_GCgen0size": hex(min(32, 1 + heap // 8) << 20),
        "DOTNET_EnableDiagnostics": "0",  # these two need sockets and shared memory
        "DOTNET_EnableWriteXorExecute": "0",
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    }
