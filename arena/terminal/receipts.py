"""What became of each entry that was submitted."""

from collections.abc import Callable, Iterable, Sequence

from rich.console import Console
from rich.progress import track

from arena.bots.submit import Entry
from arena.errors import ArenaError, printable
from arena.records import Fault
from arena.terminal.console import grid
from arena.wording import last_line


def follow_entries(err: Console, settled: Iterable[Entry], words: Sequence[str]) -> list[Entry]:
    """Show progress, and give the entries in the order of `words`."""
    order = {word: number for number, word in enumerate(dict.fromkeys(words))}
    quiet = not err.is_terminal
    shown = track(settled, "Checking", len(order), console=err, transient=True, disable=quiet)
    return sorted(shown, key=lambda entry: order[entry.word])


def show_receipts(
    out: Console, entries: Sequence[Entry], explained: Callable[[ArenaError], str]
) -> None:
    rows = (_receipt(entry, explained) for entry in entries)
    out.print(grid(("<Entry", "<Name", "<Hash", "<Result"), rows))


def _receipt(entry: Entry, explained: Callable[[ArenaError], str]) -> tuple[str, ...]:
    before, stored, problem = entry.before, entry.stored, entry.problem
    if stored is None:
        assert problem
        why = (
            f"{problem.kind} fault: {last_line(problem.detail)}"
            if isinstance(problem, Fault)
            else explained(problem)
        )
        kept = f" ({before.name}@{before.version} stays)" if before and not before.withdrawn else ""
        return printable(entry.word), entry.name, "", printable(f"REFUSED: {why}{kept}")
    if not before or before.withdrawn:
        result = "accepted again" if before else "accepted"
    elif before.version == stored.version:
        result = "unchanged"
    else:
        result = f"accepted, in place of {before.name}@{before.version}"
    return (
        printable(entry.word),
        f"{stored.name}@{stored.version}",
        stored.program.hash[:12],
        result,
    )
