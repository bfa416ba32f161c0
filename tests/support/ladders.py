"""A ladder in memory: the real matchmaker and the real fit, between bots of known strength."""

from worlds import World

from arena.records import Entrant, Program, SeatSummary, Summary, Usage
from arena.results.standings.of_ladder import (
    active_entrants,
    add_match,
    as_players,
    label,
    ladder_ratings,
)
from arena.results.standings.tally import Tally
from arena.scheduling.matchmaking import Matchmaker
from arena.store.registry import BotVersion, first_versions

HOUSE = {"greedy": 1500, "counter": 1640, "random": 800, "lowest": 500}


class SimulatedLadder:
    def __init__(self, seed):
        self.world, self.matchmaker, self.tally = World(1, seed), Matchmaker(seed), Tally()
        self.house = [Entrant(name, Program(name)) for name in HOUSE]
        self.world.elo = list(HOUSE.values())
        self.contents = {name: number for number, name in enumerate(HOUSE)}
        self.versions, self.tables, self.ratings = [], [], {}

    def upload(self, name, elo, content=None):
        content = content or f"content {len(self.contents)}"
        if content not in self.contents:
            self.contents[content] = len(self.world.elo)
            self.world.elo.append(elo)
        version = 1 + sum(one.name == name for one in self.versions)
        self.versions.append(BotVersion(name, version, Program(content), "", "", False, None))

    def play(self, tables, fit_every=40):
        """Gives the number that were played before it rested."""
        players = as_players(
            active_entrants(self.house, self.versions), first_versions(self.versions)
        )
        players = {label(one.name, one.version): one for one in players}
        for played in range(tables):
            if self.matchmaker.is_resting(list(players)):
                return played
            first = self.matchmaker.next_up(list(players))
            seating = self.matchmaker.table_around(first, list(players), self.ratings, 4)
            self.matchmaker.add(seating)
            self._play([players[one] for one in seating])
            if len(self.tables) % fit_every == 0:
                self.rows()
        return tables

    def rows(self):
        found = ladder_ratings("ladder", self.tally, self.house, self.versions, ())
        self.ratings = {key: row.elo for key, row in found.by_label.items()}
        return {row.bot: row for row in found.standings.rows}

    def truth(self, row):
        return self.world.elo[self.contents[row.hash]]

    def _play(self, table):
        self.tables.append([one.name for one in table])
        self.world.play(tuple(self.contents[one.program.hash] for one in table))
        for finish in self.world.finishes[-len(table) :]:
            order = sorted(finish.places)
            seats = tuple(
                SeatSummary(
                    one.name, 1 + order.index(mark), 0, 0, False, 0, 0, Usage(), one.version
                )
                for one, mark in zip(table, finish.places, strict=True)
            )
            add_match(self.tally, Summary(self.tally.matches + 1, finish.table, 1, 5, 0, seats))


def term(seed, authors=20, uploads=60, between=12):
    """Versions arrive one by one, each on the whole better than its author's last."""
    ladder = SimulatedLadder(seed)
    rng, level = ladder.world.rng, {}
    for _ in range(uploads):
        name = f"author {rng.randrange(authors)}"
        level[name] = level.get(name, rng.gauss(1400, 200)) + rng.gauss(40, 60)
        ladder.upload(name, level[name])
        ladder.play(between)
    ladder.play(4 * between)
    return ladder


def coverage(ladders):
    held = [
        (row.elo_low or -1e9) <= ladder.truth(row) <= (row.elo_high or 1e9)
        for ladder in ladders
        for row in ladder.rows().values()
        if row.version
    ]
    return sum(held) / len(held)


def drift(seed, flood, bots=40):
    """How far six settled bots move, on average, as others of this strength arrive."""
    ladder = SimulatedLadder(seed)
    rng = ladder.world.rng
    for number in range(6):
        ladder.upload(f"early {number}", rng.gauss(1550, 100))
    ladder.play(150)
    before = ladder.rows()
    for number in range(bots):
        ladder.upload(f"late {number}", rng.gauss(flood, 100))
        ladder.play(8)
    after = ladder.rows()
    return sum(after[bot].elo - row.elo for bot, row in before.items() if row.version) / 6
