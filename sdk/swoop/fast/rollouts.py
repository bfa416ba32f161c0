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
_RANK, _FLIP_ON = 0, 14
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
WEIGHTS[_RANK:_FLIP_ON], WEIGHTS[_FLIP_ON:_CARD] = [24, *range(3, 40, 3)], [60, *[-2] * 12, 60]
WEIGHTS[[_CARD, _SHOWN, _SWOOP, _PICKUP]] = 1, 4, 20, -3


@compiled("int64(state, float64[::1])")
def choose(state: State, weights: Floats) -> int:
    """The legal move that scores best. It plays as many of a rank as will go, and does not peek."""
    if len(weights) != len(WEIGHTS):
        raise ValueError("the rule of thumb has 38 weights")
    own, fewest = seat_at(state[at.TO_MOVE]), 1000
    for seat in range(state[at.PLAYERS]):
        fewest = min(fewest, state[seat_at(seat) + at.LEFT])
    after = seat_at(seat_after(state))
    floor = 1  # the next seat's lowest known card
    while floor < 14 and not state[after + at.FACE_UP + floor] + state[after + at.KNOWN + floor]:
        floor += 1
    best, highest, ranks = DONE, -np.inf, playable(state)
    while ranks:
        rank = lowest(ranks)
        ranks &= ranks - 1
        shown = min(state[own + at.FACE_UP + rank], room(state, rank))
        held = min(state[own + at.HAND + rank], room(state, rank) - shown)
        count, short = held + shown, state[at.SWOOP_SET] - state[at.PILE + rank] - held - shown
        score = weights[_SHOWN] * shown
        if is_swoop_card(state, rank):
            score += weights[_RANK] + weights[_LATE_SWOOP_CARD] * (fewest <= 5)
            score += weights[_SWOOPED] * state[at.PILE_SIZE]
        else:
            score += weights[_RANK + rank] + weights[_CARD] * count
            score += weights[_LATE_POINTS] * (fewest <= 5) * count * min(rank, 10)
            if short <= 0:
                score += weights[_SWOOP] + weights[_SWOOPED] * state[at.PILE_SIZE]
            else:
                score += weights[_LEAVES_THREE] * (short == 1) + weights[_BLOCKS] * (rank < floor)
        if score > highest:
            best, highest = play(rank, held, shown), score
    risked = state[at.PILE_SIZE] * (state[at.TOP] < 13)
    flip = weights[_FLIP_ON + state[at.TOP]] + weights[_RISKED] * risked
    if flip > highest and allows(state, FLIP):
        best, highest = FLIP, flip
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
    seat, guess, trial, sums = state[at.TO_MOVE], state.copy(), state.copy(), np.zeros(len(moves))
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
