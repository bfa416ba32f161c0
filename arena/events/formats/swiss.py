"""Swiss: each round seats bots that have not met, and have done about equally well."""

from collections.abc import Sequence

from arena.events.formats.format import Format, Next, SoFar, named
from arena.scheduling import swiss
from arena.scheduling.grouping import table_sizes
from arena.scheduling.points import Scoreboard
from arena.scheduling.seating import History


class Swiss(Format):
    name = "swiss"
    has_points = True

    def table_sizes(self, bots: int) -> list[int]:
        return table_sizes(bots, self.settings.table_size)

    def default_rounds(self, names: Sequence[str]) -> int:
        return swiss.default_rounds(len(names))

    def next(self, so_far: SoFar) -> Next:
        names, number = so_far.names, so_far.rounds + 1
        if number > self.settings.rounds:
            return Next()
        place = {name: place for place, name in enumerate(names)}
        history = History(tuple(map(place.__getitem__, one.seating)) for one in so_far.tables(0))
        board = Scoreboard(summary.finish() for summary in so_far.summaries(0))
        known = board.points()
        points = [known.get(name, 0.0) for name in names]
        groups = swiss.pair_round(points, self.settings.table_size, history, self.rng(number))
        later = (self.settings.rounds - number) * self.matches_a_round(len(names))
        return Next([named(groups, names)], later)
