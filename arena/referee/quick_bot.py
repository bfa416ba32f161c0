"""A Python bot in its referee's own process, with no sandbox or clock, as `evaluate` plays one.

Its code is loaded once for all its matches, and it shares the global random generators.
"""

import os
from functools import cache
from pathlib import Path

from arena.records import Log, Usage
from arena.referee.faults import BotFault
from arena.referee.surroundings import Surroundings
from swoop import Bot
from swoop.loading import load_bot, seed_imported
from swoop.messages import Hello, Reply, Request
from swoop.player import Player


class _Code:
    def __init__(self, folder: Path, packages: Path | None) -> None:
        self.surroundings = Surroundings(folder, packages)
        self._folder = folder
        self._kind: type[Bot] | None = None

    def load(self, hello: Hello) -> type[Bot]:
        seed_imported(hello.seed)
        if not self._kind:
            self._kind = load_bot(str(self._folder))
            seed_imported(hello.seed)  # as in its later matches, whatever its import drew or loaded
        return self._kind


@cache
def _code_of(name: str, folder: Path, packages: Path | None) -> _Code:
    """Two bots with the same code still have their own globals."""
    return _Code(folder, packages)


class QuickBot:
    def __init__(self, name: str, folder: Path, bank_ms: int, packages: Path | None) -> None:
        self.bank_ms = bank_ms
        code = _code_of(name, folder, packages)
        self._surroundings = code.surroundings
        self._folder = str(folder)
        self._player = Player(code.load)
        self._is_in_place = False

    async def ask(self, request: Request) -> Reply:
        """Its surroundings stay until `pause`. The referee has no use for a working folder."""
        if not self._is_in_place:
            self._is_in_place = True
            self._surroundings.swap_in()
            os.chdir(self._folder)
        try:
            return self._player.answer(request)
        except SystemExit as stop:
            raise BotFault("crash", f"it called exit({stop.code!r})") from None

    def pause(self) -> None:
        if self._is_in_place:
            self._is_in_place = False
            self._surroundings.swap_out()

    def note_fault(self) -> None:
        """There is no log to keep."""

    def close(self) -> None:
        self.pause()

    def log(self) -> Log:
        return ()

    def usage(self) -> Usage:
        return Usage()
