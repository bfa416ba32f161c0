"""Dealing, and guessing the hidden cards. A generator is an array, and each game has its own."""

import numpy as np

from swoop.cards import HAND_SIZE
from swoop.fast import layout as at
from swoop.fast.compiling import compiled
from swoop.fast.engine import seat_at
from swoop.fast.layout import Rng, State
from swoop.fast.reading import find_seat

_MOST_CARDS = 16 * 54


@compiled("rng(uint64)", allocates=True)
def make_rng(seed: int) -> Rng:
    return np.full(1, seed, np.uint64)


@compiled("int64(rng, int64)")
def below(rng: Rng, limit: int) -> int:
    """A number from 0 to one less than `limit`, by SplitMix64."""
    rng[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = (rng[0] ^ (rng[0] >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(((mixed >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))


@compiled("int64(state, int64, int64)")
def unseen(state: State, seat: int, rank: int) -> int:
    """How many of a rank are in places that this seat cannot see."""
    base = find_seat(state, seat)
    in_pack = state[at.DECKS] * (2 if rank == 14 else 4)
    private = state[base + at.HAND + rank] - state[base + at.KNOWN + rank]
    return int(in_pack - state[at.SHOWN + rank] - private)


@compiled("int64(state, int64, int64, rng)")
def _draw(pool: State, size: int, ranks: int, rng: Rng) -> int:
    """Take a card from the first `size`: one of these ranks, if there is any."""
    place = below(rng, size)
    if not (ranks >> pool[place]) & 1:
        suitable = 0
        for other in range(size):
            if (ranks >> pool[other]) & 1:
                suitable += 1
                if below(rng, suitable) == 0:  # which makes each of them equally likely
                    place = other
    card = int(pool[place])
    pool[place] = pool[size - 1]
    return card


@compiled("void(state, int64)")
def recount(state: State, base: int) -> None:
    """Work out what follows from a seat's cards."""
    state[base + at.LEFT : base + at.POSSIBLE] = 0
    for rank in range(1, at.RANKS):
        visible = state[base + at.HAND + rank] + state[base + at.FACE_UP + rank]
        state[base + at.IN_HAND] += state[base + at.HAND + rank]
        state[base + at.LEFT] += visible
        if visible > 0:
            state[base + at.VISIBLE] |= 1 << rank
    for slot in range(4):
        if state[base + at.UNDER + slot]:
            state[base + at.LEFT] += 1
            if not state[base + at.ON_TOP + slot]:
                state[base + at.UNCOVERED] += 1


@compiled("void(state, rng)", allocates=True)
def deal(state: State, rng: Rng) -> None:
    """Begin a new deal, in which a random seat leads."""
    state[at.TO_MOVE :] = 0
    pool = np.empty(_MOST_CARDS, np.int16)
    size = 0
    for rank in range(1, at.RANKS):
        count = state[at.DECKS] * (2 if rank == 14 else 4)
        pool[size : size + count] = rank
        size += count
    for seat in range(state[at.PLAYERS]):
        base = seat_at(seat)
        for number in range(HAND_SIZE + 8):
            card = _draw(pool, size, at.ANY_RANK, rng)
            size -= 1
            if number < 4:
                state[base + at.ON_TOP + number] = card
                state[base + at.FACE_UP + card] += 1
                state[at.SHOWN + card] += 1
            elif number < 8:
                state[base + at.UNDER + number - 4] = card
            else:
                state[base + at.HAND + card] += 1
        state[base + at.POSSIBLE] = at.ANY_RANK
        recount(state, base)
    state[at.TO_MOVE] = below(rng, state[at.PLAYERS])


@compiled("void(state, int64, rng)", allocates=True)
def resample(state: State, seat: int, rng: Rng) -> None:
    """Draw afresh every card that this seat cannot see.

    Cards that were seen to be picked up stay. So does what a hand was shown to lack, where it can.
    """
    pool = np.empty(_MOST_CARDS, np.int16)
    size = 0
    for rank in range(1, at.RANKS):
        count = max(0, unseen(state, seat, rank))
        pool[size : size + count] = rank
        size += count
    for limited_now in (True, False):  # the hands that only some cards suit come first
        for other in range(state[at.PLAYERS]):
            base = seat_at(other)
            is_limited = state[base + at.POSSIBLE] != at.ANY_RANK
            if other != seat and is_limited == limited_now:
                hidden = state[base + at.IN_HAND]
                for rank in range(1, at.RANKS):
                    state[base + at.HAND + rank] = state[base + at.KNOWN + rank]
                    hidden -= state[base + at.KNOWN + rank]
                for _ in range(hidden):
                    card = _draw(pool, size, state[base + at.POSSIBLE], rng)
                    state[base + at.HAND + card] += 1
                    size -= 1
                recount(state, base)
    for other in range(state[at.PLAYERS]):
        for place in range(seat_at(other) + at.UNDER, seat_at(other) + at.UNDER + 4):
            if state[place]:
                state[place] = _draw(pool, size, at.ANY_RANK, rng)
                size -= 1
