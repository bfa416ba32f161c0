"""Rollouts under a rule of thumb whose weights are the caller's, so that it needs no compiling."""

import numpy as np
from numpy.typing import NDArray

from swoop.fast import layout as at
from swoop.fast.chance import resample
from swoop.fast.compiling import compiled
from swoop.fast.engine import (
    DONE,
    FLIP,
    PICKUP,
    advance,
    allows,
    is_swoop_card,
    lowest,
    play,
    playable,
    room,
    seat_after,
    seat_at,
)
from swoop.fast.layout import Rng, State
from swoop.fast.reading import margin

Floats = NDArray[np.float64]
# A play scores its rank's weight, or the swoop cards', and these. A flip scores by the top card.
_RANK = 0
_FLIP_ON = 14
(
    _CARD,  # for each card
    _SHOWN,  # for each face-up card
    _SWOOP,  # for completing a set
    _SWOOPED,  # for each card of the pile that it clears
    _LEAVES_THREE,  # for leaving a set that one card completes
    _LATE_SWOOP_CARD,  # for a swoop card, when anyone has five cards or fewer
    _LATE_POINTS,  # then, for each point that a play sheds
    _BLOCKS,  # for leaving a pile on which the next seat has no face-up or known card to play
    _RISKED,  # for each card of the pile that a flip might take
    _PICKUP,
) = range(28, 38)
WEIGHTS = np.zeros(38)  # a start: the rule of thumb of sample:search
WEIGHTS[_RANK] = 24  # for the swoop cards
WEIGHTS[_RANK + 1 : _FLIP_ON] = range(3, 40, 3)
WEIGHTS[_FLIP_ON:_CARD] = -2
WEIGHTS[_FLIP_ON] = 60  # on an empty pile
WEIGHTS[_FLIP_ON + 13] = 60  # on a king
WEIGHTS[_CARD] = 1
WEIGHTS[_SHOWN] = 4
WEIGHTS[_SWOOP] = 20
WEIGHTS[_PICKUP] = -3


@compiled("int64(state, float64[::1])")
def choose(state: State, weights: Floats) -> int:
    """The legal move that scores best. It plays as many of a rank as will go, and does not peek."""
    if len(weights) != len(WEIGHTS):
        raise ValueError("the rule of thumb has 38 weights")
    base = seat_at(state[at.TO_MOVE])
    fewest = 1000
    for seat in range(state[at.PLAYERS]):
        fewest = min(fewest, state[seat_at(seat) + at.LEFT])
    is_late = fewest <= 5
    after = seat_at(seat_after(state))
    floor = 1  # the next seat's lowest known card
    while floor < 14 and state[after + at.FACE_UP + floor] + state[after + at.KNOWN + floor] == 0:
        floor += 1

    best = DONE
    highest = -np.inf
    ranks = playable(state)
    while ranks:
        rank = lowest(ranks)
        ranks &= ranks - 1
        shown = min(state[base + at.FACE_UP + rank], room(state, rank))
        held = min(state[base + at.HAND + rank], room(state, rank) - shown)
        count = held + shown
        short = state[at.SWOOP_SET] - state[at.PILE + rank] - count  # of a set
        # The score is a sum of weights times features, some of which are true or false.
        score = weights[_SHOWN] * shown
        if is_swoop_card(state, rank):
            score += weights[_RANK] + weights[_LATE_SWOOP_CARD] * is_late
            score += weights[_SWOOPED] * state[at.PILE_SIZE]
        else:
            score += weights[_RANK + rank] + weights[_CARD] * count
            score += weights[_LATE_POINTS] * is_late * count * min(rank, 10)
            if short <= 0:
                score += weights[_SWOOP] + weights[_SWOOPED] * state[at.PILE_SIZE]
            else:
                score += weights[_LEAVES_THREE] * (short == 1) + weights[_BLOCKS] * (rank < floor)
        if score > highest:
            best = play(rank, held, shown)
            highest = score

    risked = state[at.PILE_SIZE] if state[at.TOP] < 13 else 0
    flip = weights[_FLIP_ON + state[at.TOP]] + weights[_RISKED] * risked
    if flip > highest and allows(state, FLIP):
        best = FLIP
        highest = flip
    return PICKUP if weights[_PICKUP] > highest and allows(state, PICKUP) else best


@compiled("void(state, float64[::1])")
def play_out(state: State, weights: Floats) -> None:
    """To the end of the deal, with every seat following `choose`."""
    while not state[at.OVER]:
        advance(state, choose(state, weights))


@compiled("float64[::1](state, int64[::1], int64, float64[::1], rng)", allocates=True)
def try_moves(
    state: State, moves: NDArray[np.int64], guesses: int, weights: Floats, rng: Rng
) -> Floats:
    """Each move's mean margin. All meet the same guesses, so luck cancels out between them."""
    seat = state[at.TO_MOVE]
    guess = state.copy()
    trial = state.copy()
    sums = np.zeros(len(moves))
    for move in moves:
        if not allows(state, move):
            raise ValueError("try_moves was given a move that is not legal")
    for _ in range(guesses):
        resample(guess, seat, rng)
        for number in range(len(moves)):
            for place in range(len(guess)):
                trial[place] = guess[place]
            advance(trial, moves[number])
            play_out(trial, weights)
            sums[number] += margin(trial, seat) / guesses
    return sums
