"""All that an event's web site is made from. It holds no secret, code, log or text of a fault."""

import heapq
from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from msgspec.structs import replace

from arena.records import Protection, Record, Settings, Summary
from arena.results.event_standings import event_standings
from arena.results.outline import StageOutline
from arena.results.profiles import Profiles
from arena.results.ranking import Ranking
from arena.results.stage_reports import StageReport, stage_reports
from arena.results.standings import Standings
from arena.scheduling.points import Scoreboard
from arena.store.events import StoredEvent
from swoop.dealer import derive, table_secret

MOST_REPLAYS = 200
_MOST_ROUNDS = 40  # to show, or the page would grow with the matches
SELECTION = "each bot's best match, then its worst, then the tables of the highest-ranked bots"
EVERY_MATCH = range(1 << 62)
RoundRanks = dict[str, tuple[int, float]]  # each bot's rank by Swiss points, and those points


@dataclass(frozen=True)
class Publication:
    name: str
    started: str
    played: int
    settings: Settings
    stages: list[StageReport]
    disqualified: set[str]
    protections: list[Protection]
    standings: Standings
    profiles: Profiles
    rounds: dict[int, RoundRanks] | None  # only where the format has points
    hashes: dict[str, str]  # by the name shown, for every entrant
    aliases: Mapping[str, str]  # by the real name; empty unless it is anonymous
    replays: Iterator[Record]  # under the names shown, the most wanted first
    replays_chosen: bool  # by the organiser, and not by `SELECTION`


def publication(
    event: StoredEvent,
    stages: Sequence[StageOutline],
    has_points: bool,
    anonymous: bool,
    replays: Sequence[range] | None,
) -> Publication:
    """The event may still be playing, so every figure comes from one pass over its matches."""
    aliases = make_aliases(event) if anonymous else {}
    numbers = None if replays is None else _played_among(event, replays)
    profiles, rounds = Profiles(), _Rounds(every=-(-event.settings.rounds // _MOST_ROUNDS))

    def gather(summary: Summary) -> None:
        profiles.add(summary)
        if has_points:
            rounds.add(summary)

    ranking = Ranking(event, aliases=aliases)
    standings = event_standings(event, has_points, aliases=aliases, also=gather, ranking=ranking)
    ranked = [row.bot for row in standings.rows]
    if numbers is None:
        summaries = (summary.renamed(aliases) for summary in event.rated_summaries())
        numbers = _selection(ranked, profiles, summaries)
    return Publication(
        name=event.name,
        started=event.created[:10],
        played=event.played(),
        settings=event.settings.renamed(aliases),
        stages=stage_reports(stages, ranking, standings),
        disqualified={aliases.get(name, name) for name in event.disqualified()},
        protections=event.protections(),
        standings=standings,
        profiles=profiles,
        rounds=rounds.ranks(ranked) if has_points else None,
        hashes={aliases.get(one.name, one.name): one.program.hash for one in event.entrants()},
        aliases=aliases,
        replays=(_public(event.record(number), aliases) for number in numbers),
        replays_chosen=replays is not None,
    )


def make_aliases(event: StoredEvent) -> dict[str, str]:
    """In an order that only the event's secret gives, so a site made again keeps them."""
    secret = table_secret(event.seed, 0)
    names = sorted((one.name for one in event.entrants()), key=lambda n: derive(secret, f"as/{n}"))
    return {name: f"Bot {n:0{len(str(len(names)))}}" for n, name in enumerate(names, 1)}


def _played_among(event: StoredEvent, spans: Sequence[range]) -> list[int]:
    for span in spans:
        if span != EVERY_MATCH:
            event.summary(span.start)  # which refuses a match that is not there
    return [number for number in event.numbers() if any(number in span for span in spans)]


def _selection(
    ranked: Sequence[str], profiles: Profiles, summaries: Iterable[Summary]
) -> list[int]:
    rank = {name: place for place, name in enumerate(ranked)}
    top = heapq.nsmallest(
        MOST_REPLAYS, summaries, lambda one: fmean([rank.get(s.name, len(rank)) for s in one.seats])
    )
    notable = [profiles.notable(name)[end] for end in (0, -1) for name in ranked]
    wanted = [*notable[: MOST_REPLAYS * 4 // 5], *(summary.match for summary in top)]
    return list(dict.fromkeys(wanted))[:MOST_REPLAYS]


def _public(record: Record, aliases: Mapping[str, str]) -> Record:
    seats = tuple(replace(seat, name=aliases.get(seat.name, seat.name)) for seat in record.seats)
    return replace(record.without_fault_text(), seats=seats)


class _Rounds:
    """Every bot's points at the end of one round in `every`, and of the last."""

    def __init__(self, every: int) -> None:
        self._board, self._round, self._every = Scoreboard(), 0, every
        self._points: dict[int, dict[str, float]] = {}

    def add(self, summary: Summary) -> None:
        if summary.round != self._round:
            if self._round % self._every == 0:
                self._end_round()
            self._round = summary.round
        self._board.add(summary.finish())

    def ranks(self, bots: Sequence[str]) -> dict[int, RoundRanks]:
        """Equal points share a rank."""
        self._end_round()
        ranks = {}
        for number, known in self._points.items():
            points = {bot: known.get(bot, 0.0) for bot in bots}
            rising = sorted(points.values())
            ranks[number] = {b: (1 + len(bots) - bisect(rising, p), p) for b, p in points.items()}
        return ranks

    def _end_round(self) -> None:
        if self._round:
            self._points[self._round] = self._board.points()
