"""All that an event's web site is made from. It holds no secret, code, log or text of a fault."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from arena.records import CostlyMove, Protection, Record, Settings, Summary
from arena.results.outline import StageOutline
from arena.results.profiles import Profiles
from arena.results.standings.of_event import event_standings
from arena.results.standings.ranking import Ranking
from arena.results.standings.rows import Standings
from arena.scheduling.points import SwissPoints
from arena.store.costly_moves import costly_moves_of
from arena.store.events import StoredEvent

MOST_REPLAYS = 200
_MOST_ROUNDS = 40  # to show, or the page would grow with the matches
_MOST_FAULTY = 50  # matches to list for each bot
SELECTION = "each bot's first with a fault, its best and its worst, and then the top bots' tables"
EVERY_MATCH = range(1 << 62)


class BracketSeat(NamedTuple):
    bot: str
    seed: int
    share: float | None  # of its rivals that it beat there; None before it has any result
    went_on: bool


class StageReport(NamedTuple):
    """How a stage went: who played in it, who went on, and any bracket."""

    outline: StageOutline
    field: list[str]  # in the official order; empty until it begins
    went_on: set[str]
    bracket: list[list[list[BracketSeat]]]  # by round, and then by table


class RoundTable(NamedTuple):
    number: int
    matches: list[int]
    points: dict[str, float]  # that each bot got there


class Round(NamedTuple):
    tables: list[RoundTable]
    points: dict[str, float]  # so far


@dataclass(frozen=True)
class Publication:
    id: int
    name: str
    started: str
    played: int
    settings: Settings
    stages: list[StageReport]
    disqualified: set[str]
    protections: list[Protection]
    standings: Standings
    profiles: Profiles
    rounds: dict[int, Round] | None  # only where the format has points
    faulty: dict[str, list[Summary]]  # each bot's first matches with a fault of its own
    hashes: dict[str, str]  # by the name shown, for every entrant
    aliases: Mapping[str, str]  # by the real name; empty unless it is anonymous
    replays: Iterator[Record]  # under the names shown, the most wanted first
    costly: Callable[[int], list[CostlyMove]]  # of a match, if it has been reviewed
    replays_chosen: bool  # by the organiser, and not by `SELECTION`


def publication(
    event: StoredEvent,
    stages: Sequence[StageOutline],
    has_points: bool,
    aliases: Mapping[str, str],
    replays: Sequence[range] | None,
) -> Publication:
    """The event may still be playing, so every figure comes from one pass over its matches."""
    faulty = defaultdict[str, list[Summary]](list)
    numbers = None if replays is None else _played_among(event, replays)
    profiles = Profiles()
    rounds = _Rounds(every=math.ceil(event.settings.rounds / _MOST_ROUNDS))

    def gather(summary: Summary) -> None:
        profiles.add(summary)
        for seat in summary.seats:
            if seat.faults and len(faulty[seat.name]) < _MOST_FAULTY:
                faulty[seat.name].append(summary)
        if has_points:
            rounds.add(summary)

    ranking = Ranking(event, aliases=aliases)
    standings = event_standings(event, has_points, aliases=aliases, also=gather, ranking=ranking)
    ranked = [row.bot for row in standings.rows]
    if numbers is None:
        summaries = (summary.renamed(aliases) for summary in event.rated_summaries())
        numbers = _selection(ranked, profiles, faulty, summaries)
    return Publication(
        id=event.id,
        name=event.name,
        started=event.created[:10],
        played=event.played(),
        settings=event.settings.renamed(aliases),
        stages=_stage_reports(stages, ranking, standings),
        disqualified={aliases.get(name, name) for name in event.disqualified()},
        protections=event.protections(),
        standings=standings,
        profiles=profiles,
        rounds=rounds.finish() if has_points else None,
        faulty=dict(faulty),
        hashes={
            aliases.get(entrant.name, entrant.name): entrant.program.hash
            for entrant in event.entrants()
        },
        aliases=aliases,
        replays=(_public(event.record(number), aliases) for number in numbers),
        costly=partial(costly_moves_of, event),
        replays_chosen=replays is not None,
    )


def _played_among(event: StoredEvent, spans: Sequence[range]) -> list[int]:
    for span in spans:
        if span != EVERY_MATCH:
            event.summary(span.start)  # which refuses a match that is not there
    return [number for number in event.numbers() if any(number in span for span in spans)]


def _selection(
    ranked: Sequence[str],
    profiles: Profiles,
    faulty: Mapping[str, list[Summary]],
    summaries: Iterable[Summary],
) -> list[int]:
    """The matches that get a replay, as `SELECTION` describes them."""
    rank = {name: place for place, name in enumerate(ranked)}

    def mean_rank(summary: Summary) -> float:
        return fmean([rank.get(seat.name, len(rank)) for seat in summary.seats])

    top = heapq.nsmallest(MOST_REPLAYS, summaries, key=mean_rank)
    notable = [faulty[name][0].match for name in ranked if name in faulty]
    notable += [profiles.notable(name)[0] for name in ranked]  # each bot's best
    notable += [profiles.notable(name)[-1] for name in ranked]  # and its worst
    notable += [summary.match for name in ranked for summary in faulty.get(name, [])[1:5]]
    wanted = [*notable[: MOST_REPLAYS * 4 // 5], *(summary.match for summary in top)]
    return list(dict.fromkeys(wanted))[:MOST_REPLAYS]


def _public(record: Record, aliases: Mapping[str, str]) -> Record:
    seats = tuple(replace(seat, name=aliases.get(seat.name, seat.name)) for seat in record.seats)
    return replace(record.without_fault_text(), seats=seats)


class _Rounds:
    """The tables and the points of one round in `every`, and of the last."""

    def __init__(self, every: int) -> None:
        self._every = every
        self._points = SwissPoints()
        self._rounds: dict[int, Round] = {}
        self._open: list[Summary] = []  # the matches of the round that is being read

    def add(self, summary: Summary) -> None:
        if self._open and summary.round != self._open[0].round:
            if self._open[0].round % self._every == 0:
                self.finish()
            self._open.clear()
        self._open.append(summary)
        self._points.add(summary.finish())

    def finish(self) -> dict[int, Round]:
        tables = []
        for number, group in groupby(self._open, lambda summary: summary.table):
            matches = list(group)
            points = SwissPoints(match.finish() for match in matches).points()
            tables.append(RoundTable(number, [match.match for match in matches], points))
        if tables:
            self._rounds[self._open[0].round] = Round(tables, self._points.points())
        return self._rounds


def _stage_reports(
    stages: Sequence[StageOutline], ranking: Ranking, standings: Standings
) -> list[StageReport]:
    places = {row.bot: place for place, row in enumerate(standings.rows)}
    winners = {row.bot for row in standings.rows if row.rank == 1 and standings.finished}
    fields = [cut.field for cut in ranking.cuts] + [()] * len(stages)
    reports = []
    for number, outline in enumerate(stages, 1):
        field = fields[number - 1]
        went_on = set(fields[number]) or winners
        rounds = ranking.brackets.get(number, {})
        bracket = []
        for round_number, tables in rounds.items():
            next_tables = rounds.get(round_number + 1)
            through = went_on if next_tables is None else set[str]().union(*next_tables)
            bracket.append(
                [_bracket_table(ranking, round_number, field, bots, through) for bots in tables]
            )
        ordered = sorted(field, key=lambda bot: places.get(bot, len(places)))
        reports.append(StageReport(outline, ordered, went_on, bracket))
    return reports


def _bracket_table(
    ranking: Ranking, number: int, seeded: Sequence[str], bots: frozenset[str], through: set[str]
) -> list[BracketSeat]:
    seats = []
    for bot in ranking.results.order(number, [bot for bot in seeded if bot in bots]):
        result = ranking.results.of(number, bot)
        share = float(result.share) if result.matches else None
        seats.append(BracketSeat(bot, seeded.index(bot) + 1, share, bot in through))
    return seats
