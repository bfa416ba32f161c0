"""A match as single moves, each with all that is needed to test another engine on it."""

from collections.abc import Iterator

from arena.records import Record
from arena.results.replay.playback import play_back
from swoop import Deal, Move


def steps(record: Record) -> Iterator[dict[str, object]]:
    return (step_of(moment.game.deal, moment.move) for moment in play_back(record))


def step_of(before: Deal, move: Move) -> dict[str, object]:
    """docs/reference/formats.md describes the keys."""
    after = before.copy()
    after.step(move)
    return {
        "rules": before.rules,
        "before": _position(before),
        "legal": before.legal,
        "move": move,
        "after": _position(after),
        "stalled": after.stalled,
        "points": after.points if after.over else None,
    }


def _position(deal: Deal) -> dict[str, object]:
    return {
        "to_move": None if deal.over else deal.to_move,
        "pile": tuple(deal.pile),
        "must_beat": deal.must_beat,
        "may_join": deal.may_join,
        "quiet": deal.quiet,
        "cards": [deal.cards(seat) for seat in range(deal.players)],
    }
