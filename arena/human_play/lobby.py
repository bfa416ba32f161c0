"""The tables at which people are playing. They are never stored, and never rated."""

import secrets
import threading
import time
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.lineup import Lineup
from arena.bots.resolve import Resolver
from arena.errors import Invalid, NotFound, OverQuota
from arena.human_play.table import PersonsTable
from arena.naming import first_free_name
from arena.pools.runner import Runner
from arena.records import Conditions, Entrant, Plan, Program
from arena.referee.cores import usable_cores
from swoop import Rules
from swoop.dealer import table_secret
from swoop.rules import PRESETS

SAMPLES = {
    "sample:random": "Random: anything legal",
    "sample:greedy": "Greedy: a sound start",
    "sample:counter": "Counter: counts the cards",
    "sample:search": "Search: looks ahead",
}
if find_spec("numba"):
    SAMPLES["sample:expert"] = "Expert: hard to beat"
MOST_TABLES = 24
_MOST_FOR_ONE = 12  # address, or account
_IDLE = 20 * 60  # seconds without a move, after which a table closes
_SPARE_AFTER = 120  # seconds; when all are taken, a table that is idle for so long makes way
# The samples' names, clockwise from the person, by the number of opponents.
_COMPASS = ("South-west", "West", "North-west", "North", "North-east", "East", "South-east")
_PLACES = {2: (1, 5), 3: (1, 3, 5), 4: (1, 2, 4, 5), 5: (1, 2, 3, 4, 5), 6: (0, 1, 2, 4, 5, 6)}


class Offer(NamedTuple):
    """The opponents that one person may choose from, and what is chosen to begin with."""

    bots: dict[str, Entrant]  # besides the samples
    chosen: Sequence[str] = ("sample:greedy", "sample:counter")
    rules: str = "classic"


class _Open(NamedTuple):
    table: PersonsTable
    who: object  # an account, or an address


class Lobby:
    """Any thread may use it. A table is found by a secret key, which its person's browser keeps."""

    def __init__(
        self, runner: Runner, conditions: Conditions, seed: str | None = None, idle: float = _IDLE
    ) -> None:
        self._runner = runner
        self._conditions = conditions
        self._seed = seed
        self._idle = idle
        self._tables = dict[str, _Open]()
        self._lock = threading.Lock()
        self._thinking = threading.Semaphore(max(2, usable_cores() // 2))
        self._closed = threading.Event()
        threading.Thread(target=self._close_idle_tables, daemon=True).start()

    @property
    def rule_sets(self) -> dict[str, Rules]:
        """The presets, and the rules that hold here if they are neither."""
        rule_sets = {name: Rules.preset(name) for name in PRESETS}
        if self._conditions.rules not in rule_sets.values():
            rule_sets["house"] = self._conditions.rules
        return rule_sets

    def offer_of(self, lineup: Lineup) -> Offer:
        """With these bots, and their rules, already chosen."""
        bots = {}
        chosen = []
        for bot in lineup.bots:
            sample = f"sample:{bot.path.stem}"
            if bot.origin == "sample" and sample in SAMPLES:
                chosen.append(sample)
            else:
                chosen.append(bot.entrant.name)
                bots[bot.entrant.name] = bot.entrant
        names = {rules: name for name, rules in self.rule_sets.items()}
        return Offer(bots, chosen, names[lineup.conditions.rules])

    def open(
        self, words: Sequence[str], bots: Mapping[str, Entrant], rules: str, who: object
    ) -> str:
        """Each word is a sample, or one of `bots`. Gives the new table's key."""
        if rules not in self.rule_sets or not set(words) <= {*SAMPLES, *bots}:
            raise Invalid("Choose the rules and the opponents from their lists.")
        try:
            self.rule_sets[rules].pack(len(words) + 1)
        except ValueError as error:
            raise Invalid(f"{error}.") from None
        plan = Plan(
            secret=table_secret(self._seed or secrets.token_hex(16), 1),
            rules=self.rule_sets[rules],
            limits=self._conditions.limits,
            seats=self._seats(words, bots),
        )
        samples = {
            seat.name: SAMPLES[word].partition(":")[0]
            for seat, word in zip(plan.seats[1:], words, strict=True)
            if word not in bots
        }
        key = secrets.token_urlsafe(24)
        with self._lock:
            self._make_room(who)
            table = PersonsTable(self._runner.complete(plan), samples, self._thinking)
            self._tables[key] = _Open(table, who)
        return key

    def find(self, key: str) -> PersonsTable:
        if found := self._tables.get(key):
            return found.table
        raise NotFound("That table has closed. Start another.")

    def leave(self, key: str) -> None:
        if found := self._tables.pop(key, None):
            found.table.close()

    def close(self) -> None:
        self._closed.set()
        for key in list(self._tables):
            self.leave(key)

    def _seats(self, words: Sequence[str], bots: Mapping[str, Entrant]) -> tuple[Entrant, ...]:
        seats = {"You": Entrant("You", Program(""))}
        for word, place in zip(words, _PLACES.get(len(words), range(7)), strict=True):
            if word in bots:
                entrant = bots[word]
            else:
                entrant = Resolver(self._runner.copies).resolve(word, name=_COMPASS[place]).entrant
            name = first_free_name(entrant.name, lambda name: name in seats, "{name} {number}")
            seats[name] = replace(entrant, name=name)
        return tuple(seats.values())

    def _make_room(self, who: object) -> None:
        running = {key: one for key, one in self._tables.copy().items() if one.table.is_running}
        own = {key: one for key, one in running.items() if one.who == who}
        if len(own) >= _MOST_FOR_ONE:
            self._close_idlest(own)
        elif len(running) >= MOST_TABLES:
            self._close_idlest(running)

    def _close_idlest(self, tables: Mapping[str, _Open]) -> None:
        idlest = min(tables, key=lambda key: tables[key].table.last_used)
        if time.monotonic() < tables[idlest].table.last_used + _SPARE_AFTER:
            raise OverQuota("Every table is taken. Try again in a few minutes.")
        self.leave(idlest)

    def _close_idle_tables(self) -> None:
        """Only a move counts as use, so a page that is left open holds no table."""
        while not self._closed.wait(min(5, self._idle)):
            for key, (table, _) in self._tables.copy().items():
                if time.monotonic() > table.last_used + self._idle:
                    self.leave(key)
