"""Start a bot's process: in the sandbox, or unconfined."""

from contextlib import ExitStack, closing
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from arena.errors import BadInput, MachineTrouble
from arena.records import Program, Protection
from arena.sandbox.commands import Command, resolve_command, with_packages
from arena.sandbox.process import Process

if TYPE_CHECKING:
    from arena.sandbox.confined import ConfinedLauncher
    from arena.sandbox.reaper import Reaper


class Launcher:
    def __init__(self) -> None:
        self._command = lru_cache(256)(_command)
        self._helpers = ExitStack()

    def start(
        self,
        folder: str,
        program: Program,
        memory_mb: int,
        protection: Protection,
        packages: str = "",
    ) -> Process:
        """`folder` is its frozen copy, and `packages` any that its event has installed."""
        command = self._command(folder, program.command, packages)
        is_stdio = program.transport == "stdio"
        if protection.landlock:
            return self._confined.start(folder, command, is_stdio, memory_mb, protection, packages)
        from arena.sandbox.unconfined import start_bot

        return start_bot(self._reaper, folder, command, is_stdio, memory_mb, packages)

    def close(self) -> None:
        self._helpers.close()

    @cached_property
    def _confined(self) -> "ConfinedLauncher":
        from arena.sandbox.confined import ConfinedLauncher  # which only Linux can import

        return self._helpers.enter_context(closing(ConfinedLauncher()))

    @cached_property
    def _reaper(self) -> "Reaper":
        from arena.sandbox.reaper import Reaper

        return self._helpers.enter_context(closing(Reaper()))


def _command(folder: str, words: tuple[str, ...], packages: str) -> Command:
    try:
        return with_packages(resolve_command(words, folder), folder, packages)
    except BadInput as error:
        raise MachineTrouble(f"a bot cannot be started here: {error}") from None
