"""A Python bot inside this process, unconfined and with no clock, so that a debugger can stop it.

Such bots share one interpreter. To play as it would in its own process, each has its own global
random generators, modules and working folder, which are swapped in while it has a request.
"""

import bdb
import os
import pdb
import random
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from types import ModuleType

import msgspec
import numpy.random

from arena.records import Log, Usage
from arena.referee.faults import BotFault
from arena.referee.replies import read_reply
from swoop import Bot
from swoop.loading import before_installed, load_bot, seed_globals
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
        self._modules: dict[str, ModuleType] = {}
        self._path = sys.path[:]
        if packages:
            self._path.insert(before_installed(), str(packages))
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
        our_path = sys.path
        our_main = sys.modules["__main__"]
        shared = set(sys.modules)
        sys.path = self._path
        sys.modules.update(self._modules, __main__=self._modules.get("bot", our_main))
        random.setstate(self._random_state)
        numpy.random.set_state(self._numpy_state)
        try:
            with chdir(self._file.parent):
                yield
        finally:
            self._random_state = random.getstate()
            self._numpy_state = numpy.random.get_state()
            sys.path = our_path
            sys.modules["__main__"] = our_main
            new = {name: sys.modules[name] for name in sys.modules.keys() - shared}
            self._modules = {name: module for name, module in new.items() if self._owns(module)}
            for name in self._modules:
                del sys.modules[name]

    def _owns(self, module: ModuleType) -> bool:
        """Whether it was imported from the bot's folder, and not from a .venv in there."""
        spec = getattr(module, "__spec__", None)
        if spec is None:
            return False
        place = spec.origin or next(iter(spec.submodule_search_locations or ()), "")
        package = spec.name.partition(".")[0]
        stem = str(self._folder / package)
        return package == "bot" or place == stem or place.startswith((f"{stem}.", stem + os.sep))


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
