"""The moves that a review found wanting, kept so that a replay can mark them."""

from collections.abc import Mapping

from arena.records import CostlyMove
from arena.store.database import compress
from arena.store.match_log import MatchLog


def mark_costly_moves(event: MatchLog, bot: str, costly: Mapping[int, list[CostlyMove]]) -> None:
    """They take the place of an earlier review's, for that bot in those matches."""
    query = "INSERT OR REPLACE INTO costly_moves (event, match, seat, moves) VALUES (?, ?, ?, ?)"
    with event.database.transaction():
        for match, moves in costly.items():
            seat = [seat.name for seat in event.summary(match).seats].index(bot)
            event.database.rows(query, event.id, match, seat, compress(moves))


def costly_moves_of(event: MatchLog, match: int) -> list[CostlyMove]:
    query = "SELECT moves FROM costly_moves WHERE event = ? AND match = ? ORDER BY seat"
    return [
        move
        for (moves,) in event.database.rows(query, event.id, match)
        for move in event.database.decode(moves, list[CostlyMove], compressed=True)
    ]
