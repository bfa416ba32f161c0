"""How far an event is, as it plays. Running sums only, so it costs no more as the event grows."""

from collections import Counter
from time import monotonic
from typing import NamedTuple

from arena.records import Summary, share_beaten
from arena.store.events import StoredEvent


class Leader(NamedTuple):
    name: str
    share: float  # of its rivals that it has beaten
    matches: int
    faults: int


class Progress:
    def __init__(self, event: StoredEvent, round_word: str) -> None:
        self.name, self.rounds, self.round_word = event.name, event.settings.rounds, round_word
        self.played = self.faults = self.stalled = 0
        self.round = 1
        self._event, self._out = event, event.disqualified()
        self._shares = {one.name: 0.0 for one in event.entrants() if one.name not in self._out}
        self._matches, self._faults = Counter[str](), Counter[str]()
        for summary in event.summaries():
            self.add(summary)
        self._before, self._began = self.played, monotonic()

    @property
    def planned(self) -> int:
        return self._event.planned

    @property
    def rate(self) -> float:
        """Matches a second, since this run began."""
        return (self.played - self._before) / max(1e-9, monotonic() - self._began)

    def add(self, summary: Summary) -> None:
        self.played += 1
        self.round = max(self.round, summary.round)
        self.stalled += summary.stalled
        seats = summary.without(self._out).seats if self._out else summary.seats
        for seat in seats if len(seats) > 1 else ():
            share = 0.0 if seat.forfeit else share_beaten(seat.place, [one.place for one in seats])
            self._shares[seat.name] = self._shares.get(seat.name, 0.0) + share
            self._matches[seat.name] += 1
            self._faults[seat.name] += seat.faults
            self.faults += seat.faults

    def leaders(self) -> list[Leader]:
        leaders = [
            Leader(name, total / self._matches[name], self._matches[name], self._faults[name])
            for name, total in list(self._shares.items())  # a display's thread may be the caller
            if self._matches[name]
        ]
        return sorted(leaders, key=lambda leader: -leader.share)
