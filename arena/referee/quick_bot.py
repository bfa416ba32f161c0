"""A Python bot in its referee's own process, which plays as it would in a process of its own.

Its code is loaded afresh for each match, with its own modules, generators, output and scratch
folder. Nothing here can stop a bot, so one that runs out of time ends the referee, and the pool
plays that match the usual way.
"""

import faulthandler
import io
import os
import re
import shutil
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from time import perf_counter
from types import CodeType

from arena.errors import MachineTrouble
from arena.records import Log, Plan, Program, Usage
from arena.referee.faults import BotFault
from arena.referee.output import Output
from swoop import Bot
from swoop.loading import load_bot
from swoop.messages import Hello, Reply, Request, Turn
from swoop.player import Player
from swoop.surroundings import Generators, Surroundings

_IMPORT_SECONDS = 60  # for the packages that a keeper would have imported, off the clock
_WIND_EVERY = 1.0  # seconds
_PLAIN_MODULES = {"swoop", "math", "collections", "functools", "itertools", "operator", "typing"}


class _Watchdog:
    """It ends this process once a request has had far too long, even inside compiled code.

    Winding it starts a thread, so that is done only now and then.
    """

    def __init__(self) -> None:
        self._seconds = 0.0
        self._due = 0.0  # when it must be wound again

    def allow(self, now: float, seconds: float) -> None:
        if now > self._due or seconds != self._seconds:
            self._seconds = seconds
            self._due = now + _WIND_EVERY
            faulthandler.dump_traceback_later(seconds + _WIND_EVERY, file=2, exit=True)

    def stop(self) -> None:
        self._seconds = 0.0
        faulthandler.cancel_dump_traceback_later()


WATCHDOG = _Watchdog()
_loaded_before = set[Path]()


def is_quick(program: Program, plan: Plan) -> bool:
    return bool(plan.quick) and not program.command and _is_in(plan.quick, program.copy)


@cache
def _is_in(copies: bytes, copy: str) -> bool:
    return Path(os.fsdecode(copies), copy).is_dir()


class _Printing(io.RawIOBase):
    name = "<stdout>"

    def __init__(self, size: int) -> None:
        self.output = Output(size)
        self.request = 0

    def writable(self) -> bool:
        return True

    def write(self, data: bytes, /) -> int:  # type: ignore[override]
        self.output.add(self.request, bytes(data))
        return len(data)

    def fileno(self) -> int:
        return 2  # which goes nowhere


class QuickBot:
    def __init__(self, copy: str, seat: int, plan: Plan) -> None:
        self._folder = Path(os.fsdecode(plan.quick), copy)
        self._cwd = str(self._folder)
        packages = Path(os.fsdecode(plan.packages)) if plan.packages else None
        self._surroundings = Surroundings(self._folder, packages)
        self._generators = Generators()
        self._is_plain = _is_plain(self._folder)
        self._printing = _Printing(plan.log_size)
        self._stdout = io.TextIOWrapper(
            self._printing, "utf-8", "backslashreplace", "\n", write_through=True
        )
        self._scratch = str(self._folder.with_name(f"scratch-{os.getpid()}-{seat}"))
        os.makedirs(self._scratch, exist_ok=True)  # it is used again, as to remove one is slow
        self._player = Player(self._load, lambda _: os.chdir(self._cwd))  # for its traceback
        self._turn = plan.limits.turn_ms / 1000
        self._bank = plan.limits.bank_ms / 1000
        self.bank_ms = plan.limits.bank_ms
        self._longest = max(self._turn + self._bank, plan.limits.start_ms / 1000)
        self._to_load = self._longest + (0 if self._folder in _loaded_before else _IMPORT_SECONDS)
        _loaded_before.add(self._folder)
        self._turn_seconds: list[float] = []
        self._is_in_place = False

    async def ask(self, request: Request) -> Reply:
        """Its surroundings stay until `pause`. The referee has no use for its own."""
        if not (self._is_in_place or (self._is_plain and request.id)):
            self._is_in_place = True
            self._surroundings.swap_in()
            self._generators.swap_in()
            os.chdir(self._cwd)
            tempfile.tempdir = self._scratch
        sys.stdout = sys.stderr = self._stdout
        self._printing.request = request.id
        began = perf_counter()
        WATCHDOG.allow(began, self._longest if request.id else self._to_load)
        try:
            reply = self._player.answer(request)
        except SystemExit as stop:
            raise BotFault("crash", f"it called exit({stop.code!r})") from None
        if type(request) is Turn:
            used = perf_counter() - began
            self._turn_seconds.append(used)
            if used > self._turn:
                self._spend(used - self._turn)
        return reply

    def pause(self) -> None:
        if self._is_in_place:
            self._is_in_place = False
            self._generators.swap_out()
            self._surroundings.swap_out()

    def note_fault(self) -> None:
        self._printing.output.keep_last_lines()

    def close(self) -> None:
        self.pause()
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
        tempfile.tempdir = None
        with suppress(OSError):
            if os.listdir(self._scratch):
                shutil.rmtree(self._scratch)

    def log(self) -> Log:
        return self._printing.output.log()

    def usage(self) -> Usage:
        times = self._turn_seconds or [0.0]
        mean_ms = round(1000 * sum(times) / len(times), 3)
        return Usage(len(self._turn_seconds), mean_ms, round(1000 * max(times), 3))

    def _spend(self, seconds: float) -> None:
        self._bank -= seconds
        self.bank_ms = int(1000 * self._bank)
        if self._bank < 0:
            raise MachineTrouble("a bot ran out of time")

    def _load(self, hello: Hello) -> type[Bot]:
        self._generators.seed(hello.seed)
        return load_bot(self._cwd, code=_compiled(self._folder / "bot.py"))


@cache
def _compiled(file: Path) -> CodeType:
    return compile(file.read_bytes(), str(file), "exec", dont_inherit=True)


@cache
def _is_plain(folder: Path) -> bool:
    """Whether it is one file that only reckons. Once it is loaded, such a bot has no use for its
    surroundings, which take longer to swap than it takes to move."""
    if os.listdir(folder) != ["bot.py"]:
        return False
    source = (folder / "bot.py").read_bytes()
    imported = re.findall(rb"(?m)^\s*(?:from\s+(\w+).*|import\s+(\w+))\s*$", source)
    names = {(one or other).decode() for one, other in imported}
    return names <= _PLAIN_MODULES and source.count(b"import") == len(imported)
