"""The result of comparing two bots."""

from rich.console import Console

from arena.results.comparison import Comparison
from arena.results.reasons import Why
from arena.terminal.console import grid, indented
from arena.wording import place_in_match, plural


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


def show_why(out: Console, found: Comparison, why: Why) -> None:
    new, old = why.points[found.new], why.points[found.old]
    rows = [
        (kind, f"{new[kind]:.2f}", f"{old[kind]:.2f}", f"{old[kind] - new[kind]:+.2f}")
        for kind in new
    ]
    out.print()
    out.print(grid(("<Points a deal, in", f" {found.new}", f" {found.old}", "Margin"), rows))
    out.print(
        f"\nWith the same cards, they parted in {why.parted:,} of {plural(why.deals, 'deal')}."
    )
    for heading, partings in (("worst", why.worst), ("best", why.best)):
        if partings:
            out.print(f"\nThe {heading} deals for {found.new}, where they parted:", style="bold")
        for one in partings:
            indented(
                out, f"match {one.match}, {place_in_match(one.deal, one.move)}: {one.position}"
            )
            indented(
                out,
                f"  {found.new} chose {one.new_move}, and took {one.new_points}; "
                f"{found.old} chose {one.old_move}, and took {one.old_points}",
            )
    if why.worst or why.best:
        out.print("\nOne deal is mostly luck. Look for a choice that comes back.", style="dim")
