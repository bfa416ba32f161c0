"""Where everything lies in a state: one deal, with its rules, in a flat array of int16.

A run of counts is indexed by rank, so its first place is unused.
"""

import numpy as np
from numpy.typing import NDArray

State = NDArray[np.int16]
Rng = NDArray[np.uint64]
RANKS = 15
ANY_RANK = (1 << RANKS) - 2  # a set of ranks has a bit for each

PLAYERS, DECKS, FREE_PICKUP, OVERFILL, JOIN_FLIP, SWOOP_RANKS, SWOOP_SET, STALL_MOVES = range(8)
TO_MOVE, TOP, PILE_SIZE, MUST_BEAT, MAY_JOIN, QUIET, OVER = range(8, 15)
PILE = OVER + 1
SHOWN = PILE + RANKS  # the cards that everyone has seen in this deal, wherever they are now
SEATS = SHOWN + RANKS

# Within a seat, counted from its base
HAND = 0
FACE_UP = HAND + RANKS
KNOWN = FACE_UP + RANKS  # of its hand, the cards that everyone saw it pick up
ON_TOP = KNOWN + RANKS  # the four slots' face-up cards; 0 for none
UNDER = ON_TOP + 4  # their mystery cards
LEFT, IN_HAND, UNCOVERED = range(UNDER + 4, UNDER + 7)
VISIBLE = UNCOVERED + 1  # the set of ranks that it has in hand or face up
POSSIBLE = VISIBLE + 1  # the set that its moves leave possible for the rest of its hand
SEAT_SIZE = POSSIBLE + 1
