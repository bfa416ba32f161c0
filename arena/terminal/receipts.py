"""What became of each entry that was submitted."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from rich.console import Console
from rich.progress import track

from arena.bots.intake import Receipt
from arena.errors import printable
from arena.records import Fault
from arena.terminal.console import console, indented, wrapped
from arena.terminal.formats import write_json


def collect_receipts(
    err: Console, settled: Iterable[Receipt], words: Sequence[str]
) -> list[Receipt]:
    """Show progress, and give the entries in the order of `words`."""
    order = {word: number for number, word in enumerate(dict.fromkeys(words))}
    return sorted(with_progress(err, settled, len(order)), key=lambda entry: order[entry.word])


def with_progress(err: Console, settled: Iterable[Receipt], total: int) -> Iterator[Receipt]:
    if err.is_terminal:
        yield from track(settled, "Checking", total, console=err, transient=True)
        return
    for done, entry in enumerate(settled, 1):
        if done % 50 == 0:
            err.print(f"Checked {done} of {total}.")
        yield entry


def print_receipts(
    entries: Sequence[Receipt],
    form: str,
    why: Callable[[Receipt], str],
    check: Callable[[Receipt], str],
) -> None:
    """`why` words a refusal, and `check` gives a command that shows an entry's fault."""
    if form == "json":
        write_json({"entries": [_row(entry, why) for entry in entries]})
        return
    out, refused = console(), [entry for entry in entries if not entry.stored]
    for entry in entries:
        if stored := entry.stored:
            heading = (
                f"{stored.name}@{stored.version}  {stored.program.hash[:12]}  {_result(entry)}"
            )
            wrapped(out, heading, style="bold")
            wrapped(out, printable(f"{entry.word}: plays {entry.plays}"), "  ")
            for remark in entry.remarks:
                wrapped(out, printable(f"Warning: {remark}"), "  ", "yellow")
    if refused:  # together and last, so that they are on the screen at the end
        out.print("\n" * (len(refused) < len(entries)) + "REFUSED", style="bold red")
    for entry in refused:
        before = entry.before
        kept = f" ({before.name}@{before.version} stays)" if before and not before.withdrawn else ""
        wrapped(out, printable(entry.word + kept), style="bold")
        reason, _, more = printable(why(entry)).partition("\n")
        wrapped(out, reason, "  ")
        if isinstance(entry.problem, Fault):
            wrapped(out, more, "  ")
        elif more:
            indented(out, more)  # a compiler's errors, whose spacing matters
        if isinstance(entry.problem, Fault):
            indented(out, printable(f"To see it: {check(entry)}"))


def _result(entry: Receipt) -> str:
    if not (before := entry.before) or entry.status == "unchanged":
        return entry.status
    if before.withdrawn:
        return "accepted again"
    return f"accepted, in place of {before.name}@{before.version}"


def _row(entry: Receipt, why: Callable[[Receipt], str]) -> dict[str, object]:
    stored = entry.stored
    return {
        "entry": printable(entry.word),
        "bot": entry.name or None,
        "status": entry.status,
        "version": stored and stored.version,
        "hash": stored and stored.program.hash,
        "plays": printable(entry.plays) or None,
        "reason": None if stored else printable(why(entry)),
        "warnings": list(map(printable, entry.remarks)),
    }
