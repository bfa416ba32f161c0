"""How a tuning stands, and what it found."""

from dataclasses import dataclass

from msgspec import Struct

from arena.errors import printable
from arena.rating.sequential import Verdict
from arena.records import Entrant, Fault, Record
from arena.results.comparison import Evidence, finite
from arena.scheduling.spsa import Spsa, Values


class Tuned(Struct, frozen=True, kw_only=True):
    """Its fields are the keys of its JSON. A positive figure favours the tuned values."""

    params: Values
    matches: int  # of the tries; the verdict has more
    verdict: Verdict
    margin: float | None  # None if it was stopped before the verdict began
    margin_low: float | None
    margin_high: float | None
    no_difference: list[str]  # the parameters whose tries showed none
    faulty_tries: int
    seed: str


@dataclass
class Tuning:
    """What has been played so far."""

    start: Entrant
    search: Spsa
    seed: str
    planned: int  # these two count matches
    played: int = 0
    tries: int = 0
    faulty_tries: int = 0
    first_fault: tuple[Record, Fault, list[Entrant]] | None = None  # with that match's seats
    evidence: Evidence | None = None  # of the answer, beside the start

    @property
    def has_more_faults(self) -> bool:
        """Whether the answer had more than the start did, where they were compared."""
        if not self.evidence:
            return False
        return self.evidence.faults(self.evidence.new) > self.evidence.faults(self.evidence.old)

    def result(self) -> Tuned:
        estimate = self.evidence and self.evidence.estimate
        return Tuned(
            params=self.start.program.values | self.search.answer(),
            matches=self.played,
            verdict=estimate.verdict if estimate else "undecided",
            margin=estimate.mean if estimate else None,
            margin_low=finite(estimate.low) if estimate else None,
            margin_high=finite(estimate.high) if estimate else None,
            no_difference=self.search.without_effect(),
            faulty_tries=self.faulty_tries,
            seed=printable(self.seed),
        )
