"""The result of comparing two bots."""

from rich.console import Console

from arena.results.comparison import Comparison, Why
from arena.terminal.console import grid, indented
from arena.wording import place_in_match, plural


def headline(comparison: Comparison) -> str:
    return {
        "better": f"{comparison.new} is better than {comparison.old}.",
        "worse": f"{comparison.new} is worse than {comparison.old}.",
        "same": (
            f"No difference that matters: they are within {comparison.tolerance:g} points a deal."
        ),
        "undecided": "Undecided so far.",
    }[comparison.verdict]


def figures(comparison: Comparison) -> list[str]:
    return [
        margin_line(comparison.margin, comparison.margin_low, comparison.margin_high),
        f"Elo     {comparison.elo:+.0f} {_range(comparison.elo_low, comparison.elo_high, 0)}",
        f"Played  {plural(comparison.matches, 'match')} at {plural(comparison.tables, 'table')}",
    ]


def margin_line(margin: float, low: float | None, high: float | None) -> str:
    return f"Margin  {margin:+.2f} points a deal {_range(low, high, 2)}"


def show_comparison(out: Console, comparison: Comparison) -> None:
    out.print(headline(comparison), style="bold")
    for line in figures(comparison):
        out.print(line)
    for name, faults in comparison.faults.items():
        if faults:
            out.print(f"{name} had {plural(faults, 'fault')}.")


def _range(low: float | None, high: float | None, digits: int) -> str:
    if low is None:
        return "(no range yet)" if high is None else f"(95%: below {high:+.{digits}f})"
    if high is None:
        return f"(95%: above {low:+.{digits}f})"
    return f"(95%: {low:+.{digits}f} to {high:+.{digits}f})"


def show_why(out: Console, comparison: Comparison, why: Why) -> None:
    new, old = why.points[comparison.new], why.points[comparison.old]
    rows = [
        (kind, f"{new[kind]:.2f}", f"{old[kind]:.2f}", f"{old[kind] - new[kind]:+.2f}")
        for kind in new
    ]
    out.print()
    out.print(
        grid(("<Points a deal, in", f" {comparison.new}", f" {comparison.old}", "Margin"), rows)
    )
    out.print(
        f"\nWith the same cards, they parted in {why.parted:,} of {plural(why.deals, 'deal')}."
    )
    for heading, partings in (("worst", why.worst), ("best", why.best)):
        if partings:
            out.print(
                f"\nThe {heading} deals for {comparison.new}, where they parted:", style="bold"
            )
        for parting in partings:
            where = place_in_match(parting.deal, parting.move)
            indented(out, f"match {parting.match}, {where}: {parting.position}")
            indented(
                out,
                f"  {comparison.new} chose {parting.new_move}, and took {parting.new_points}; "
                f"{comparison.old} chose {parting.old_move}, and took {parting.old_points}",
            )
    if why.worst or why.best:
        out.print("\nOne deal is mostly luck. Look for a choice that comes back.", style="dim")
