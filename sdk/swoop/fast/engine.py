"""The moves of a deal. `swoop.Deal` is the reference, and tests hold this to it move by move."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from swoop.actions import FIRST_PLAY, PER_HAND_CARD, PER_RANK
from swoop.fast import layout as at
from swoop.fast.compiling import compiled
from swoop.fast.layout import State

FLIP, PICKUP, DONE = range(FIRST_PLAY)
MOST_MOVES = 1200  # room for the legal moves of any position


@compiled("int64(int64, int64, int64)")
def play(rank: int, hand: int, face_up: int) -> int:
    """The move that plays these cards."""
    if not (0 < rank < at.RANKS and hand >= 0 and 0 <= face_up < PER_RANK):
        raise ValueError("a play has a rank from 1 to 14, and up to 4 face-up cards")
    return FIRST_PLAY + PER_HAND_CARD * hand + PER_RANK * (rank - 1) + face_up


@compiled("int64(int64)")
def rank_of(move: int) -> int:
    """0 unless the move is a play. The same goes for `from_hand` and `from_face_up`."""
    return (move - FIRST_PLAY) % PER_HAND_CARD // PER_RANK + 1 if move >= FIRST_PLAY else 0


@compiled("int64(int64)")
def from_hand(move: int) -> int:
    return (move - FIRST_PLAY) // PER_HAND_CARD if move >= FIRST_PLAY else 0


@compiled("int64(int64)")
def from_face_up(move: int) -> int:
    return (move - FIRST_PLAY) % PER_RANK if move >= FIRST_PLAY else 0


@compiled("int64(int64)")
def lowest(ranks: int) -> int:
    """The lowest of a set of ranks."""
    return int(trailing_zeros(ranks))


@compiled("int64(int64)")
def seat_at(seat: int) -> int:
    """A seat's *base*: where its part of a state begins."""
    return at.SEATS + at.SEAT_SIZE * seat


@compiled("int64(state)")
def seat_after(state: State) -> int:
    """The one that follows the seat to move."""
    return int(state[at.TO_MOVE] + 1 if state[at.TO_MOVE] + 1 < state[at.PLAYERS] else 0)


@compiled("boolean(state, int64)")
def is_swoop_card(state: State, rank: int) -> bool:
    return bool((state[at.SWOOP_RANKS] >> rank) & 1)


@compiled("int64(state, int64)")
def above(state: State, rank: int) -> int:
    """The set of ordinary ranks above this one."""
    return int(at.ANY_RANK & -(2 << rank) & ~state[at.SWOOP_RANKS])


@compiled("int64(state)")
def playable(state: State) -> int:
    """The set of ranks that the seat to move can play."""
    visible = int(state[seat_at(state[at.TO_MOVE]) + at.VISIBLE])
    if state[at.MAY_JOIN]:
        return visible & (1 << int(state[at.MAY_JOIN]))
    if state[at.MUST_BEAT]:
        return visible & above(state, state[at.MUST_BEAT])
    return visible & ~above(state, state[at.TOP]) if state[at.TOP] else visible


@compiled("int64(state, int64)")
def room(state: State, rank: int) -> int:
    """The most cards of a rank that one play may have."""
    if is_swoop_card(state, rank):
        return 1
    return 1000 if state[at.OVERFILL] else int(state[at.SWOOP_SET] - state[at.PILE + rank])


@compiled("boolean(state, int64)")
def allows(state: State, move: int) -> bool:
    """Whether a move is legal."""
    base = seat_at(state[at.TO_MOVE])
    is_free = not (state[at.MAY_JOIN] or state[at.MUST_BEAT])
    if state[at.OVER] or move < 0:
        return False
    if move == DONE:
        return bool(state[at.MAY_JOIN])
    if move == FLIP:
        return is_free and bool(state[base + at.UNCOVERED])
    if move == PICKUP:
        too_high = state[at.TOP] and state[base + at.VISIBLE] & above(state, state[at.TOP])
        return is_free and bool(too_high) and (bool(state[at.FREE_PICKUP]) or not playable(state))
    rank = rank_of(move)
    held = from_hand(move)
    shown = from_face_up(move)
    has_them = held <= state[base + at.HAND + rank] and shown <= state[base + at.FACE_UP + rank]
    return (
        bool((playable(state) >> rank) & 1)
        and bool(has_them)
        and 0 < held + shown <= room(state, rank)
    )


@compiled("int64(state, int64[::1])")
def legal(state: State, moves: NDArray[np.int64]) -> int:
    """Write the legal moves into `moves`, in the rules' order, and give their number."""
    if len(moves) < MOST_MOVES:
        raise ValueError("legal needs room for MOST_MOVES moves")
    base = seat_at(state[at.TO_MOVE])
    ranks = 0 if state[at.OVER] else playable(state)
    count = 0
    while ranks:
        rank = lowest(ranks)
        ranks &= ranks - 1
        most = room(state, rank)
        for held in range(min(state[base + at.HAND + rank], most) + 1):
            least_shown = 1 if held == 0 else 0
            for shown in range(least_shown, min(state[base + at.FACE_UP + rank], most - held) + 1):
                moves[count] = play(rank, held, shown)
                count += 1
    for move in range(FIRST_PLAY):
        if allows(state, move):
            moves[count] = move
            count += 1
    return count


@compiled("void(state, int64)")
def _take_pile(state: State, base: int) -> None:
    for rank in range(state[at.TOP], at.RANKS):
        count = state[at.PILE + rank]
        if count:
            state[base + at.HAND + rank] += count
            state[base + at.KNOWN + rank] += count
            state[base + at.VISIBLE] |= 1 << rank
            state[at.PILE + rank] = 0
    state[base + at.LEFT] += state[at.PILE_SIZE]
    state[base + at.IN_HAND] += state[at.PILE_SIZE]
    state[at.TOP] = state[at.PILE_SIZE] = 0


@compiled("boolean(state, int64, int64)")
def _put_on_pile(state: State, rank: int, count: int) -> bool:
    """Whether that is a swoop."""
    state[at.PILE + rank] += count
    if not (is_swoop_card(state, rank) or state[at.PILE + rank] >= state[at.SWOOP_SET]):
        state[at.TOP] = rank
        state[at.PILE_SIZE] += count
        return False
    for other in range(1, at.RANKS):
        state[at.PILE + other] = 0
    state[at.TOP] = state[at.PILE_SIZE] = state[at.QUIET] = 0
    return True


@compiled("void(state, int64, int64, int64, int64)")
def _lay(state: State, base: int, rank: int, held: int, shown: int) -> None:
    state[base + at.HAND + rank] -= held
    known = min(state[base + at.KNOWN + rank], held)
    state[base + at.KNOWN + rank] -= known
    state[at.SHOWN + rank] += held - known
    state[base + at.IN_HAND] -= held
    state[base + at.LEFT] -= held + shown
    if shown:
        state[base + at.FACE_UP + rank] -= shown
        state[base + at.UNCOVERED] += shown
        state[at.QUIET] = 0
        for slot in range(4):
            if shown and state[base + at.ON_TOP + slot] == rank:
                state[base + at.ON_TOP + slot] = 0
                shown -= 1
    if state[base + at.HAND + rank] + state[base + at.FACE_UP + rank] == 0:
        state[base + at.VISIBLE] &= ~(1 << rank)


@compiled("int64(state, int64)")
def _turn_over(state: State, base: int) -> int:
    slot = 0
    while slot < 3 and (state[base + at.ON_TOP + slot] or not state[base + at.UNDER + slot]):
        slot += 1
    card = int(state[base + at.UNDER + slot])
    state[base + at.UNDER + slot] = 0
    state[at.QUIET] = 0
    state[at.SHOWN + card] += 1
    state[base + at.UNCOVERED] -= 1
    state[base + at.LEFT] -= 1
    return card


@compiled("void(state, int64)")
def advance(state: State, move: int) -> None:
    """Make a move that is known to be legal."""
    base = seat_at(state[at.TO_MOVE])
    again = False
    state[at.MUST_BEAT] = state[at.MAY_JOIN] = 0
    state[at.QUIET] += 1
    if move >= FIRST_PLAY:
        rank = rank_of(move)
        held = from_hand(move)
        shown = from_face_up(move)
        _lay(state, base, rank, held, shown)
        again = _put_on_pile(state, rank, held + shown)
    elif move == FLIP:
        card = _turn_over(state, base)
        if state[at.TOP] and (above(state, state[at.TOP]) >> card) & 1:
            _take_pile(state, base)
        again = _put_on_pile(state, card, 1)
        if state[at.JOIN_FLIP] and not again:
            if (state[base + at.VISIBLE] >> card) & 1:
                state[at.MAY_JOIN] = card
                again = True
            else:
                state[base + at.POSSIBLE] &= ~(1 << card)
    elif move == PICKUP:
        if state[at.FREE_PICKUP]:
            state[at.MUST_BEAT] = state[at.TOP]
        else:
            state[base + at.POSSIBLE] &= above(state, state[at.TOP])
        _take_pile(state, base)
        again = True
    if not state[base + at.LEFT] or state[at.QUIET] >= state[at.STALL_MOVES]:
        state[at.OVER] = 1
        state[at.MUST_BEAT] = state[at.MAY_JOIN] = 0
    elif not again:
        state[at.TO_MOVE] = seat_after(state)


@compiled("void(state, int64)")
def step(state: State, move: int) -> None:
    if not allows(state, move):
        raise ValueError("that move is not legal here. Take one that `legal` gives")
    advance(state, move)
