"""Play two bots against each other on the same deals, until it is clear which is better."""

from collections.abc import Collection, Generator, Iterable, Iterator, Mapping
from contextlib import closing
from itertools import islice
from statistics import fmean

from msgspec.structs import replace

from arena.bots.lineup import Lineup
from arena.events.plans import plans_for
from arena.events.trials import Trial
from arena.records import Conditions, Entrant, Fault, Plan, Record, Settings, Table
from arena.results.comparison import Evidence, Reasons


def over_stdio(conditions: Conditions) -> Conditions:
    """The same conditions with the stdio transport, which is quicker and changes no match."""
    return replace(conditions, environment=replace(conditions.environment, transport="stdio"))


def compare_bots(
    lineup: Lineup,
    seed: str,
    tolerance: float,
    max_matches: int,
    trial: Trial,
    explains: bool = False,
    all_are_old: bool = False,
) -> Generator[Evidence, None, None]:
    """Yields the evidence after each table: one sequence of deals, played in both orders.

    The lineup's bots are the new one, the old one, and those that fill the table. If those are
    `all_are_old`, one order will do, and the new one is set beside their mean.
    """
    entrants = {entrant.name: entrant for entrant in lineup.entrants}
    new, old, *rest = entrants
    size = len(entrants)
    rivals = [old, *rest] if all_are_old else [old]
    orders = 1 if all_are_old else 2

    plans = mirrored_plans(entrants, seed, lineup.settings(size), max_matches, orders)
    evidence = Evidence(
        new=new,
        old=old,
        tolerance=tolerance,
        seed=seed,
        names=list(entrants),
        reasons=Reasons(new, old) if explains else None,
    )
    # Tables count in their own order. The order of finishing favours short, one-sided matches.
    with closing(lineup.runner.play_in_order(plans)) as outcomes:
        while evidence.estimate.verdict == "undecided":
            played = list(islice(outcomes, orders * size))
            if not played:
                return
            trial.keep(*played)
            records = [outcome.record for outcome in played]
            if evidence.reasons:
                for one, other in zip(records[:size], records[size:], strict=True):
                    evidence.reasons.add(one, other)
            leads = (lead_of(record, new, rival) for record in records for rival in rivals)
            evidence.margins.append(fmean(leads))
            evidence.summaries += [record.summary() for record in records]
            evidence.first_fault = evidence.first_fault or _first_fault(records, (new, old))
            yield evidence


def mirrored_plans(
    entrants: Mapping[str, Entrant],
    seed: str,
    settings: Settings,
    max_matches: int,
    orders: int = 2,
) -> Iterator[Plan]:
    """Each table is played twice, with the first two bots in each other's places; or just once."""
    new, old, *rest = entrants
    size = len(entrants)
    first_match = 1
    for number in range(1, max_matches // (orders * size) + 1):
        for seating in ((new, old, *rest), (old, new, *rest))[:orders]:
            table = Table(number=number, round=1, first_match=first_match, seating=seating)
            first_match += size
            yield from plans_for(table, seed, settings, entrants)


def _first_fault(records: Iterable[Record], bots: Collection[str]) -> tuple[Record, Fault] | None:
    for record in records:
        for fault in record.faults:
            if record.seats[fault.seat].name in bots:
                return record, fault
    return None


def lead_of(record: Record, new: str, old: str) -> float:
    """How many points a deal `new` took fewer than `old`. A forfeit counts as the worst total."""
    totals = {
        seat.name: max(record.totals) if number in record.forfeits else record.totals[number]
        for number, seat in enumerate(record.seats)
    }
    return (totals[old] - totals[new]) / len(record.deals)
