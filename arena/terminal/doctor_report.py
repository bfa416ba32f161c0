"""What the doctor found: each guard, and the packages that bots may import."""

from collections.abc import Sequence
from itertools import groupby

from rich.console import Console
from rich.text import Text

from arena.doctor.machine import Attempt, Machine
from arena.terminal.console import grid
from arena.wording import last_line


def show_guards(out: Console, attempts: Sequence[Attempt], verbose: bool) -> None:
    """For each guard, a row of the attempts that it stopped, and a row of any that it did not."""

    def row_key(attempt: Attempt) -> tuple[str, bool]:
        return attempt.guard, not attempt.held

    def describe(attempt: Attempt) -> str:
        text = attempt.what
        if not attempt.possible:
            text += " (which this machine denies anyway)"
        if verbose and attempt.held:
            text += f": {last_line(attempt.account)}"
        return text

    separator = "\n" if verbose else "; "
    rows = []
    for (guard, failed), alike in groupby(sorted(attempts, key=row_key), row_key):
        result = Text("FAILS", "bold red") if failed else Text("holds", "green")
        rows.append((guard, result, separator.join(map(describe, alike))))
    out.print(grid(("<Guard", "<Result", "<A bot tried to"), rows))


def show_packages(out: Console, machine: Machine) -> None:
    out.print(f"\nBots may import, on Python {machine.python}:", style="bold")
    out.print(", ".join(machine.packages))
