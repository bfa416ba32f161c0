"""A Python bot inside this process, unconfined and with no clock, so that a debugger can stop it.

Such bots share one interpreter. To play as it would in its own process, each has its own global
random generators, modules and working folder, which are swapped in while it has a request.
"""

import io
import pdb
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from pathlib import Path
from typing import cast

import msgspec

from arena.records import Log, Usage
from arena.referee.faults import BotFault
from arena.referee.replies import read_reply
from swoop import Bot, Move, View
from swoop.loading import load_bot
from swoop.messages import Hello, Reply, Request
from swoop.player import Player
from swoop.surroundings import Generators, Surroundings
from swoop.tracebacks import is_leaving_pdb, report


class InProcessBot:
    def __init__(
        self,
        copy: Path,
        original: Path,
        bank_ms: int,
        packages: Path | None,
        is_quiet: bool = False,
    ) -> None:
        """Code is loaded from `original` where it can be, as an editor's breakpoints are there.

        That is also its working folder, so the files that it writes are kept. One that `is_quiet`
        prints nothing, and stops at no error, until `stop_in_next_choice`.
        """
        self.bank_ms = bank_ms
        original = original.resolve()
        self._folder = original if (original / "bot.py").is_file() else copy
        self._file = original if original.suffix == ".py" else self._folder / "bot.py"
        self._player = Player(self._load, self._met_error)
        self._is_quiet = is_quiet
        self._surroundings = Surroundings(self._file.parent, packages)
        self._generators = Generators()

    async def ask(self, request: Request) -> Reply:
        try:
            with self._swapped_in():
                reply = self._player.answer(request)
        except SystemExit as stop:
            raise BotFault("crash", f"it called exit({stop.code!r})") from None
        return read_reply(msgspec.json.encode(reply))

    def stop_in_next_choice(self) -> None:
        self._is_quiet = False
        bot = self._player.bot
        choose = bot.choose

        def choose_in_debugger(view: View) -> Move:
            debugger = _Debugger()
            move = debugger.runcall(choose, view)
            if debugger.has_quit:
                raise KeyboardInterrupt("Stopped in the debugger.")
            return cast(Move, move)

        vars(bot)["choose"] = choose_in_debugger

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

    def _met_error(self, error: BaseException) -> None:
        if is_leaving_pdb(error):
            raise KeyboardInterrupt("Stopped in the debugger.")
        if not self._is_quiet:
            _stop_in_debugger(error)

    def _load(self, hello: Hello) -> type[Bot]:
        self._generators.seed(hello.seed)
        return load_bot(str(self._folder), str(self._file))

    @contextmanager
    def _swapped_in(self) -> Iterator[None]:
        quiet = redirect_stdout(io.StringIO()) if self._is_quiet else nullcontext()
        with self._surroundings.entered(), quiet:
            self._generators.swap_in()
            try:
                yield
            finally:
                self._generators.swap_out()


def _stop_in_debugger(error: BaseException) -> None:
    """Only where there is someone to type. After `continue`, the match goes on as it would have."""
    if sys.stdin.isatty() and sys.stdout.isatty():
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
