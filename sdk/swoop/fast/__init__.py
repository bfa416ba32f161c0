"""The rules on flat arrays, compiled by numba. See docs/reference/training-reference.md.

The names below are its public interface.
"""

try:
    import numba  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "swoop.fast needs numba. Install Swoop Arena with its extra, as in pip install '.[rl]'; "
        "or, for an event, add `packages: [numba]` to its file",
        name="numba",
    ) from error

from swoop.actions import to_action, to_move
from swoop.fast.chance import below, deal, make_rng, resample
from swoop.fast.compiling import njit
from swoop.fast.engine import (
    DONE,
    FLIP,
    MOST_MOVES,
    PICKUP,
    from_face_up,
    from_hand,
    legal,
    play,
    rank_of,
    step,
)
from swoop.fast.reading import face_up, hand, is_over, left, margin, pile, points, seat_to_move, top
from swoop.fast.rollouts import WEIGHTS, choose, play_out, try_moves
from swoop.fast.states import from_deal, from_view, new_state

__all__ = [
    "DONE",
    "FLIP",
    "MOST_MOVES",
    "PICKUP",
    "WEIGHTS",
    "below",
    "choose",
    "deal",
    "face_up",
    "from_deal",
    "from_face_up",
    "from_hand",
    "from_view",
    "hand",
    "is_over",
    "left",
    "legal",
    "make_rng",
    "margin",
    "new_state",
    "njit",
    "pile",
    "play",
    "play_out",
    "points",
    "rank_of",
    "resample",
    "seat_to_move",
    "step",
    "to_action",
    "to_move",
    "top",
    "try_moves",
]
