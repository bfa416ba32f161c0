"""Run a bot's `build`: in a sandbox, under a supervisor that outlives all of it; or unconfined."""

import os
import pickle
import signal
import subprocess
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from arena.errors import MachineTrouble
from arena.records import Files, Protection
from arena.sandbox import paths
from arena.sandbox.build_folder import lay_out
from arena.sandbox.commands import Command, runtime_variables, with_packages
from arena.sandbox.python import bare_environment, start_python
from arena.sandbox.reaper import Reaper
from arena.sandbox.temp_folders import held_folder, temp_root
from arena.sandbox.toolchains import resolve_build
from arena.sandbox.unconfined import Child

_KEPT = 8000  # bytes of its output: from the start, and as many from the end
_GAP = b"\n[...]\n"
_LOOK = 0.05  # seconds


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

    @property
    def own_folders(self) -> list[str]:
        return [os.path.join(self.folder, name) for name in ("bot", "tmp")]


class BuildOutput:
    """Its start and its end."""

    def __init__(self) -> None:
        self._kept = b""

    def add(self, data: bytes) -> None:
        self._kept += data
        if len(self._kept) > 2 * _KEPT + len(_GAP):
            self._kept = self._kept[:_KEPT] + _GAP + self._kept[-_KEPT:]

    def text(self) -> str:
        return self._kept.decode(errors="replace")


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
    with ExitStack() as stack:
        reaper = None if protection.landlock else stack.enter_context(closing(Reaper()))
        folder = reaper.folder if reaper else stack.enter_context(held_folder(temp_root()))
        bot = Path(folder, "bot")
        scratch = Path(folder, "tmp")
        lay_out(files, bot)
        (scratch / ".local/share/NuGet/Migrations").mkdir(parents=True)
        (scratch / ".local/share/NuGet/Migrations/1").touch()  # or NuGet wants a lock in /tmp
        command = with_packages(resolve_build(words, str(bot)), str(bot), packages)
        if protection.landlock:
            paths.check_hidden([Path.home(), *private], command.readable)
        command.variables.update(
            runtime_variables(limits.memory_mb, str(scratch)),
            HOME=str(scratch),
            TMPDIR=str(scratch),
            NUGET_SCRATCH=str(scratch / "nuget"),  # or it wants the name of the user
        )
        order = BuildOrder(folder, command, protection, limits)
        problem, output = _run_unconfined(order, reaper) if reaper else _supervise(order)
        yield Build(problem, output, bot)


def failure(status: int) -> str | None:
    how = "exit status" if status > 0 else "signal"
    return f"it ended with {how} {abs(status)}" if status else None


def overtime(limits: BuildLimits) -> str:
    return f"it took more than {limits.seconds:g} seconds"


def _run_unconfined(order: BuildOrder, reaper: Reaper) -> tuple[str | None, str]:
    """Its only limit is on its time."""
    deadline = time.monotonic() + order.limits.seconds
    output = BuildOutput()
    child = Child(reaper, order.command.argv, order.own_folders[0], order.command.variables)
    with child.log:
        while child.process.poll() is None and time.monotonic() < deadline:
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(_LOOK)
            output.add(child.log.read() or b"")
        is_late = child.process.poll() is None
        status = child.end()
        output.add(child.log.read() or b"")
    return overtime(order.limits) if is_late else failure(status), output.text()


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
