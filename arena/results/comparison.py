"""The result of comparing two bots."""

import math
from dataclasses import dataclass, field

from msgspec import Struct

from arena.errors import printable
from arena.rating.ratings import MEAN
from arena.rating.sequential import Estimate, Verdict, judge
from arena.records import Fault, Record, Summary
from arena.results.reasons import Reasons, Why


class Comparison(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Its fields are the keys of its JSON. A positive figure favours the new bot."""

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
    why: Why | None = None


@dataclass
class Evidence:
    """What has been played so far."""

    new: str
    old: str
    tolerance: float  # points a deal
    seed: str
    names: list[str]  # of every seat, in the order of the words that gave them
    reasons: Reasons | None
    margins: list[float] = field(default_factory=list)  # one for each table
    summaries: list[Summary] = field(default_factory=list)
    first_fault: tuple[Record, Fault] | None = None  # of either bot

    @property
    def estimate(self) -> Estimate:
        return judge(self.margins, self.tolerance)

    def result(self) -> Comparison:
        from arena.rating.elo import rate  # numpy and scipy are slow to import

        estimate, names = self.estimate, (self.new, self.old)
        ratings = rate((summary.finish() for summary in self.summaries), anchor=self.old)
        ours, theirs = (next(one for one in ratings if one.bot == name) for name in names)
        seats = [seat for summary in self.summaries for seat in summary.seats]
        return Comparison(
            verdict=estimate.verdict,
            new=self.new,
            old=self.old,
            matches=len(self.summaries),
            tables=theirs.tables,
            margin=estimate.mean,
            margin_low=estimate.low if math.isfinite(estimate.low) else None,
            margin_high=estimate.high if math.isfinite(estimate.high) else None,
            tolerance=self.tolerance,
            elo=ours.elo - MEAN,
            elo_low=None if ours.low is None or theirs.extreme > 0 else ours.low - MEAN,
            elo_high=None if ours.high is None or theirs.extreme < 0 else ours.high - MEAN,
            faults={name: sum(s.faults for s in seats if s.name == name) for name in names},
            seed=printable(self.seed),
            why=self.reasons.result() if self.reasons else None,
        )
