"""An event in memory, scheduled by the real formats and cuts, between bots of known strength."""

from collections import Counter

from worlds import World

from arena.events.defaults import with_defaults
from arena.events.schedule import Scheduler
from arena.records import Cut, SeatSummary, Summary, Usage
from arena.results.standings.ranking import in_order, official_order


class Simulated:
    """It stands in for a stored event. A bot's name is its number, and bot 0 is the first seed."""

    def __init__(self, spec, bots, seed, places=None, spread=120):
        """`places` gives a seating's finish, in place of chance."""
        self.world, self.seed, self._places = World(bots, seed, spread), str(seed), places
        self.names = tuple(map(str, range(bots)))
        self.settings = with_defaults(spec, self.names)
        self.out, self.planned = set(), []
        self._cuts, self._tables, self._summaries = [Cut(1, self.names)], [], []

    def cuts(self):
        return self._cuts

    def tables(self, after=0):
        return iter(self._tables[after:])

    def last_table(self):
        return self._tables[-1] if self._tables else None

    def summaries(self, after=0):
        return iter(self._summaries[after:])

    def uncounted(self):
        return self.out

    stopped = uncounted

    def play(self, steps=10_000):
        scheduler = Scheduler(self)
        for _ in range(steps):
            tables, planned, cut = scheduler.next()
            self.planned.append(planned)
            if not tables:
                break
            self._cuts += [cut] * bool(cut)
            self._tables += tables
            for table in tables:
                self._play(table)
        return self

    def groups(self):
        return official_order(self, self.out)

    def order(self):
        return in_order(self.groups())

    def fields(self):
        """How many bots sat in each round."""
        seated = {(table.round, name) for table in self._tables for name in table.seating}
        return [bots for _, bots in sorted(Counter(number for number, _ in seated).items())]

    def _play(self, table):
        matches = self.settings.matches_at(len(table.seating))
        self.world.play(tuple(map(int, table.seating)), matches)
        for turn, finish in enumerate(self.world.finishes[-matches:]):
            marks = self._places(table.seating) if self._places else finish.places
            places = [1 + sorted(marks).index(mark) for mark in marks]
            seats = tuple(
                SeatSummary(name, place, 100 * place, 0, False, 0, 0, Usage())
                for name, place in zip(table.seating, places, strict=True)
            )
            numbers = table.first_match + turn, table.number, table.round
            self._summaries.append(Summary(*numbers, 5, 0, seats, table.stage))
