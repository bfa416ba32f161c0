"""What an author reads from a state. Compiled code has no bounds, so these check their own."""

from swoop.fast import layout as at
from swoop.fast.compiling import compiled
from swoop.fast.engine import is_swoop_card, seat_at
from swoop.fast.layout import State


@compiled("int64(state, int64)")
def find_seat(state: State, seat: int) -> int:
    if not 0 <= seat < state[at.PLAYERS]:
        raise IndexError("there is no such seat. They count from 0")
    return seat_at(seat)


@compiled("int64(state, int64, int64)")
def _count(state: State, start: int, rank: int) -> int:
    if not 0 < rank < at.RANKS:
        raise IndexError("a rank is from 1, an ace, to 14, a joker")
    return int(state[start + rank])


@compiled("int64(state)")
def seat_to_move(state: State) -> int:
    return int(state[at.TO_MOVE])


@compiled("boolean(state)")
def is_over(state: State) -> bool:
    return bool(state[at.OVER])


@compiled("int64(state)")
def top(state: State) -> int:
    """0 if the pile is empty."""
    return int(state[at.TOP])


@compiled("int64(state, int64)")
def pile(state: State, rank: int) -> int:
    return _count(state, at.PILE, rank)


@compiled("int64(state, int64, int64)")
def hand(state: State, seat: int, rank: int) -> int:
    return _count(state, find_seat(state, seat) + at.HAND, rank)


@compiled("int64(state, int64, int64)")
def face_up(state: State, seat: int, rank: int) -> int:
    return _count(state, find_seat(state, seat) + at.FACE_UP, rank)


@compiled("int64(state, int64)")
def left(state: State, seat: int) -> int:
    """Its cards of every kind."""
    return int(state[find_seat(state, seat) + at.LEFT])


@compiled("int64(state, int64)")
def points(state: State, seat: int) -> int:
    """The penalty for the cards that it still has."""
    base = find_seat(state, seat)
    total = 0
    for rank in range(1, at.RANKS):
        held = state[base + at.HAND + rank] + state[base + at.FACE_UP + rank]
        for slot in range(4):
            if state[base + at.UNDER + slot] == rank:
                held += 1
        total += held * (50 if is_swoop_card(state, rank) else min(rank, 10))
    return total


@compiled("float64(state, int64)")
def margin(state: State, seat: int) -> float:
    """The points by which a seat is ahead of the others' mean."""
    total = 0
    for other in range(state[at.PLAYERS]):
        total += points(state, other)
    return float((total - state[at.PLAYERS] * points(state, seat)) / (state[at.PLAYERS] - 1))
