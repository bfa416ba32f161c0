"""What an event plays next: its stage's next tables, or else a cut and the next stage's."""

from collections.abc import Collection
from functools import cache, partial
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from arena.events.formats import format_named
from arena.events.formats.format import Format, Next, SoFar
from arena.events.plans import matches_up_to, number_tables
from arena.records import Cut, Settings, Table
from arena.results.outline import StageOutline
from arena.results.standings.ranking import Played, in_order, official_order
from swoop.rules import MIN_PLAYERS


class Scheduled(NamedTuple):
    tables: list[Table]  # none ends the event
    planned: int  # matches, in the whole event
    cut: Cut | None  # if they begin a stage


def stage_format(settings: Settings, seed: str, number: int) -> Format:
    stage = settings.all_stages[number - 1]
    return format_named(stage.format)(settings.in_stage(stage), seed, number)


def outline(settings: Settings, entrants: int) -> list[StageOutline]:
    lines = []
    for number, stage in enumerate(settings.all_stages, 1):
        form, bots = stage_format(settings, "", number), stage.keep or entrants
        length = form.rounds(bots), form.tables(bots).total(), form.matches(bots)
        lines.append(StageOutline(stage, bots, form.round_word, *length))
    return lines


def field_of(event: Played, number: int, disqualified: Collection[str]) -> tuple[str, ...]:
    """Who plays in a stage after the first. Nobody who went out earlier comes back."""
    before, keep = event.cuts()[number - 2].field, event.settings.all_stages[number - 1].keep
    order = in_order(official_order(event, disqualified, number - 1))
    eligible = set(before).difference(disqualified)
    best = [bot for bot in dict.fromkeys([*order, *before]) if bot in eligible][:keep]
    out = [bot for bot in before if bot in disqualified]
    form = stage_format(event.settings, event.seed, number)
    return tuple(form.field([*best, *out], disqualified))


def stage_so_far(event: Played, cut: Cut, last: Table | None, out: Collection[str]) -> SoFar:
    """A stage up to the table `last`, with these bots disqualified."""
    tables, matches = last.number if last else 0, matches_up_to(last, event.settings)
    return SoFar(
        cut.field,
        last.round - cut.rounds if last else 0,
        lambda after: takewhile(lambda t: t.number <= tables, event.tables(max(after, cut.tables))),
        lambda after: takewhile(
            lambda summary: summary.match <= matches, event.summaries(max(after, cut.matches))
        ),
        frozenset(out),
        frozenset(event.stopped()),
    )


class Scheduler:
    """Ask it only when every scheduled match has been played."""

    def __init__(self, event: Played) -> None:
        self._event = event
        self._format = cache(partial(stage_format, event.settings, event.seed))
        self._outline = outline(event.settings, len(event.cuts()[0].field))

    def next(self) -> Scheduled:
        cut, last = self._event.cuts()[-1], self._event.last_table()
        out = tuple(sorted(self._event.disqualified()))
        coming = self._ask(cut, last, out)
        if not coming.rounds and cut.stage < len(self._outline):
            return self.next_stage()
        return self._numbered(coming, cut.stage, last, None, out)

    def next_stage(self) -> Scheduled:
        event, last = self._event, self._event.last_table()
        assert last
        number, out = len(event.cuts()) + 1, tuple(sorted(event.disqualified()))
        played = last.round, last.number, matches_up_to(last, event.settings)
        cut = Cut(number, field_of(event, number, out), out, *played)
        coming = self._ask(cut, last, out) if len(cut.field) >= MIN_PLAYERS else Next()
        return self._numbered(coming, number, last, cut, out)

    def _ask(self, cut: Cut, last: Table | None, out: tuple[str, ...]) -> Next:
        return self._format(cut.stage).next(stage_so_far(self._event, cut, last, out))

    def _numbered(
        self, coming: Next, stage: int, last: Table | None, cut: Cut | None, out: tuple[str, ...]
    ) -> Scheduled:
        settings = self._event.settings
        if not (tables := list(number_tables(coming.rounds, settings, last, stage))):
            return Scheduled([], matches_up_to(last, settings), None)
        if self._format(stage).by_tables:
            tables = [replace(table, disqualified=out) for table in tables]
        later = coming.later + sum(line.matches for line in self._outline[stage:])
        return Scheduled(tables, matches_up_to(tables[-1], settings) + later, cut)
