"""What the ladder has lately seen of each player: how long it takes, and what goes wrong with it.

A player is one version's code, and is known by its label. None of this is stored, so after a
restart every player has another try.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable
from statistics import fmean, median

from arena.records import Summary, Usage
from arena.results.standings.of_ladder import label

_RECENT = 15  # matches; a version that has forfeited most of so many is benched
_OVERHEAD_MS = 0.3  # the referee's, for each turn
_LEAST_USUAL = 0.1  # seconds for a match
_LONGEST_WAIT = 60  # seconds after a table that failed
_UNPLAYABLE = 3  # failed tables in a row


class Conduct:
    def __init__(self, table_size: int) -> None:
        self.usual_match = _LEAST_USUAL  # seconds
        self._table_size = table_size
        self._seconds = defaultdict[str, deque[float]](lambda: deque(maxlen=_RECENT))
        self._forfeits = defaultdict[str, deque[bool]](lambda: deque(maxlen=_RECENT))
        self._failures = Counter[str]()  # tables in a row
        self._waits_until = dict[str, float]()
        self._slow = set[str]()

    def forget(self, bots: Collection[str]) -> None:
        """Every version of these."""
        prefixes = tuple(label(bot, 0).removesuffix("0") for bot in bots)
        for noted in (self._seconds, self._forfeits, self._failures, self._waits_until):
            for player in [player for player in noted if player.startswith(prefixes)]:
                del noted[player]
        self._slow = {player for player in self._slow if not player.startswith(prefixes)}

    # Time

    def note_times(self, summary: Summary) -> None:
        for seat in summary.seats:
            player = label(seat.name, seat.version)
            self._seconds[player].append(_seconds(seat.usage))
            self._judge_speed(player)

    def compare_speeds(self, players: Collection[str]) -> None:
        """Slow is beside these, so where every bot thinks hard, none is slow."""
        timed = [player for player in players if self.is_timed(player)]
        if timed:
            usual_seat = median(fmean(self._seconds[player]) for player in timed)
            self.usual_match = max(_LEAST_USUAL, self._table_size * usual_seat)
        for player in timed:
            self._judge_speed(player)

    def is_timed(self, player: str) -> bool:
        return player in self._seconds

    def is_slow(self, player: str) -> bool:
        """Whether it takes longer alone than a usual match, and so would halve others' share."""
        return player in self._slow

    def _judge_speed(self, player: str) -> None:
        if fmean(self._seconds[player]) > self.usual_match:
            self._slow.add(player)
        else:
            self._slow.discard(player)

    # Forfeits

    def note_forfeits(self, summary: Summary) -> None:
        for seat in summary.seats:
            self._forfeits[label(seat.name, seat.version)].append(seat.forfeit)

    def mostly_forfeits(self, player: str) -> bool:
        return sum(self._forfeits.get(player, ())) > _RECENT / 2

    # Tables that fail. Nobody can tell whose fault one was, but the innocent soon finish another.

    def note_failed_table(self, players: Iterable[str], now: float) -> None:
        for player in players:
            self._failures[player] += 1
            wait = 2 ** min(self._failures[player] - 1, 10) - 1
            self._waits_until[player] = now + min(wait, _LONGEST_WAIT)

    def note_finished_table(self, players: Iterable[str]) -> None:
        for player in players:
            self._failures.pop(player, None)
            self._waits_until.pop(player, None)

    def must_wait(self, player: str, now: float) -> bool:
        return now < self._waits_until.get(player, 0)

    def has_failed_lately(self, player: str) -> bool:
        return self._failures[player] > 1

    def is_unplayable(self, player: str) -> bool:
        return self._failures[player] >= _UNPLAYABLE


def _seconds(usage: Usage) -> float:
    return (usage.start_ms + usage.turns * (usage.mean_ms + _OVERHEAD_MS)) / 1000
