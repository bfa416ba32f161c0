"""Run a bot's `build` in a sandbox of its own, under a supervisor that outlives all of it."""

import os
import pickle
import signal
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from arena.errors import MachineTrouble
from arena.records import Files, Protection
from arena.sandbox import paths
from arena.sandbox.commands import Command, runtime_variables, with_packages
from arena.sandbox.python import bare_environment, start_python
from arena.sandbox.temp_folders import held_folder, temp_root
from arena.sandbox.toolchains import resolve_build


class BuildLimits(NamedTuple):
    seconds: float = 300
    memory_mb: int = 2048  # of all its processes together
    tasks: int = 128  # processes and threads
    disk_mb: int = 1024
    names: int = 50_000  # files and folders


class BuildOrder(NamedTuple):
    folder: str  # all that it may write in
    command: Command
    protection: Protection
    limits: BuildLimits


class Build(NamedTuple):
    problem: str | None
    output: str
    folder: Path  # its own copy of the bot, as it left it


@contextmanager
def run_build(
    files: Files,
    words: tuple[str, ...],
    protection: Protection,
    private: Iterable[Path],
    limits: BuildLimits,
    packages: str = "",
) -> Iterator[Build]:
    """No process of the build is alive when this yields. Its folder goes afterwards."""
    with held_folder(temp_root()) as folder:
        bot = Path(folder, "bot")
        scratch = Path(folder, "tmp")
        bot.mkdir()
        (scratch / ".local/share/NuGet/Migrations").mkdir(parents=True)
        (scratch / ".local/share/NuGet/Migrations/1").touch()  # or NuGet wants a lock in /tmp
        for name, data in files.items():
            file = bot / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)
            file.chmod(0o700)
        command = with_packages(resolve_build(words, str(bot)), str(bot), packages)
        if protection.landlock:
            paths.check_hidden([Path.home(), *private], command.readable)
        command.variables.update(
            runtime_variables(limits.memory_mb, str(scratch)),
            HOME=str(scratch),
            TMPDIR=str(scratch),
            NUGET_SCRATCH=str(scratch / "nuget"),  # or it wants the name of the user
        )
        problem, output = _supervise(BuildOrder(folder, command, protection, limits))
        yield Build(problem, output, bot)


def _supervise(order: BuildOrder) -> tuple[str | None, str]:
    """Gives the build's problem and its output. Closing the supervisor's stdin ends the build."""
    with start_python(
        "arena.sandbox.supervisor", environment=bare_environment(), stderr=subprocess.STDOUT
    ) as supervisor:
        if supervisor.stdin is None or supervisor.stdout is None:
            raise RuntimeError("The supervisor has no pipes.")
        group = 0
        try:
            supervisor.stdin.write(pickle.dumps(order))
            supervisor.stdin.flush()
            group = pickle.load(supervisor.stdout)
            result: tuple[str | None, str] | str = pickle.load(supervisor.stdout)
        except (EOFError, pickle.UnpicklingError, BrokenPipeError):
            result = "its supervisor died"
            with suppress(ProcessLookupError):
                os.killpg(group or supervisor.pid, signal.SIGKILL)
        finally:
            with suppress(BrokenPipeError):
                supervisor.stdin.close()
            supervisor.wait()
    if isinstance(result, str):
        raise MachineTrouble(f"A build could not be run: {result}.")
    return result
