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
        return (
            f"{self.stage.format}, {plural(self.bots, 'bot')}, "
            f"{plural(self.rounds, self.round_word)}, {plural(self.tables, 'table')}, "
            f"{plural(self.matches, 'match')}"
        )
