"""The result of comparing two bots."""

import math
from collections.abc import Sequence

from msgspec import Struct
from rich.console import Console

from arena.rating.elo import MEAN, rate
from arena.rating.sequential import Estimate, Verdict
from arena.records import Summary
from arena.report.terminal import counted


class Finding(Struct, frozen=True, kw_only=True):
    """Its fields are the keys of `--format json`. A positive figure favours the new bot."""

    verdict: Verdict
    new: str
    old: str
    matches: int
    tables: int
    margin: float
    margin_low: float | None
    margin_high: float | None
    tolerance: float
    elo: float
    elo_low: float | None
    elo_high: float | None
    faults: dict[str, int]
    seed: str


def finding(
    new: str,
    old: str,
    estimate: Estimate,
    tolerance: float,
    summaries: Sequence[Summary],
    seed: str,
) -> Finding:
    ratings = rate((summary.finish() for summary in summaries), anchor=old)
    ours, theirs = (next(one for one in ratings if one.bot == name) for name in (new, old))
    seats = [seat for summary in summaries for seat in summary.seats]
    return Finding(
        verdict=estimate.verdict,
        new=new,
        old=old,
        matches=len(summaries),
        tables=theirs.tables,
        margin=estimate.mean,
        margin_low=estimate.low if math.isfinite(estimate.low) else None,
        margin_high=estimate.high if math.isfinite(estimate.high) else None,
        tolerance=tolerance,
        elo=ours.elo - MEAN,
        elo_low=None if ours.low is None or theirs.extreme > 0 else ours.low - MEAN,
        elo_high=None if ours.high is None or theirs.extreme < 0 else ours.high - MEAN,
        faults={name: sum(s.faults for s in seats if s.name == name) for name in (new, old)},
        seed=seed,
    )


def headline(found: Finding) -> str:
    return {
        "better": f"{found.new} is better than {found.old}.",
        "worse": f"{found.new} is worse than {found.old}.",
        "same": f"No difference that matters: they are within {found.tolerance:g} points a deal.",
        "undecided": "Undecided so far.",
    }[found.verdict]


def figures(found: Finding) -> list[str]:
    margins = _range(found.margin_low, found.margin_high, 2)
    return [
        f"Margin  {found.margin:+.2f} points a deal {margins}",
        f"Elo     {found.elo:+.0f} {_range(found.elo_low, found.elo_high, 0)}",
        f"Played  {counted(found.matches, 'match')} at {counted(found.tables, 'table')}",
    ]


def show_finding(out: Console, found: Finding) -> None:
    out.print(headline(found), style="bold")
    for line in figures(found):
        out.print(line)
    for name, faults in found.faults.items():
        if faults:
            out.print(f"{name} had {counted(faults, 'fault')}; `arena check` explains them.")
    if found.verdict == "undecided":
        out.print("The cap was reached. Raise --max-matches, or --tolerance.")


def _range(low: float | None, high: float | None, digits: int) -> str:
    if low is None:
        return "(no range yet)" if high is None else f"(95%: below {high:+.{digits}f})"
    if high is None:
        return f"(95%: above {low:+.{digits}f})"
    return f"(95%: {low:+.{digits}f} to {high:+.{digits}f})"
