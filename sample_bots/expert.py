"""Look ahead at every turn, in the compiled engine, under a rule of thumb tuned by self-play.

It needs numba: Swoop Arena's extra `rl`, or `packages: [numba]` in an event's file.
The number of rollouts is fixed, and not set by the clock, so a match can be played again exactly.
"""

import numpy as np

from swoop import Bot, Move, View, fast

# What training/tune_expert.py printed. `fast.choose` says what each is for.
WEIGHTS = {
    "classic": """
        7.6 -9.3 -1.5 3.7 9.2 11.0 13.0 17.4 21.2 27.3 23.5 33.7 38.4 44.5 41.3 31.2 31.8 29.3
        33.7 29.6 31.6 30.7 6.7 32.6 1.9 39.2 46.0 48.9 -1.8 8.9 35.1 1.5 1.3 39.6 1.7 -0.6 -8.0
        -22.7
    """,
    "open": """
        15.7 -3.8 -0.6 3.6 10.4 12.1 14.6 18.0 20.7 25.3 35.5 31.8 31.1 36.1 74.5 1.5 7.9 16.8
        17.0 22.9 39.0 30.6 17.1 36.8 -9.5 -1.2 60.8 64.9 0.5 14.4 43.9 2.5 -2.7 43.0 2.2 -15.7
        3.2 -38.4
    """,
}
HEATS = ((24, 3), (150, 1))  # the guesses of each, and how many moves go on from it
TRUST = 1.5  # points by which the rollouts must beat the rule of thumb


class Expert(Bot):
    def __init__(self) -> None:
        preset = "open" if self.rules.free_pickup else "classic"
        self.weights = np.array(WEIGHTS[preset].split(), float)
        self.chance = fast.make_rng(self.rng.getrandbits(63))

    def choose(self, view: View) -> Move:
        if len(view.legal) == 1:
            return view.legal[0]
        state = fast.from_view(view)
        usual = fast.choose(state, self.weights)
        # Of each rank, try only the fullest play, so that the candidates really differ.
        ideas = {
            move.rank if move.kind == "play" else move.kind: fast.to_action(move)
            for move in sorted(view.legal, key=lambda move: (move.count, move.face_up))
        }
        moves = np.array(sorted({usual, *ideas.values()}))
        for guesses, kept in HEATS:
            if len(moves) > kept:
                margins = fast.try_moves(state, moves, guesses, self.weights, self.chance)
                moves = moves[np.argsort(-margins - TRUST * (moves == usual), kind="stable")[:kept]]
        return fast.to_move(moves[0])
