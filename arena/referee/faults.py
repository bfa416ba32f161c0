"""A bot's fault, and what it costs."""

from collections.abc import Sequence

from arena.records import FaultKind
from swoop import Move, Rules
from swoop.messages import Limits

STRIKES = ("timeout", "illegal", "error")


class BotFault(Exception):
    """How any part of the referee says that a bot is at fault."""

    def __init__(self, kind: FaultKind, detail: str) -> None:
        super().__init__(detail)
        self.kind = kind
        self.detail = detail


def is_forfeit(kind: FaultKind, number: int, limits: Limits) -> bool:
    """Whether a seat's `number`th fault in a match, counted from 1, forfeits that match."""
    return kind not in STRIKES or number > limits.strikes


def plain_move(legal: Sequence[Move], rules: Rules) -> Move:
    """The move made for a bot at fault: its last play of an ordinary rank, or its first move."""
    for move in reversed(legal):
        if move.kind == "play" and move.rank not in rules.swoop_ranks:
            return move
    return legal[0]
