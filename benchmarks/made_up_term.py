"""A large class's term on a ladder, between bots whose true ratings are known."""

from contextlib import closing

from harness import bot_source
from worlds import World

from arena.counting.facts import HandIn
from arena.course.members import changing
from arena.records import Drawn, Program, SeatSummary, Summary, Table, Usage
from arena.store.authors import Authors
from arena.store.database import Database, to_json
from arena.store.events import find_ladder
from arena.store.frozen import content_hash
from arena.store.hand_ins import HandIns
from arena.store.ladder import RatingPoint
from arena.store.registry import Registry

HOUSE = {"greedy": 1500, "counter": 1640, "random": 800, "lowest": 500}


class Term:
    """Versions come evenly through it, and each table is of bots that are near in strength."""

    def __init__(self, authors, versions, matches):
        self.world = World(1, seed=1)
        self.world.elo = []
        self.players = []  # each a name and a version, in the order of the world's strengths
        self.active = {}  # by name, a place in `players`
        self.summaries = []
        rng = self.world.rng
        for name, elo in HOUSE.items():
            self._add(name, 0, elo)
        self.authors = [f"author {number}" for number in range(authors)]
        for name in self.authors:
            self._add(name, 1, rng.gauss(1400, 200))
        tables = matches // 4
        for table in range(1, tables + 1):
            while len(self.players) - len(HOUSE) < authors + (versions - authors) * table // tables:
                name = rng.choice(self.authors)
                last = self.active[name]
                self._add(name, self.players[last][1] + 1, self.world.elo[last] + rng.gauss(10, 60))
            self._play(table)

    def truth(self, name):
        return self.world.elo[self.active[name]]

    def _add(self, name, version, elo):
        self.active[name] = len(self.players)
        self.players.append((name, version))
        self.world.elo.append(elo)

    def _play(self, table):
        rng, elo = self.world.rng, self.world.elo
        first, *others = rng.sample(list(self.active.values()), min(60, len(self.active)))
        others.sort(key=lambda other: abs(elo[other] - elo[first] + rng.gauss(0, 60)))
        seated = [first, *rng.sample(others[:16], 3)]
        self.world.play(tuple(seated))
        for finish in self.world.finishes:
            order = sorted(finish.places)
            seats = []
            for player, mark in zip(seated, finish.places, strict=True):
                name, version = self.players[player]
                place = 1 + order.index(mark)
                usage = Usage(150, 0.1)
                seats.append(SeatSummary(name, place, 100 * place, 0, False, 9, 3, usage, version))
            self.summaries.append(Summary(len(self.summaries) + 1, table, 1, 9, 0, tuple(seats)))
        self.world.finishes.clear()

    def store(self, home):
        """In a home whose ladder has played nothing. It has summaries, and no records."""
        with closing(Database(home, write=True)) as database, database.transaction():
            with changing(database) as members:
                for name in self.authors:
                    members.add(name.replace(" ", ""), name)
            self._store_versions(Registry(database))
            ladder = find_ladder(database)
            for name in self.authors:
                ladder.change_entrant(name, pardons=0)  # which makes it an entrant
            for summary in self.summaries:
                _store_match(ladder, summary)
                if summary.match % 4000 == 0:
                    point = RatingPoint(0, 1, 9, 1500, 1450, 1550)
                    ladder.add_history(summary.match, dict.fromkeys(self.active, point))

    def _store_versions(self, registry):
        for place, (name, version) in enumerate(self.players[len(HOUSE) :], len(HOUSE)):
            files = {"bot.py": bot_source(top=f"'{name} {version}'").encode()}
            if place == self.active[name]:
                registry.copies.add(content_hash(files), files)
            stored = registry.add(name, version, Program(content_hash(files)), "", "")
            [author] = Authors(registry.database).with_key("bot", name)
            sent = registry.database.now()
            hand_in = HandIn(author=author.number, route="upload", sent=sent)
            HandIns(registry.database).add(hand_in, stored)


def _store_match(ladder, summary):
    insert = ladder.database.insert
    if summary.match % 4 == 1:
        drawn = Drawn("", tuple(seat.version for seat in summary.seats), ladder.settings.limits)
        names = tuple(seat.name for seat in summary.seats)
        table = Table(summary.table, 1, summary.match, names, drawn=drawn)
        ladder.add_tables([table], summary.match + 3)
    insert("matches", event=ladder.id, number=summary.match, summary=to_json(summary))
    entrants = ladder.entrant_rows()
    for number, seat in enumerate(summary.seats):
        row = {"entrant": entrants[seat.name].id, "match": summary.match, "seat": number}
        insert("seats", **row, version=seat.version, faults=0, place=seat.place)
