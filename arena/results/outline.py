"""What each stage of an event is to play."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.errors import NotFound, suggest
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


def find_stage(event: str, names: Sequence[str], word: str) -> int:
    """Its number, from 1. `word` is one of the event's stages' `names`, or a number."""
    if word in names:
        return names.index(word) + 1
    if word in map(str, range(1, len(names) + 1)):
        return int(word)
    raise NotFound(f'{event} has no stage "{word}". {suggest(word, names)}')
