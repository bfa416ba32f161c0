"""A Python bot inside this process, unconfined and with no clock, so that a debugger can stop it.

Such bots share one interpreter. To play as it would in its own process, each has its own global
random generators, modules and working folder, which are swapped in while it has a request.
"""

import bdb
import pdb
import random
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

import msgspec
import numpy.random

from arena.records import Log, Usage
from arena.referee.faults import BotFault
from arena.referee.replies import read_reply
from arena.referee.surroundings import Surroundings
from swoop import Bot
from swoop.loading import load_bot, seed_globals
from swoop.messages import Failure, Hello, Reply, Request
from swoop.player import Player
from swoop.tracebacks import report


class InProcessBot:
    def __init__(self, copy: Path, original: Path, bank_ms: int, packages: Path | None) -> None:
        """Code is loaded from `original` where it can be, as an editor's breakpoints are there.

        That is also its working folder, so the files that it writes are kept.
        """
        self.bank_ms = bank_ms
        original = original.resolve()
        self._folder = original if (original / "bot.py").is_file() else copy
        self._file = original if original.suffix == ".py" else self._folder / "bot.py"
        self._player = Player(self._load, _stop_in_debugger)
        self._surroundings = Surroundings(self._folder, packages)
        self._random_state = random.getstate()
        self._numpy_state = numpy.random.get_state()

    async def ask(self, request: Request) -> Reply:
        try:
            with self._swapped_in():
                reply = self._player.answer(request)
        except SystemExit as stop:
            raise BotFault("crash", f"it called exit({stop.code!r})") from None
        if isinstance(reply, Failure) and "bdb.BdbQuit" in reply.message.splitlines():
            raise KeyboardInterrupt("Stopped in the debugger.")
        return read_reply(msgspec.json.encode(reply))

    def pause(self) -> None:
        """It runs only while it is asked."""

    def note_fault(self) -> None:
        """There is no log to keep."""

    def close(self) -> None:
        """There is no process to end."""

    def log(self) -> Log:
        return ()  # it prints straight to the terminal

    def usage(self) -> Usage:
        return Usage()

    def _load(self, hello: Hello) -> type[Bot]:
        seed_globals(hello.seed)
        return load_bot(str(self._folder), str(self._file))

    @contextmanager
    def _swapped_in(self) -> Iterator[None]:
        random.setstate(self._random_state)
        numpy.random.set_state(self._numpy_state)
        self._surroundings.swap_in()
        try:
            with chdir(self._file.parent):
                yield
        finally:
            self._surroundings.swap_out()
            self._random_state = random.getstate()
            self._numpy_state = numpy.random.get_state()


def _stop_in_debugger(error: Exception) -> None:
    """Only where there is someone to type. After `continue`, the match goes on as it would have."""
    if sys.stdin.isatty() and sys.stdout.isatty() and not isinstance(error, bdb.BdbQuit):
        print(f"{report(error)}\nStopped where it was raised. Type c to go on, or q to stop.")
        debugger = _Debugger()
        debugger.reset()
        debugger.interaction(None, error.__traceback__)
        if debugger.has_quit:
            raise KeyboardInterrupt("Stopped in the debugger.")


class _Debugger(pdb.Pdb):
    has_quit = False

    def set_quit(self) -> None:
        self.has_quit = True
        super().set_quit()
