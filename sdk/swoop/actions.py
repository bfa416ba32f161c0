"""A number for every move, which the compiled engine and the learning environments share."""

from operator import index

from swoop.cards import SLOTS, Rank
from swoop.moves import DONE, FLIP, PICKUP, Move
from swoop.rules import Rules

OTHERS = (FLIP, PICKUP, DONE)  # 0, 1 and 2
FIRST_PLAY = len(OTHERS)
PER_RANK = SLOTS + 1  # a play has from 0 to 4 face-up cards
PER_HAND_CARD = PER_RANK * len(Rank)


def action_count(players: int, rules: Rules) -> int:
    """One more than the highest that these rules allow: every card of a rank, from one hand."""
    return FIRST_PLAY + PER_HAND_CARD * (rules.pack(players).count(Rank.ACE) + 1)


def to_action(move: Move) -> int:
    if move.kind != "play":
        return OTHERS.index(move)
    return FIRST_PLAY + PER_HAND_CARD * move.hand + PER_RANK * (move.rank - 1) + move.face_up


def to_move(action: int) -> Move:
    action = index(action)
    if action < 0:
        raise ValueError(f"an action counts from 0, so {action} is none")
    if action < FIRST_PLAY:
        return OTHERS[action]
    hand, rest = divmod(action - FIRST_PLAY, PER_HAND_CARD)
    rank_index, face_up = divmod(rest, PER_RANK)
    return Move.play(rank_index + 1, hand, face_up)
