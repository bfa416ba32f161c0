"""A number for every move, which the compiled engine and the learning environments share."""

from operator import index

from swoop.cards import SLOTS, Rank
from swoop.moves import DONE, FLIP, PICKUP, Move
from swoop.rules import Rules

OTHERS = (FLIP, PICKUP, DONE)  # 0, 1 and 2
FIRST_PLAY, PER_RANK = len(OTHERS), SLOTS + 1
PER_HAND_CARD = PER_RANK * len(Rank)


def action_count(players: int, rules: Rules) -> int:
    """One more than the highest that these rules allow: every card of a rank, from one hand."""
    return FIRST_PLAY + PER_HAND_CARD * (rules.pack(players).count(Rank.ACE) + 1)


def to_action(move: Move) -> int:
    if move.kind != "play":
        return OTHERS.index(move)
    return FIRST_PLAY + PER_HAND_CARD * move.hand + PER_RANK * (move.rank - 1) + move.face_up


def to_move(action: int) -> Move:
    if (action := index(action)) < 0:
        raise ValueError(f"an action counts from 0, so {action} is none")
    if action < FIRST_PLAY:
        return OTHERS[action]
    hand, rest = divmod(action - FIRST_PLAY, PER_HAND_CARD)
    return Move.play(rest // PER_RANK + 1, hand, rest % PER_RANK)
