"""The commands with which an author stops a bot that has a `command` at its last request."""

import shlex
from pathlib import Path

from arena.records import Program

_C_COMPILERS = ("gcc", "g++", "cc", "c++", "clang", "clang++")


def debugger_commands(program: Program, folder: Path, requests: Path, earlier: int) -> list[str]:
    """For a POSIX shell. The bot has made `earlier` moves, each in a function called `choose`.

    They build it in its own folder, so that an editor and the debugger find its source.
    """
    build, command = list(program.build), list(program.command)
    compiler = Path(build[0]).name if build else ""
    runner = Path(command[0]).name
    file = shlex.quote(str(requests))
    function = "choose"
    if compiler in _C_COMPILERS:
        build += ["-g", "-O0"]
    elif compiler == "rustc":
        build = [word for word in build if word != "-O"] + ["-g", "-Cstrip=none"]
        function = "bot::choose"
    elif compiler == "go":
        build[2:2] = ["-gcflags=all=-N -l"]
        function = "main.choose"
    elif compiler == "javac":
        build.insert(1, "-g")

    if runner == "node":
        run = f"{shlex.join([runner, '--inspect-brk', *command[1:]])} < {file}"
    elif runner == "java":
        agent = "-agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:5005"
        run = f"{shlex.join([runner, agent, *command[1:]])} < {file}"
    elif "/" in command[0]:
        arguments = shlex.join(command[1:])
        orders = [
            f"break {function}",
            f"ignore 1 {earlier}",
            f"run {arguments} < {file} > /dev/null",
        ]
        run = shlex.join(
            ["gdb", "-q", *(word for one in orders for word in ("-ex", one)), command[0]]
        )
    else:
        run = f"{shlex.join(command)} < {file}"
    return [f"cd {shlex.quote(str(folder))}", *filter(None, [shlex.join(build)]), run]
