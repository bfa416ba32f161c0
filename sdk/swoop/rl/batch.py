"""Many games at once, compiled."""

import hashlib
import secrets

import numpy as np
from numpy.typing import ArrayLike, NDArray

from swoop.fast import MOST_MOVES, deal, legal, margin, new_state
from swoop.fast import layout as at
from swoop.fast.compiling import compiled
from swoop.fast.engine import advance, allows, seat_at
from swoop.fast.layout import Rng, State
from swoop.rl.codec import CARD, CARDS, REWARD, SEAT_SIZE, TABLE_SIZE, Codec
from swoop.rules import Rules

Floats = NDArray[np.float32]
_CARD = np.float32(CARD)
_HALF_CARD = np.float32(CARD / 2)


class Batch:
    """Each array has a row for each game. `step` makes new arrays, so the old ones can be kept."""

    def __init__(
        self,
        games: int,
        players: int = 4,
        rules: Rules | None = None,
        seed: int | str | None = None,
    ) -> None:
        if games < 1:
            raise ValueError(f"a Batch needs 1 game or more, not {games}")
        self.codec = Codec(players, rules)
        stream = hashlib.shake_256(str(secrets.token_hex(16) if seed is None else seed).encode())
        self._rngs = np.frombuffer(stream.digest(8 * games), "<u8").astype(np.uint64).reshape(-1, 1)
        self.states = np.tile(new_state(players, rules), (games, 1))  # as `swoop.fast` takes them
        for state, rng in zip(self.states, self._rngs, strict=True):
            deal(state, rng)
        self.rewards = np.zeros((games, players), np.float32)
        self.done = np.zeros(games, bool)
        self._look()

    def step(self, actions: ArrayLike) -> None:
        """Where a game ends, `done` and `rewards` tell of it; the other arrays show the next."""
        chosen = np.asarray(actions)
        if chosen.shape != self.done.shape or chosen.dtype.kind not in "iu":
            raise ValueError(f"step takes {len(self.done)} whole numbers, one for each game")
        rewards = np.zeros_like(self.rewards)
        done = np.zeros_like(self.done)
        game = _step(self.states, self._rngs, chosen.astype(np.int64), rewards, done)
        if game >= 0:
            raise ValueError(f"action {chosen[game]} is not legal in game {game}. Choose by `mask`")
        self.rewards = rewards
        self.done = done
        self._look()

    def _look(self) -> None:
        games = len(self.states)
        self.observation = np.empty((games, self.codec.size), np.float32)
        self.mask = np.zeros((games, self.codec.actions), np.int8)
        self.to_move = self.states[:, at.TO_MOVE].astype(np.int64)
        _describe(self.states, self.observation, self.mask, np.empty(MOST_MOVES, np.int64))


@compiled("int64(int16[:, ::1], uint64[:, ::1], int64[::1], float32[:, ::1], boolean[::1])")
def _step(
    states: State, rngs: Rng, actions: NDArray[np.int64], rewards: Floats, done: NDArray[np.bool_]
) -> int:
    """Gives the first game whose action is not legal, having changed nothing; or else -1."""
    for game in range(len(states)):
        if not allows(states[game], actions[game]):
            return game
    for game in range(len(states)):
        state = states[game]
        advance(state, actions[game])
        if state[at.OVER]:
            done[game] = True
            for seat in range(state[at.PLAYERS]):
                rewards[game, seat] = margin(state, seat) * REWARD
            deal(state, rngs[game])
    return -1


@compiled("void(state, float32[::1])")
def _observe(state: State, row: Floats) -> None:
    """Indexes into slices are constants, which spares numba's test for a negative one."""
    me = state[at.TO_MOVE]
    players = state[at.PLAYERS]
    top = state[at.TOP]
    decks = state[at.DECKS]
    mine = state[seat_at(me) :]
    for n in range(14):
        hand = mine[at.HAND + n + 1]
        seen = state[at.SHOWN + n + 1] + hand - mine[at.KNOWN + n + 1]
        row[n] = np.float32(hand) * _CARD
        row[14 + n] = np.float32(state[at.PILE + n + 1]) * _CARD
        row[28 + n] = 0
        row[42 + n] = np.float32(decks * (2 if n == 13 else 4) - seen) * _HALF_CARD
    if top:
        row[27 + top] = 1
    row[56] = state[at.PILE_SIZE] * CARDS
    row[57] = state[at.PILE + top] * CARD
    row[58] = state[at.MUST_BEAT] * CARDS
    row[59] = state[at.MAY_JOIN] > 0
    row[60] = state[at.QUIET] / state[at.STALL_MOVES]
    for turn in range(players):
        seat = me + turn
        if seat >= players:
            seat -= players
        theirs = state[seat_at(seat) :]
        part = row[TABLE_SIZE + SEAT_SIZE * turn :]
        covered = 0
        for n in range(14):
            shown = theirs[at.FACE_UP + n + 1]
            known = theirs[at.KNOWN + n + 1]
            part[n] = np.float32(shown) * _CARD
            part[14 + n] = np.float32(known) * _CARD
            covered += shown
        part[28] = theirs[at.IN_HAND] * CARDS
        part[29] = (covered + theirs[at.UNCOVERED]) * CARD
        part[30] = theirs[at.UNCOVERED] * CARD


@compiled("void(int16[:, ::1], float32[:, ::1], int8[:, ::1], int64[::1])")
def _describe(
    states: State, observations: Floats, masks: NDArray[np.int8], moves: NDArray[np.int64]
) -> None:
    for game in range(len(states)):
        _observe(states[game], observations[game])
        for number in range(legal(states[game], moves)):
            masks[game, moves[number]] = 1
