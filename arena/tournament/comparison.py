"""Play two bots against each other on the same deals, until it is clear which is better."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from arena.rating.sequential import Estimate, judge
from arena.records import Entrant, Plan, Record, Settings, Summary, Table
from arena.referee.pool import Referees
from arena.tournament.schedule import plans_for


@dataclass
class Comparison:
    """The evidence so far. A table here is one sequence of deals, played in both orders."""

    new: str
    old: str
    tolerance: float  # points a deal
    margins: list[float] = field(default_factory=list)  # one for each table
    summaries: list[Summary] = field(default_factory=list)

    @property
    def estimate(self) -> Estimate:
        return judge(self.margins, self.tolerance)


def margin(record: Record, new: str, old: str) -> float:
    """How many points a deal `new` took fewer than `old`. A forfeit counts as the worst total."""
    totals = {
        seat.name: max(record.totals) if number in record.forfeits else record.totals[number]
        for number, seat in enumerate(record.seats)
    }
    return (totals[old] - totals[new]) / len(record.deals)


def compare(
    comparison: Comparison,
    entrants: Sequence[Entrant],
    settings: Settings,
    seed: str,
    referees: Referees,
    sandbox: bool,
) -> Iterator[None]:
    """Add to `comparison`, yielding after each table, for `settings.rounds` tables at most.

    `entrants` are the new bot, the old one, and those that fill the table.
    """
    by_name = {entrant.name: entrant for entrant in entrants}
    new, old, *rest = by_name

    def plans() -> Iterator[Plan]:
        for number in range(1, settings.rounds + 1):
            for order, seating in enumerate([(new, old, *rest), (old, new, *rest)]):
                table = Table(number, 1, (2 * number - 2 + order) * len(seating) + 1, seating)
                yield from plans_for(table, seed, settings, by_name, sandbox)

    # Tables count in their own order. The order of finishing favours short, one-sided matches.
    waiting = defaultdict[int, list[Record]](list)
    for outcome in referees.play(plans()):
        waiting[outcome.record.table].append(outcome.record)
        while len(waiting[len(comparison.margins) + 1]) == 2 * len(entrants):
            records = sorted(waiting.pop(len(comparison.margins) + 1), key=lambda one: one.match)
            comparison.margins.append(fmean(margin(record, new, old) for record in records))
            comparison.summaries += [record.summary() for record in records]
            yield
            if comparison.estimate.verdict != "undecided":
                return
