"""The tables at which people are playing. They are never stored, and never rated."""

import dataclasses
import secrets
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from importlib.util import find_spec
from typing import NamedTuple

import psutil
from msgspec.structs import replace

from arena.bots.lineup import Lineup
from arena.bots.resolve import Resolver
from arena.errors import ArenaError, Invalid, NotFound, OverQuota
from arena.human_play.table import PersonsTable, Setup
from arena.naming import first_free_name
from arena.pools.runner import Runner
from arena.records import Conditions, Entrant, Pace, Plan, Program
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
_MOST_FOR_ONE = 12  # address, which a campus may share
_MOST_FOR_ACCOUNT = 2
_MOST_WITH_ENTRIES = 8  # tables with bots other than the samples; and one for each person
_SHARE_OF_MEMORY = 0.25  # of the machine's, for all the tables together
_CROWDED = 0.8  # of that, past which no table is added
_LOOK = 1  # second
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


Who = int | str  # an account, or a visitor's address
HasGone = Callable[[Who, Sequence[Entrant]], bool]  # whether they, or one of these, was erased


class _Open(NamedTuple):
    table: PersonsTable
    who: Who
    entries: list[Entrant]  # its bots, but for the samples


class Lobby:
    """Any thread may use it. A table is found by a secret key, which its person's browser keeps."""

    def __init__(
        self,
        runner: Runner,
        conditions: Conditions,
        seed: str | None = None,
        idle: float = _IDLE,
        has_gone: HasGone = lambda who, entries: False,
        memory: float | None = None,
    ) -> None:
        """`memory` is in bytes."""
        self._runner = runner
        self._conditions = conditions
        self._seed = seed
        self._idle = idle
        self._has_gone = has_gone
        self._memory = memory or _SHARE_OF_MEMORY * psutil.virtual_memory().total
        self._sizes = dict[str, int]()  # of the tables, in bytes, at the last look
        self._tables = dict[str, _Open]()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._keep_watch, daemon=True).start()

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
        self, words: Sequence[str], bots: Mapping[str, Entrant], rules: str, who: Who, old: str = ""
    ) -> str:
        """Each word is a sample, or one of `bots`. Gives the new table's key.

        The table with the `old` key closes, but only if the new one opens.
        """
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
        entries = [bots[word] for word in words if word in bots]
        runner = self._runner
        if entries:  # which may be slow, and must not hold up another's table
            runner = dataclasses.replace(runner, pace=Pace(gives_way_after=0))
        with self._lock:
            self._make_room(who, bool(entries), old)
            table = PersonsTable(runner.complete(plan), samples, Setup(words, rules))
            self._tables[key] = _Open(table, who, entries)
        return key

    def find(self, key: str) -> PersonsTable:
        if found := self._tables.get(key):
            return found.table
        raise NotFound("That table has closed. Start another.")

    def is_playing(self, key: str) -> bool:
        return key in self._running()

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

    def _make_room(self, who: Who, has_entries: bool, old: str) -> None:
        """If there is none, it raises before any table of theirs is closed."""
        running = {key: one for key, one in self._running().items() if key != old}
        own = {key: one for key, one in running.items() if one.who == who}
        replaced = [old]
        if isinstance(who, int):  # an account's new table takes the place of an old one
            for number, key in enumerate(reversed(own), 1):
                if number >= _MOST_FOR_ACCOUNT or (has_entries and own[key].entries):
                    replaced.append(key)
        staying = {key: one for key, one in running.items() if key not in replaced}
        with_entries = {key: one for key, one in staying.items() if one.entries}
        is_crowded = sum(self._sizes.get(key, 0) for key in staying) > _CROWDED * self._memory
        if len(own) >= _MOST_FOR_ONE:
            self._close_idlest(own)
        elif has_entries and len(with_entries) >= _MOST_WITH_ENTRIES:
            self._close_idlest(with_entries)
        elif len(staying) >= MOST_TABLES or is_crowded:
            self._close_idlest(staying)
        for key in replaced:
            self.leave(key)

    def _running(self) -> dict[str, _Open]:
        """Oldest first."""
        return {key: one for key, one in self._tables.copy().items() if one.table.is_running}

    def _close_idlest(self, tables: Mapping[str, _Open]) -> None:
        idlest = min(tables, key=lambda key: tables[key].table.last_used)
        if time.monotonic() < tables[idlest].table.last_used + _SPARE_AFTER:
            raise OverQuota("Every table is taken. Try again in a few minutes.")
        self.leave(idlest)

    def _keep_watch(self) -> None:
        while not self._closed.wait(min(_LOOK, self._idle)):
            with suppress(ArenaError):  # the store's trouble may pass
                self._close_unwanted_tables()
            self._keep_within_memory()

    def _close_unwanted_tables(self) -> None:
        """Only a move counts as use, so a page that is left open holds no table."""
        for key, (table, who, entries) in self._tables.copy().items():
            if time.monotonic() > table.last_used + self._idle or self._has_gone(who, entries):
                self.leave(key)

    def _keep_within_memory(self) -> None:
        """Whoever has the most of it loses their largest table."""
        running = self._running()
        if not running:
            return
        sizes = dict(
            zip(running, _family_sizes([one.table.pid for one in running.values()]), strict=True)
        )
        while sum(sizes.values()) > self._memory:
            by_person = Counter[Who]()
            for key, size in sizes.items():
                by_person[running[key].who] += size
            [(greediest, _)] = by_person.most_common(1)
            own = [key for key in sizes if running[key].who == greediest]
            largest = max(own, key=lambda key: sizes[key])
            running[largest].table.close("Its bots took more than their share of the memory.")
            del sizes[largest]
        self._sizes = sizes


def _family_sizes(pids: Sequence[int]) -> list[int]:
    """The resident bytes of each process with its descendants."""
    children = defaultdict[int, list[int]](list)
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            children[process.ppid()].append(process.pid)

    def size(pid: int) -> int:
        own = 0
        with suppress(psutil.Error):
            own = psutil.Process(pid).memory_info().rss
        return own + sum(map(size, children[pid]))

    return [size(pid) for pid in pids]
