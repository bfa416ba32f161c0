"""What became of each author's entry in a class's download."""

from collections import Counter
from collections.abc import Callable, Sequence

from rich.console import Console
from rich.text import Text

from arena.bots.intake import Receipt
from arena.course.importing import Imported
from arena.errors import printable
from arena.terminal.console import grid, wrapped
from arena.wording import some

_STYLES = {"accepted": "green", "unchanged": "dim", "refused": "bold red"}


def import_row(one: Imported, why: Callable[[Receipt], str]) -> dict[str, object]:
    entry, author = one.receipt, one.author
    return {
        "id": author and author.id,
        "author": _who(one),
        "bot": author and author.bot,
        "status": entry.status,
        "version": entry.version,
        "hash": entry.stored and entry.stored.program.hash,
        "late": one.upload.late,
        "withdrawn": _is_withdrawn(entry),
        "reason": None if entry.stored else printable(why(entry)),
        "warnings": list(map(printable, entry.remarks)),
        "same_as": one.same_as,
    }


def show_import(out: Console, found: Sequence[Imported], why: Callable[[Receipt], str]) -> None:
    """What needs a person comes last, so that it is on the screen at the end."""
    out.print(grid(("<Id", "<Bot", "Version", "<Result"), map(_cells, found)))
    remarks = [f"{_who(one)}: {remark}" for one in found for remark in one.receipt.remarks]
    groups = {tuple(sorted([one.receipt.name, *one.same_as])): None for one in found if one.same_as}
    refusals = [
        f"{_who(one)}{_stays(one.receipt)}: {why(one.receipt)}"
        for one in found
        if not one.receipt.stored
    ]
    for heading, style, lines in (
        ("Notes", "yellow", remarks),
        (
            "The same code, but for comments, layout and names. Look before you judge.",
            "yellow",
            [", ".join(group) for group in groups],
        ),
        ("Refused", "bold red", refusals),
    ):
        if lines:
            out.print(f"\n{heading}", style=style)
        for line in lines:
            first, _, rest = printable(line).partition("\n")
            wrapped(out, first, "  ")
            wrapped(out, rest, "    ")
    counts = Counter(one.receipt.status for one in found)
    late = sum(one.upload.late for one in found)
    out.print(
        "\n"
        + ", ".join(f"{counts[status]} {status}" for status in _STYLES)
        + f"; {late} late" * bool(late)
        + "."
    )


def _who(one: Imported) -> str:
    return printable(
        one.author.name
        if one.author
        else some(list(map(str, one.upload.senders))) or one.receipt.word
    )


def _is_withdrawn(entry: Receipt) -> bool:
    return bool(entry.before and entry.before.withdrawn)


def _stays(entry: Receipt) -> str:
    return (
        f" (version {entry.before.version} stays)"
        if entry.before and not entry.before.withdrawn
        else ""
    )


def _cells(one: Imported) -> tuple[str, str, str, Text]:
    entry = one.receipt
    result = Text(entry.status, _STYLES[entry.status])
    result.append(", late" * one.upload.late + ", withdrawn" * _is_withdrawn(entry))
    version = str(entry.stored.version) if entry.stored else "-"
    return printable(one.author.id) if one.author else "?", entry.name or _who(one), version, result
