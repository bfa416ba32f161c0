"""How far an event is, as it plays. Running sums only, so it costs no more as the event grows."""

from collections import Counter
from collections.abc import Sequence
from time import monotonic
from typing import NamedTuple

from arena.records import Summary, share_beaten
from arena.results.outline import StageOutline
from arena.store.match_log import MatchLog


class Leader(NamedTuple):
    name: str
    share: float  # of its rivals that it has beaten
    matches: int
    faults: int


class Progress:
    def __init__(
        self, event: MatchLog, stages: Sequence[StageOutline], until: int | None = None
    ) -> None:
        self.name = event.name
        self.stages = stages
        self.played = self.faults = self.stalled = 0
        self._event = event
        self._put_off = sum(outline.matches for outline in stages[until:]) if until else 0
        self._disqualified = event.uncounted()
        self._shares = dict[str, float]()
        self._matches = Counter[str]()
        self._faults = Counter[str]()
        self._begin(1)
        for summary in event.summaries():
            self.add(summary)
        self._played_before = self.played
        self._began = monotonic()

    def _begin(self, stage: int) -> None:
        """The round and the leaders are those of the stage."""
        self.stage = stage
        self.round = 1
        self._rounds_before = self._event.cuts()[stage - 1].rounds
        self._shares.clear()
        self._matches.clear()
        self._faults.clear()

    @property
    def planned(self) -> int:
        return max(self.played, self._event.planned - self._put_off)

    @property
    def rate(self) -> float:
        """Matches a second, since this run began."""
        return (self.played - self._played_before) / max(1e-9, monotonic() - self._began)

    def add(self, summary: Summary) -> None:
        self.played += 1
        if summary.stage > self.stage:
            self._begin(summary.stage)
        self.round = max(self.round, summary.round - self._rounds_before)
        self.stalled += summary.stalled
        seats = summary.without(self._disqualified).seats if self._disqualified else summary.seats
        if len(seats) < 2:
            return
        places = [seat.place for seat in seats]
        for seat in seats:
            share = 0.0 if seat.forfeit else share_beaten(seat.place, places)
            self._shares[seat.name] = self._shares.get(seat.name, 0.0) + share
            self._matches[seat.name] += 1
            self._faults[seat.name] += seat.faults
            self.faults += seat.faults

    def leaders(self) -> list[Leader]:
        leaders = [
            Leader(name, total / matches, matches, self._faults[name])
            for name, total in list(self._shares.items())  # a display's thread may be the caller
            if name not in self._event.settings.unranked
            if (matches := self._matches[name])
        ]
        return sorted(leaders, key=lambda leader: -leader.share)
