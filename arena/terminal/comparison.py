"""The result of comparing two bots."""

from rich.console import Console

from arena.results.comparison import Comparison
from arena.wording import plural


def headline(found: Comparison) -> str:
    return {
        "better": f"{found.new} is better than {found.old}.",
        "worse": f"{found.new} is worse than {found.old}.",
        "same": f"No difference that matters: they are within {found.tolerance:g} points a deal.",
        "undecided": "Undecided so far.",
    }[found.verdict]


def figures(found: Comparison) -> list[str]:
    margins = _range(found.margin_low, found.margin_high, 2)
    return [
        f"Margin  {found.margin:+.2f} points a deal {margins}",
        f"Elo     {found.elo:+.0f} {_range(found.elo_low, found.elo_high, 0)}",
        f"Played  {plural(found.matches, 'match')} at {plural(found.tables, 'table')}",
    ]


def show_comparison(out: Console, found: Comparison) -> None:
    out.print(headline(found), style="bold")
    for line in figures(found):
        out.print(line)
    for name, faults in found.faults.items():
        if faults:
            out.print(f"{name} had {plural(faults, 'fault')}.")


def _range(low: float | None, high: float | None, digits: int) -> str:
    if low is None:
        return "(no range yet)" if high is None else f"(95%: below {high:+.{digits}f})"
    if high is None:
        return f"(95%: above {low:+.{digits}f})"
    return f"(95%: {low:+.{digits}f} to {high:+.{digits}f})"
