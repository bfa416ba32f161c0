"""What became of each author's entry in a class's download."""

from collections import Counter
from collections.abc import Callable, Sequence

from rich.console import Console
from rich.text import Text

from arena.bots.intake import Receipt
from arena.course.importing import Imported
from arena.errors import printable
from arena.terminal.console import grid
from arena.terminal.receipts import show_copies, show_section
from arena.wording import some

_STYLES = {"accepted": "green", "unchanged": "dim", "refused": "bold red"}


def import_row(imported: Imported, why_refused: Callable[[Receipt], str]) -> dict[str, object]:
    receipt = imported.receipt
    author = imported.author
    return {
        "id": author.id if author else None,
        "author": _who(imported),
        "bot": author.bot if author else None,
        "status": receipt.status,
        "version": receipt.version,
        "hash": receipt.stored.program.hash if receipt.stored else None,
        "late": imported.upload.late,
        "withdrawn": _is_withdrawn(receipt),
        "reason": None if receipt.stored else printable(why_refused(receipt)),
        "warnings": list(map(printable, receipt.remarks)),
        "same_as": receipt.same_as,
    }


def show_import(
    out: Console, imports: Sequence[Imported], why_refused: Callable[[Receipt], str]
) -> None:
    """What needs a person comes last, so that it is on the screen at the end."""
    out.print(grid(("<Id", "<Bot", "Version", "<Result"), map(_cells, imports)))
    remarks = []
    refusals = []
    for imported in imports:
        receipt = imported.receipt
        remarks += [f"{_who(imported)}: {remark}" for remark in receipt.remarks]
        if not receipt.stored:
            refusals.append(f"{_who(imported)}{_what_stays(receipt)}: {why_refused(receipt)}")
    show_section(out, "Notes", "yellow", remarks)
    show_copies(out, [imported.receipt for imported in imports])
    show_section(out, "Refused", "bold red", refusals)

    counts = Counter(imported.receipt.status for imported in imports)
    totals = ", ".join(f"{counts[status]} {status}" for status in _STYLES)
    if late := sum(imported.upload.late for imported in imports):
        totals += f"; {late} late"
    out.print(f"\n{totals}.")


def _who(imported: Imported) -> str:
    if imported.author:
        return printable(imported.author.name)
    senders = some([str(sender) for sender in imported.upload.senders])
    return printable(senders or imported.receipt.word)


def _is_withdrawn(receipt: Receipt) -> bool:
    version = receipt.stored or receipt.before
    return version is not None and version.withdrawn


def _what_stays(receipt: Receipt) -> str:
    if receipt.before and not receipt.before.withdrawn:
        return f" (version {receipt.before.version} stays)"
    return ""


def _cells(imported: Imported) -> tuple[str, str, str, Text]:
    receipt = imported.receipt
    author_id = printable(imported.author.id) if imported.author else "?"
    version = str(receipt.stored.version) if receipt.stored else "-"
    result = Text(receipt.status, _STYLES[receipt.status])
    if imported.upload.late:
        result.append(", late")
    if _is_withdrawn(receipt):
        result.append(", withdrawn")
    return author_id, receipt.name or _who(imported), version, result
