"""Checks on bots and on this machine, before any match starts."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from arena.errors import BadInput
from arena.records import Entrant
from arena.sandbox import paths


def admit(entrants: Sequence[Entrant], shelf: Path, private: Iterable[Path], sandbox: bool) -> None:
    """Refuse a command that names no program, and `private` paths that a bot could read."""
    readable: set[str] = set()
    for entrant in entrants:
        folder, command = str(shelf.resolve() / entrant.program.hash), entrant.program.command
        try:
            file = paths.executable(command[0], folder) if command else None
        except BadInput as error:
            raise BadInput(f"{entrant.name}: {error}.") from None
        readable.update(paths.readable(file, folder))
    if sandbox:
        paths.check_hidden([shelf, Path.home(), *private], readable)
