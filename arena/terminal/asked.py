"""A bot's answer, when it was asked for one move of a stored match."""

from rich.console import Console

from arena.errors import printable
from arena.results.replay.asked import Asked, Debugging
from arena.terminal.console import indented, wrapped
from arena.wording import plural


def show_asked(out: Console, asked: Asked) -> None:
    out.print(f"position: {asked.position}", style="dim", soft_wrap=True)
    for line in asked.printed.splitlines():
        out.print(f"{asked.bot} | {line}", style="cyan", soft_wrap=True)
    if asked.move:
        out.print(f"{asked.bot} chooses {asked.move}.", style="bold", soft_wrap=True)
    if asked.fault:
        out.print(
            "That is a fault:" if asked.move else f"{asked.bot} has a fault:", style="bold red"
        )
        indented(out, asked.fault)
    wrapped(out, f"In the match, {asked.mover} made the move {asked.played}.")
    if asked.differing:
        earlier = plural(asked.earlier, "earlier move")
        wrapped(out, f"It would have changed {asked.differing:,} of the {earlier}.", style="dim")


def show_debugging(out: Console, debugging: Debugging) -> None:
    calls = plural(debugging.earlier, "call")
    wrapped(out, f"That move is the last request. To stop in `choose` after {calls} of it:")
    indented(out, printable("\n".join(debugging.commands)))
