"""What an event plays next: its stage's next tables, or else a cut and the next stage's."""

from collections.abc import Collection, Iterable
from functools import cache, partial
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from arena.events.formats import format_named
from arena.events.formats.format import Format, Next, SoFar
from arena.events.plans import matches_up_to, number_tables
from arena.records import Cut, Settings, Summary, Table
from arena.results.outline import StageOutline
from arena.results.standings.ranking import Played, in_order, official_order, ranked_first
from swoop.rules import MIN_PLAYERS


class Scheduled(NamedTuple):
    tables: list[Table]  # none ends the event
    planned: int  # matches, in the whole event
    cut: Cut | None  # if they begin a stage


def stage_format(settings: Settings, seed: str, number: int) -> Format:
    stage = settings.stages[number - 1]
    return format_named(stage.format)(settings.in_stage(stage), seed, number)


def outline(settings: Settings, entrants: int) -> list[StageOutline]:
    outlines = []
    for number, stage in enumerate(settings.stages, 1):
        form = stage_format(settings, "", number)
        bots = stage.keep or entrants
        outlines.append(
            StageOutline(
                stage=stage,
                bots=bots,
                round_word=form.round_word,
                rounds=form.rounds(bots),
                tables=form.tables(bots).total(),
                matches=form.matches(bots),
            )
        )
    return outlines


def field_of(event: Played, number: int, disqualified: Collection[str]) -> tuple[str, ...]:
    """Who plays in a stage after the first. Nobody who went out earlier comes back."""
    before = event.cuts()[number - 2].field
    keep = event.settings.stages[number - 1].keep
    order = in_order(official_order(event, disqualified, number - 1))
    eligible = set(before).difference(disqualified)
    contenders = [bot for bot in dict.fromkeys([*order, *before]) if bot in eligible]
    best = ranked_first(contenders, event.settings)[:keep]
    out = [bot for bot in before if bot in disqualified]
    form = stage_format(event.settings, event.seed, number)
    return tuple(form.field([*best, *out], disqualified))


def stage_so_far(
    event: Played, cut: Cut, last: Table | None, disqualified: Collection[str]
) -> SoFar:
    """A stage up to the table `last`, with these bots disqualified."""
    last_table = last.number if last else 0
    last_match = matches_up_to(last, event.settings)

    def tables(after: int) -> Iterable[Table]:
        later = event.tables(max(after, cut.tables))
        return takewhile(lambda table: table.number <= last_table, later)

    def summaries(after: int) -> Iterable[Summary]:
        later = event.summaries(max(after, cut.matches))
        return takewhile(lambda summary: summary.match <= last_match, later)

    return SoFar(
        names=cut.field,
        rounds=last.round - cut.rounds if last else 0,
        tables=tables,
        summaries=summaries,
        disqualified=frozenset(disqualified),
        stopped=frozenset(event.stopped()),
    )


class Scheduler:
    """Ask it only when every scheduled match has been played."""

    def __init__(self, event: Played) -> None:
        self._event = event
        self._format = cache(partial(stage_format, event.settings, event.seed))
        self._outline = outline(event.settings, len(event.cuts()[0].field))

    def next(self) -> Scheduled:
        cut = self._event.cuts()[-1]
        last = self._event.last_table()
        disqualified = tuple(sorted(self._event.uncounted()))
        coming = self._ask(cut, last, disqualified)
        if not coming.rounds and cut.stage < len(self._outline):
            return self.next_stage()
        return self._numbered(coming, cut.stage, last, None, disqualified)

    def next_stage(self) -> Scheduled:
        event = self._event
        last = event.last_table()
        if last is None:
            raise ValueError("a stage cannot follow one that has no tables")
        number = len(event.cuts()) + 1
        disqualified = tuple(sorted(event.uncounted()))
        cut = Cut(
            stage=number,
            field=field_of(event, number, disqualified),
            disqualified=disqualified,
            rounds=last.round,
            tables=last.number,
            matches=matches_up_to(last, event.settings),
        )
        coming = self._ask(cut, last, disqualified) if len(cut.field) >= MIN_PLAYERS else Next()
        return self._numbered(coming, number, last, cut, disqualified)

    def _ask(self, cut: Cut, last: Table | None, disqualified: tuple[str, ...]) -> Next:
        return self._format(cut.stage).next(stage_so_far(self._event, cut, last, disqualified))

    def _numbered(
        self,
        coming: Next,
        stage: int,
        last: Table | None,
        cut: Cut | None,
        disqualified: tuple[str, ...],
    ) -> Scheduled:
        settings = self._event.settings
        tables = list(number_tables(coming.rounds, settings, last, stage))
        if not tables:
            return Scheduled([], matches_up_to(last, settings), None)
        if self._format(stage).by_tables:
            tables = [replace(table, disqualified=disqualified) for table in tables]
        later = coming.later + sum(line.matches for line in self._outline[stage:])
        return Scheduled(tables, matches_up_to(tables[-1], settings) + later, cut)
