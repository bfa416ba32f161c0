"""What became of each entry that was submitted."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from rich.console import Console
from rich.progress import track

from arena.bots.intake import Receipt
from arena.bots.samples import SAMPLE
from arena.counting.facts import HandIn
from arena.errors import printable
from arena.records import Fault
from arena.store.authors import Author
from arena.terminal.console import console, indented, wrapped
from arena.terminal.output_formats import write_json
from arena.wording import moment

_SAME_CODE = "The same code, but for comments, layout and names. Look before you judge."


def collect_receipts(
    err: Console, receipts: Iterable[Receipt], words: Sequence[str]
) -> list[Receipt]:
    """Show progress, and give the receipts in the order of `words`."""
    order = {word: number for number, word in enumerate(dict.fromkeys(words))}
    return sorted(with_progress(err, receipts, len(order)), key=lambda receipt: order[receipt.word])


def with_progress(err: Console, receipts: Iterable[Receipt], total: int) -> Iterator[Receipt]:
    if err.is_terminal:
        yield from track(receipts, "Checking", total, console=err, transient=True)
        return
    for done, receipt in enumerate(receipts, 1):
        if done % 50 == 0:
            err.print(f"Checked {done} of {total}.")
        yield receipt


def print_receipts(
    receipts: Sequence[Receipt],
    form: str,
    why_refused: Callable[[Receipt], str],
    check_command: Callable[[Receipt], str],
) -> None:
    """`check_command` gives the command that would show a refused bot's fault again."""
    if form == "json":
        write_json({"entries": [_row(receipt, why_refused) for receipt in receipts]})
        return
    out = console()
    for receipt in receipts:
        if stored := receipt.stored:
            version = f"{stored.name}@{stored.version}"
            code = stored.program.hash[:12]
            if receipt.commit:
                code += f"  commit {receipt.commit[:10]}"
            wrapped(out, f"{version}  {code}  {_result(receipt)}", style="bold")
            if _needs_a_look(receipt):
                wrapped(out, printable(f"{receipt.word}: plays {receipt.plays}"), "  ")
            if receipt.author and receipt.hand_in and not receipt.repeats:
                wrapped(out, printable(_handed_in(receipt.author, receipt.hand_in)), "  ")
            _show_warnings(out, receipt)
    show_copies(out, receipts)

    # The refused come together and last, so that they are on the screen at the end.
    refused = [receipt for receipt in receipts if not receipt.stored]
    if refused:
        gap = "\n" if len(refused) < len(receipts) else ""
        out.print(f"{gap}REFUSED", style="bold red")
    for receipt in refused:
        before = receipt.before
        kept = f" ({before.name}@{before.version} stays)" if before and not before.withdrawn else ""
        wrapped(out, printable(receipt.word + kept), style="bold")
        reason, _, more = printable(why_refused(receipt)).partition("\n")
        wrapped(out, reason, "  ")
        if isinstance(receipt.problem, Fault):
            wrapped(out, more, "  ")
            indented(out, printable(f"To see it: {check_command(receipt)}"))
        elif more:
            indented(out, more)  # a compiler's errors, whose spacing matters
        _show_warnings(out, receipt)


def _show_warnings(out: Console, receipt: Receipt) -> None:
    for remark in receipt.remarks:
        wrapped(out, printable(f"Warning: {remark}"), "  ", "yellow")


def show_copies(out: Console, receipts: Iterable[Receipt]) -> None:
    groups = (", ".join(sorted([one.name, *one.same_as])) for one in receipts if one.same_as)
    show_section(out, _SAME_CODE, "yellow", list(dict.fromkeys(groups)))


def show_section(out: Console, heading: str, style: str, items: Sequence[str]) -> None:
    if items:
        out.print(f"\n{heading}", style=style)
    for item in items:
        first, _, rest = printable(item).partition("\n")
        wrapped(out, first, "  ")
        wrapped(out, rest, "    ")


def _needs_a_look(receipt: Receipt) -> bool:
    """Whether its path does not show its name, or the arena had to choose the script."""
    script = receipt.plays.rpartition("/")[2]
    has_command = bool(receipt.stored and receipt.stored.program.command)
    is_plain = (
        has_command
        or script == "bot.py"
        or receipt.word.startswith(SAMPLE)
        or receipt.word.endswith(script)
    )
    return not (is_plain and receipt.name in receipt.word)


def _handed_in(author: Author, hand_in: HandIn) -> str:
    purpose = f" for {hand_in.milestone}" if hand_in.milestone else ""
    when = f" at {moment(hand_in.sent)}" if hand_in.sent else ""
    return f"Handed in{purpose} by {author.name} (id {author.id}){when}."


def _result(receipt: Receipt) -> str:
    before = receipt.before
    if receipt.stored and receipt.stored.withdrawn:
        return f"{receipt.status}, and still withdrawn" if before else receipt.status
    if not before or receipt.status == "unchanged":
        return receipt.status
    if not receipt.becomes_latest:
        return "accepted"
    if before.withdrawn:
        return "accepted, and no longer withdrawn"
    return f"accepted, in place of {before.name}@{before.version}"


def _row(receipt: Receipt, why_refused: Callable[[Receipt], str]) -> dict[str, object]:
    stored = receipt.stored
    return {
        "entry": printable(receipt.word),
        "bot": receipt.name or None,
        "status": receipt.status,
        "version": receipt.version,
        "hash": stored.program.hash if stored else None,
        "commit": receipt.commit,
        "plays": printable(receipt.plays) or None,
        "reason": None if stored else printable(why_refused(receipt)),
        "warnings": list(map(printable, receipt.remarks)),
        "same_as": receipt.same_as,
    }
