"""The tables at which people are playing. They are never stored, and never rated."""

import secrets
import threading
import time
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.resolve import Resolver
from arena.competition.sitting import Sitting
from arena.errors import Invalid, NotFound, OverQuota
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
} | ({"sample:expert": "Expert: hard to beat"} if find_spec("numba") else {})
MOST_TABLES, _MOST_FOR_ONE, IDLE = 24, 12, 20 * 60  # in all; for an address or an account; seconds
_SPARE_AFTER = 120  # seconds; when all are taken, a table that is idle for so long makes way
# The samples' names, clockwise from the person, by the number of opponents.
_COMPASS = ("South-west", "West", "North-west", "North", "North-east", "East", "South-east")
_PLACES = {2: (1, 5), 3: (1, 3, 5), 4: (1, 2, 4, 5), 5: (1, 2, 3, 4, 5), 6: (0, 1, 2, 4, 5, 6)}


class Opponents(NamedTuple):
    """What one person is offered."""

    bots: dict[str, Entrant]  # besides the samples
    default: Sequence[str] = ("sample:greedy", "sample:counter")
    rules: str = "classic"


class OpenTables:
    """Any thread may use it. A table is found by a secret key, which its person's browser keeps."""

    def __init__(
        self, runner: Runner, conditions: Conditions, seed: str | None = None, idle: float = IDLE
    ) -> None:
        self._runner, self._conditions, self._seed, self._idle = runner, conditions, seed, idle
        self._tables, self._lock = dict[str, tuple[Sitting, object]](), threading.Lock()
        self._thinking = threading.Semaphore(max(2, usable_cores() // 2))
        self._closed = threading.Event()
        threading.Thread(target=self._expire, daemon=True).start()

    @property
    def rule_sets(self) -> dict[str, Rules]:
        """The presets, and the rules that hold here if they are neither."""
        presets, own = {name: Rules.preset(name) for name in PRESETS}, self._conditions.rules
        return presets if own in presets.values() else presets | {"house": own}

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
        key = secrets.token_urlsafe(24)
        plan = Plan(
            secret=table_secret(self._seed or secrets.token_hex(16), 1),
            rules=self.rule_sets[rules],
            limits=self._conditions.limits,
            seats=self._seats(words, bots),
        )
        named = zip(plan.seats[1:], words, strict=True)
        samples = {seat.name: SAMPLES[w].partition(":")[0] for seat, w in named if w not in bots}
        with self._lock:
            self._make_room(who)
            self._tables[key] = Sitting(self._runner.complete(plan), samples, self._thinking), who
        return key

    def find(self, key: str) -> Sitting:
        if found := self._tables.get(key):
            return found[0]
        raise NotFound("That table has closed. Start another.")

    def leave(self, key: str) -> None:
        if found := self._tables.pop(key, None):
            found[0].close()

    def close(self) -> None:
        self._closed.set()
        for key in list(self._tables):
            self.leave(key)

    def _seats(self, words: Sequence[str], bots: Mapping[str, Entrant]) -> tuple[Entrant, ...]:
        seats = {"You": Entrant("You", Program(""))}
        for word, place in zip(words, _PLACES.get(len(words), range(7)), strict=True):
            entrant = (
                bots.get(word)
                or Resolver(self._runner.copies).resolve(word, name=_COMPASS[place]).entrant
            )
            name = first_free_name(entrant.name, lambda name: name in seats, "{name} {number}")
            seats[name] = replace(entrant, name=name)
        return tuple(seats.values())

    def _make_room(self, who: object) -> None:
        running = {key: pair for key, pair in self._tables.copy().items() if pair[0].is_running}
        own = {key: pair for key, pair in running.items() if pair[1] == who}
        for tables, most in ((own, _MOST_FOR_ONE), (running, MOST_TABLES)):
            if len(tables) >= most:
                idlest = min(tables, key=lambda key: running[key][0].touched)
                if time.monotonic() < running[idlest][0].touched + _SPARE_AFTER:
                    raise OverQuota("Every table is taken. Try again in a few minutes.")
                self.leave(idlest)
                return

    def _expire(self) -> None:
        """Only a move counts as use, so a page that is left open holds no table."""
        while not self._closed.wait(min(5, self._idle)):
            for key, (sitting, _) in self._tables.copy().items():
                if time.monotonic() > sitting.touched + self._idle:
                    self.leave(key)
