"""All that an event's web site is made from. It holds no secret, code, log or text of a fault."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, pairwise
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from arena.records import CostlyMove, Protection, Record, Settings, Summary
from arena.results.exports import Download, download_of
from arena.results.outline import StageOutline
from arena.results.profiles import Profiles
from arena.results.show.plan import MINUTES
from arena.results.show.story import Story, stage_story
from arena.results.standings.of_event import event_standings
from arena.results.standings.ranking import Ranking
from arena.results.standings.rows import Standings
from arena.scheduling.points import SwissPoints
from arena.store.costly_moves import costly_moves_of
from arena.store.match_log import MatchLog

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
    tie_break: str | None  # in words, if it is level with the next at its table


class StageReport(NamedTuple):
    """How a stage went: its own table, or its bracket. It has neither until it begins."""

    outline: StageOutline
    standings: Standings | None  # of those who played in it, as they were when it ended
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
    download: Download | None  # its export with these names, once it has ended
    replays: Iterator[Record]  # the most wanted first
    costly: Callable[[int], list[CostlyMove]]  # of a match, if it has been reviewed
    replays_chosen: bool  # by the organiser, and not by `SELECTION`
    story: Story | None  # for the show; a ladder has none


def publication(
    event: MatchLog,
    stages: Sequence[StageOutline],
    has_points: bool,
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

    ranking = Ranking(event)
    standings = event_standings(event, has_points, also=gather, ranking=ranking)
    ranked = [row.bot for row in standings.rows]
    if numbers is None:
        numbers = _selection(ranked, profiles, faulty, event.rated_summaries())
    return Publication(
        id=event.id,
        name=event.name,
        started=event.created[:10],
        played=event.played(),
        settings=event.settings,
        stages=_stage_reports(event, stages, ranking, standings),
        disqualified=set(event.disqualified()),
        protections=event.protections(),
        standings=standings,
        profiles=profiles,
        rounds=rounds.finish() if has_points else None,
        faulty=dict(faulty),
        hashes={entrant.name: entrant.program.identity for entrant in event.entrants()},
        aliases=event.aliases,
        download=download_of(event) if standings.finished else None,
        replays=(event.record(number).without_fault_text() for number in numbers),
        costly=partial(costly_moves_of, event),
        replays_chosen=replays is not None,
        story=stage_story(event, stages, None, MINUTES) if stages else None,
    )


def _played_among(event: MatchLog, spans: Sequence[range]) -> list[int]:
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
    event: MatchLog, stages: Sequence[StageOutline], ranking: Ranking, standings: Standings
) -> list[StageReport]:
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
        table = None
        if field and not bracket and len(stages) > 1:
            has_cut = number < len(ranking.cuts)
            table = _own_rows(
                event_standings(event, stage=number) if has_cut else standings, number
            )
        reports.append(StageReport(outline, table, bracket))
    return reports


def _own_rows(standings: Standings, stage: int) -> Standings:
    rows = [replace(row, reached=None) for row in standings.rows if row.stage == stage]
    return replace(standings, rows=rows)


def _bracket_table(
    ranking: Ranking, number: int, seeded: Sequence[str], bots: frozenset[str], through: set[str]
) -> list[BracketSeat]:
    seats = []
    ordered = ranking.results.order(number, [bot for bot in seeded if bot in bots])
    ties = ranking.ties_at_tables(number, ordered, seeded)
    told = {bot: ties[bot].told(bot, below) for bot, below in pairwise(ordered) if bot in ties}
    for bot in ordered:
        result = ranking.results.of(number, bot)
        share = float(result.share) if result.matches else None
        seats.append(BracketSeat(bot, seeded.index(bot) + 1, share, bot in through, told.get(bot)))
    return seats
