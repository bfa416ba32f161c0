"""The standings: each bot's rating beside its counts, and what the reader should know of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from arena.rating.elo import MIN_TABLES, Rating, rate
from arena.rating.pairs import Finish
from arena.records import Summary
from arena.report.terminal import counted
from arena.store.events import Event


class Row(Struct, frozen=True, kw_only=True):
    """Its fields are the keys of `--format json`."""

    rank: int
    bot: str
    elo: float
    elo_low: float | None
    elo_high: float | None
    matches: int
    wins: int
    tables: int
    mean_place: float
    points_per_deal: float | None
    faults: int | None
    clear_of_next: bool


class Standings(Struct, frozen=True):
    title: str
    rows: list[Row]
    notes: list[str]


class Tally:
    """Sums for each bot, gathered while its matches stream past to be rated."""

    def __init__(self) -> None:
        self.sums = defaultdict[str, Counter[str]](Counter)
        self.matches = self.deals = self.stalled = 0

    def count(self, summaries: Iterable[Summary]) -> Iterator[Finish]:
        for summary in summaries:
            self.deals += summary.deals
            self.stalled += summary.stalled
            for seat in summary.seats:
                sums = self.sums[seat.name]
                sums["deals"] += summary.deals
                sums["points"] += seat.total
                sums["faults"] += seat.faults
            names = tuple(seat.name for seat in summary.seats)
            yield Finish(summary.table, names, tuple(seat.place for seat in summary.seats))

    def rows(self, finishes: Iterable[Finish]) -> tuple[list[Row], list[Rating]]:
        ratings = rate(self._count_places(finishes))
        rows: list[Row] = []
        for rank, rating in enumerate(ratings, 1):
            sums = self.sums[rating.bot]
            level = rows and abs(rows[-1].elo - rating.elo) < 1e-6
            rows.append(
                Row(
                    rank=rows[-1].rank if level else rank,
                    bot=rating.bot,
                    elo=rating.elo,
                    elo_low=rating.low,
                    elo_high=rating.high,
                    matches=sums["matches"],
                    wins=sums["wins"],
                    tables=rating.tables,
                    mean_place=sums["places"] / sums["matches"],
                    points_per_deal=sums["points"] / sums["deals"] if sums["deals"] else None,
                    faults=sums["faults"] if sums["deals"] else None,
                    clear_of_next=rating.clear_of_next,
                )
            )
        return rows, ratings

    def _count_places(self, finishes: Iterable[Finish]) -> Iterator[Finish]:
        for finish in finishes:
            self.matches += 1
            for bot, mark in zip(finish.bots, finish.places, strict=True):
                place = 1 + sum(other < mark for other in finish.places)
                sums = self.sums[bot]
                sums["matches"] += 1
                sums["wins"] += place == 1
                sums["places"] += place
            yield finish


def event_standings(event: Event) -> Standings:
    tally = Tally()
    rows, ratings = tally.rows(tally.count(event.summaries()))
    progress = counted(event.planned, "match")
    if tally.matches < event.planned:
        progress = f"{tally.matches:,} of {progress} played"
    bots = counted(len(event.entrants()), "bot")
    title = f"{event.name}: {event.settings.format}, {bots}, {progress}"
    notes = list(cautions(ratings))
    notes += [f"Protection: {protection}." for protection in event.protections()]
    return Standings(title, rows, notes)


def cautions(ratings: Sequence[Rating]) -> Iterator[str]:
    """What the data cannot say, in words."""
    if few := [rating.bot for rating in ratings if rating.tables < MIN_TABLES]:
        who = "every bot" if len(few) == len(ratings) else some(few)
        yield f"Too few tables for an interval (under {MIN_TABLES}): {who}."
    if best := [r.bot for r in ratings if r.high is None and r.low is not None]:
        yield f"Won all or nearly all, so there is no upper bound: {some(best)}."
    if worst := [r.bot for r in ratings if r.low is None and r.high is not None]:
        yield f"Lost all or nearly all, so there is no lower bound: {some(worst)}."
    groups = defaultdict[int, list[str]](list)
    for rating in ratings:
        groups[rating.group].append(rating.bot)
    if len(groups) > 1:
        listed = "; ".join(some(bots, 3) for bots in list(groups.values())[:4])
        yield (
            f"The field falls into {len(groups)} groups that never met, and ratings can be "
            f"compared only within one: {listed}{'; ...' if len(groups) > 4 else '.'}"
        )


def some(names: Sequence[str], most: int = 6) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
