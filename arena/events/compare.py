"""Play two bots against each other on the same deals, until it is clear which is better."""

from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice
from statistics import fmean

from msgspec.structs import replace

from arena.bots.lineup import Lineup
from arena.events.plans import plans_for
from arena.events.trials import Trial
from arena.records import Conditions, Plan, Record, Table
from arena.results.comparison import Evidence, Reasons


def over_stdio(conditions: Conditions) -> Conditions:
    """It is quicker, and plays the same matches."""
    return replace(conditions, environment=replace(conditions.environment, transport="stdio"))


def compare_bots(
    lineup: Lineup, seed: str, tolerance: float, max_matches: int, trial: Trial, explains: bool
) -> Generator[Evidence, None, None]:
    """Yields the evidence after each table: one sequence of deals, played in both orders.

    The bots of `home` are the new one, the old one, and those that fill the table.
    """
    entrants = {entrant.name: entrant for entrant in lineup.entrants}
    (new, old, *rest), size = entrants, len(entrants)
    lineup.require_starting(size)

    def plans() -> Iterator[Plan]:
        for number in range(1, max_matches // (2 * size) + 1):
            for order, seating in enumerate([(new, old, *rest), (old, new, *rest)]):
                table = Table(number, 1, (2 * number - 2 + order) * size + 1, seating)
                yield from plans_for(table, seed, lineup.settings(size), entrants)

    evidence = Evidence(
        new, old, tolerance, seed, list(entrants), Reasons(new, old) if explains else None
    )
    # Tables count in their own order. The order of finishing favours short, one-sided matches.
    with closing(lineup.runner.play_in_order(plans())) as outcomes:
        while evidence.estimate.verdict == "undecided":
            played = list(islice(outcomes, 2 * size))
            if not (records := [outcome.record for outcome in played]):
                return
            trial.keep(*played)
            for pair in zip(records[:size], records[size:], strict=True):
                if evidence.reasons:
                    evidence.reasons.add(*pair)
            evidence.margins.append(fmean(_margin(record, new, old) for record in records))
            evidence.summaries += [record.summary() for record in records]
            faults = (
                (r, f) for r in records for f in r.faults if r.seats[f.seat].name in (new, old)
            )
            evidence.first_fault = evidence.first_fault or next(faults, None)
            yield evidence


def _margin(record: Record, new: str, old: str) -> float:
    """How many points a deal `new` took fewer than `old`. A forfeit counts as the worst total."""
    totals = {
        seat.name: max(record.totals) if number in record.forfeits else record.totals[number]
        for number, seat in enumerate(record.seats)
    }
    return (totals[old] - totals[new]) / len(record.deals)
