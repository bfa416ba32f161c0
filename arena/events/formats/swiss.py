"""Swiss: each round seats bots that have not met, and have done about equally well."""

from collections.abc import Sequence

from arena.events.formats.format import Format, Next, SoFar, named
from arena.records import rated
from arena.scheduling import swiss
from arena.scheduling.grouping import table_sizes
from arena.scheduling.points import SwissPoints
from arena.scheduling.seating import History
from swoop.rules import MIN_PLAYERS


class Swiss(Format):
    name = "swiss"
    has_points = True
    _past: "_Past | None" = None

    def table_sizes(self, bots: int) -> list[int]:
        return table_sizes(bots, self.settings.table_size)

    def default_rounds(self, names: Sequence[str]) -> int:
        return swiss.default_rounds(len(names))

    def next(self, so_far: SoFar) -> Next:
        names = self.field(so_far.names, so_far.stopped)
        number = so_far.rounds + 1
        if number > self.settings.rounds or len(names) < MIN_PLAYERS:
            return Next()
        if self._past is None or self._past.key != (names, so_far.disqualified):
            self._past = _Past(names, so_far.disqualified)
        self._past.catch_up(so_far)
        known = self._past.swiss_points.points()
        size = self.settings.table_size
        points = [known.get(name, 0.0) for name in names]
        groups = swiss.pair_round(points, size, self._past.history, self.rng(number))
        later = (self.settings.rounds - number) * self.matches_a_round(len(names))
        return Next([named(groups, names)], later)


class _Past:
    """The meetings and points so far. It is kept, so that a late round costs no more to pair."""

    def __init__(self, names: list[str], disqualified: frozenset[str]) -> None:
        self.key = names, disqualified
        self.history = History()
        self.swiss_points = SwissPoints()
        self._places = {name: place for place, name in enumerate(names)}
        self._last_table = self._last_match = 0

    def catch_up(self, so_far: SoFar) -> None:
        for table in so_far.tables(self._last_table):
            self.history.add(tuple(self._places[n] for n in table.seating if n in self._places))
            self._last_table = table.number
        for summary in rated(so_far.summaries(self._last_match), so_far.disqualified):
            self.swiss_points.add(summary.finish())
            self._last_match = summary.match
