"""What this machine must offer before any bot starts."""

import os
import re
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from arena.errors import Invalid, MachineTrouble, Remedy
from arena.records import Entrant, Notice
from arena.sandbox import paths, support
from arena.sandbox.commands import resolve_command


def choose_sandbox(wanted: bool, own_code: bool, notice: Notice) -> bool:
    """Whether to confine the bots. `own_code` may run without, where there is no sandbox."""
    obstacle = support.obstacle()
    if not wanted:
        notice("The sandbox is off: these bots can do all that you can.")
    elif obstacle and own_code:
        notice(f"Running these bots unconfined, because {obstacle}.")
    elif obstacle:
        raise Invalid(
            f"The bots cannot be confined: {obstacle}. Use a Linux machine, a VM or WSL2.",
            Remedy.TRUST_THE_BOTS,
        )
    return wanted and not obstacle


def require_runnable(
    entrants: Iterable[Entrant], copies: Path, private: Iterable[Path], sandbox: bool
) -> None:
    """Refuse a command that names no program, and `private` paths that a bot could read."""
    readable: set[str] = set()
    forbids_programs = sys.platform == "linux" and os.statvfs(copies).f_flag & os.ST_NOEXEC
    for entrant in entrants:
        folder = str(copies.resolve() / entrant.program.copy)
        command = entrant.program.command
        try:
            resolved = resolve_command(command, folder)
        except Invalid as error:
            raise Invalid(f"{entrant.name}: {error}.") from None
        file = resolved.argv[0] if command else None
        if forbids_programs and _has_machine_code(Path(folder), file):
            raise MachineTrouble(
                f"{entrant.name} is compiled, and {copies} is on a file system that is mounted "
                "noexec. The bot is not at fault. Use another home folder, or another TMPDIR."
            )
        readable.update(resolved.readable)
    if sandbox:
        paths.check_hidden([copies, Path.home(), Path(tempfile.gettempdir()), *private], readable)


def _has_machine_code(folder: Path, program: str | None) -> bool:
    if program and Path(program).is_relative_to(folder):
        return True
    return any(re.search(r"\.(so|node)(\.|$)", path.name) for path in folder.rglob("*"))
