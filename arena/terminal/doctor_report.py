"""What the doctor found: each guard, and the packages that bots may import."""

from collections.abc import Sequence
from itertools import groupby

from rich.console import Console
from rich.text import Text

from arena.doctor.machine import Attempt, Machine
from arena.terminal.console import grid
from arena.wording import last_line


def show_guards(out: Console, attempts: Sequence[Attempt], verbose: bool) -> None:
    def result(attempt: Attempt) -> tuple[str, bool]:
        return attempt.guard, not attempt.held

    def words(attempt: Attempt) -> str:
        text = attempt.what + " (which this machine denies anyway)" * (not attempt.possible)
        return f"{text}: {last_line(attempt.account)}" if verbose and attempt.held else text

    rows = [
        (
            guard,
            Text("FAILS", "bold red") if failed else Text("holds", "green"),
            ("\n" if verbose else "; ").join(map(words, alike)),
        )
        for (guard, failed), alike in groupby(sorted(attempts, key=result), result)
    ]
    out.print(grid(("<Guard", "<Result", "<A bot tried to"), rows))


def show_packages(out: Console, machine: Machine) -> None:
    out.print(f"\nBots may import, on Python {machine.python}:", style="bold")
    out.print(", ".join(machine.packages))
