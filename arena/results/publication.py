"""All that an event's web site is made from. It holds no secret, code, log or text of a fault."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from arena.records import Protection, Record, Settings, Summary
from arena.results.outline import StageOutline
from arena.results.profiles import Profiles
from arena.results.stage_reports import StageReport, stage_reports
from arena.results.standings.of_event import event_standings
from arena.results.standings.ranking import Ranking
from arena.results.standings.rows import Standings
from arena.scheduling.points import SwissPoints
from arena.store.events import StoredEvent

MOST_REPLAYS = 200
_MOST_ROUNDS = 40  # to show, or the page would grow with the matches
_MOST_FAULTY = 50  # matches to list for each bot
SELECTION = "each bot's first with a fault, its best and its worst, and then the top bots' tables"
EVERY_MATCH = range(1 << 62)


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
    profiles, rounds = Profiles(), _Rounds(every=-(-event.settings.rounds // _MOST_ROUNDS))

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
        stages=stage_reports(stages, ranking, standings),
        disqualified={aliases.get(name, name) for name in event.disqualified()},
        protections=event.protections(),
        standings=standings,
        profiles=profiles,
        rounds=rounds.finish() if has_points else None,
        faulty=dict(faulty),
        hashes={aliases.get(one.name, one.name): one.program.hash for one in event.entrants()},
        aliases=aliases,
        replays=(_public(event.record(number), aliases) for number in numbers),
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
    rank = {name: place for place, name in enumerate(ranked)}
    top = heapq.nsmallest(
        MOST_REPLAYS, summaries, lambda one: fmean([rank.get(s.name, len(rank)) for s in one.seats])
    )
    notable = [faulty[name][0].match for name in ranked if name in faulty]
    notable += [profiles.notable(name)[end] for end in (0, -1) for name in ranked]
    notable += [one.match for name in ranked for one in faulty.get(name, [])[1:5]]
    wanted = [*notable[: MOST_REPLAYS * 4 // 5], *(summary.match for summary in top)]
    return list(dict.fromkeys(wanted))[:MOST_REPLAYS]


def _public(record: Record, aliases: Mapping[str, str]) -> Record:
    seats = tuple(replace(seat, name=aliases.get(seat.name, seat.name)) for seat in record.seats)
    return replace(record.without_fault_text(), seats=seats)


class _Rounds:
    """The tables and the points of one round in `every`, and of the last."""

    def __init__(self, every: int) -> None:
        self._board, self._every = SwissPoints(), every
        self._rounds, self._open = dict[int, Round](), list[Summary]()

    def add(self, summary: Summary) -> None:
        if self._open and summary.round != self._open[0].round:
            if self._open[0].round % self._every == 0:
                self.finish()
            self._open.clear()
        self._open.append(summary)
        self._board.add(summary.finish())

    def finish(self) -> dict[int, Round]:
        tables = []
        for number, group in groupby(self._open, lambda summary: summary.table):
            matches = list(group)
            points = SwissPoints(one.finish() for one in matches).points()
            tables.append(RoundTable(number, [one.match for one in matches], points))
        if tables:
            self._rounds[self._open[0].round] = Round(tables, self._board.points())
        return self._rounds
