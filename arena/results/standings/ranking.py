"""An event's official order, for its standings and its cuts alike. It does no I/O.

A bot that got further ranks higher. Those that got equally far are in the order of that stage.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple, Protocol

from arena.rating.ratings import Fit, is_level, ranks_with_ties
from arena.records import Cut, Settings, Summary, Table, rated
from arena.results.standings.tally import Tally
from arena.results.standings.tie_breaks import TieBreak, by_points_a_deal, by_points_at_table
from arena.scheduling.knockout import TableResults
from swoop.dealer import derive, table_secret


class Played(Protocol):
    """An event so far: a stored one, or a simulation's."""

    seed: str

    @property
    def settings(self) -> Settings: ...
    def cuts(self) -> list[Cut]: ...
    def tables(self, after: int = 0) -> Iterator[Table]: ...
    def last_table(self) -> Table | None: ...
    def summaries(self, after: int = 0) -> Iterator[Summary]: ...
    def uncounted(self) -> Collection[str]: ...
    def stopped(self) -> Collection[str]: ...


class Group(NamedTuple):
    """The bots that got equally far, the best first."""

    stage: int
    reached: str
    bots: list[str]
    ties: dict[str, TieBreak]  # for each that is level with the next: why it comes first
    scores: dict[str, float]  # what orders them, unless that is their Elo over the whole event
    fit: Fit | None  # None if their tables' own results order them


class Ranking:
    """Takes the matches that count, one at a time."""

    def __init__(self, event: Played, stages: int | None = None) -> None:
        """With `stages`, as it was when so many had been played."""
        self.cuts = event.cuts()[:stages]
        self.stages = event.settings.stages[: len(self.cuts)]
        self.tally = Tally()
        self.results = TableResults()
        # By stage, for those that are not ordered by the whole event's Elo.
        self._stage_tallies = {
            number: Tally() for number, stage in enumerate(self.stages, 1) if stage.rated_from
        }
        self._secret = table_secret(event.seed, 0)
        # By stage, and then by round: each table's bots. Only where tables decide.
        self.brackets = defaultdict[int, dict[int, list[frozenset[str]]]](dict)
        for stage, cut in zip(self.stages, self.cuts, strict=True):
            if stage.by_tables:
                self._read_bracket(event, cut)

    def _read_bracket(self, event: Played, cut: Cut) -> None:
        for table in event.tables(cut.tables):
            if table.stage != cut.stage:
                break
            tables = self.brackets[cut.stage].setdefault(table.round, [])
            bots = frozenset(table.seating)
            if bots not in tables:
                tables.append(bots)

    def is_narrowed(self, played: int) -> bool:
        """Whether a cut or a knockout has left some bots behind, after so many matches."""
        everyone = len(self.cuts[0].field)
        has_cut = any(len(cut.field) < everyone and cut.matches < played for cut in self.cuts)
        return has_cut or any(len(rounds) > 1 for rounds in self.brackets.values())

    def add(self, summary: Summary) -> None:
        self.tally.add_summary(summary)
        if summary.stage in self.brackets:
            self.results.add(summary)
        for number, tally in self._stage_tallies.items():
            first = self.stages[number - 1].rated_from or 1
            if first <= summary.stage <= number:
                tally.add_summary(summary)

    def groups(self, overall: Fit) -> Iterator[Group]:
        """The furthest first. `overall` is the fit of `tally`; a bot not in it is left out."""
        left = {rating.bot for rating in overall.ratings}
        for cut in reversed(self.cuts):
            if cut.stage in self.brackets:
                groups = list(self._by_tables(cut, left))
            else:
                groups = [self._by_elo(cut, left.intersection(cut.field), overall)]
            yield from (group for group in groups if group.bots)
            left = left.difference(cut.field)

    def _by_tables(self, cut: Cut, left: set[str]) -> Iterator[Group]:
        for number, tables in reversed(self.brackets[cut.stage].items()):
            seated = frozenset[str]().union(*tables)
            bots = self.results.order(number, [bot for bot in cut.field if bot in seated & left])
            where = "last table" if len(tables) == 1 else f"round {number - cut.rounds}"
            if len(self.stages) > 1:
                where = f"{self.stages[cut.stage - 1].name}, {where}"
            shares = {bot: float(self.results.of(number, bot).share) for bot in bots}
            ties = self.ties_at_tables(number, bots, cut.field)
            yield Group(
                stage=cut.stage, reached=where, bots=bots, ties=ties, scores=shares, fit=None
            )
            left = left - seated

    def ties_at_tables(
        self, round_number: int, ordered: Sequence[str], seeded: Sequence[str]
    ) -> dict[str, TieBreak]:
        ties = {}
        for bot, below in pairwise(ordered):
            ours, theirs = self.results.of(round_number, bot), self.results.of(round_number, below)
            if ours.matches and theirs.matches and ours.share == theirs.share:
                seeds = seeded.index(bot) + 1, seeded.index(below) + 1
                ties[bot] = by_points_at_table(float(ours.excess), float(theirs.excess), seeds)
        return ties

    def _by_elo(self, cut: Cut, bots: set[str], overall: Fit) -> Group:
        """Equal ratings are parted by fewer points a deal, and then by lot."""
        from arena.rating.elo import fit_elo  # numpy is slow to import

        stage_tally = self._stage_tallies.get(cut.stage)
        tally = stage_tally or self.tally
        fit = fit_elo(stage_tally.finishes) if stage_tally else overall
        elos = {rating.bot: rating.plain for rating in fit.ratings if rating.bot in bots}
        ranks = dict(zip(elos, ranks_with_ties(list(elos.values()), is_level), strict=True))
        numbers = {bot: number for number, bot in enumerate(self.cuts[0].field)}

        def points(bot: str) -> float:
            sums = tally.sums[bot]
            return sums.points / sums.deals if sums.deals else math.inf

        def order(bot: str) -> tuple[int, float, bytes]:
            return ranks[bot], points(bot), derive(self._secret, f"lot/{numbers[bot]}")

        ordered = sorted(elos, key=order)
        ties = {
            bot: by_points_a_deal(points(bot), points(below), stage_tally is not None)
            for bot, below in pairwise(ordered)
            if ranks[bot] == ranks[below]
        }
        waiting = [bot for bot in cut.field if bot in bots and bot not in elos]  # yet to play here
        return Group(
            stage=cut.stage,
            reached=self.stages[cut.stage - 1].name,
            bots=ordered + waiting,
            ties=ties,
            scores=elos if stage_tally else {},
            fit=fit,
        )


def official_order(
    event: Played, disqualified: Collection[str], stages: int | None = None
) -> list[Group]:
    from arena.rating.elo import fit_elo

    ranking = Ranking(event, stages)
    played = takewhile(lambda summary: summary.stage <= len(ranking.cuts), event.summaries())
    for summary in rated(played, disqualified):
        ranking.add(summary)
    return list(ranking.groups(fit_elo(ranking.tally.finishes)))


def in_order(groups: Iterable[Group]) -> list[str]:
    return [bot for group in groups for bot in group.bots]


def ranked_first(bots: Iterable[str], settings: Settings) -> list[str]:
    """At a cut, a bot that is not ranked gets only a place that would be empty."""
    return sorted(bots, key=lambda bot: bot in settings.unranked)
