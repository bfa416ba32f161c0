"""What each stage of an event is to play."""

from typing import NamedTuple

from arena.records import Stage
from arena.wording import plural


class StageOutline(NamedTuple):
    stage: Stage
    bots: int
    round_word: str
    rounds: int
    tables: int
    matches: int

    def __str__(self) -> str:
        counts = (self.bots, "bot"), (self.rounds, self.round_word), (self.tables, "table")
        return ", ".join(
            [self.stage.format, *(plural(*one) for one in (*counts, (self.matches, "match")))]
        )
