"""The options of the game, and its two presets."""

import math
from typing import Any

from msgspec import Struct, structs

from swoop.cards import CARDS_EACH, DECK, Rank

MIN_PLAYERS = 3
MAX_PLAYERS = 8
PRESETS: dict[str, dict[str, bool]] = {
    "classic": {},
    "open": {"free_pickup": True, "overfill": False, "join_flip": True},
}
# The upper ends keep a match, its messages and its record to a sensible size.
RANGES = {
    "target": (1, 100_000),
    "decks": (2, 16),
    "swoop_set": (2, 100),
    "stall_moves": (1, 10_000),
}


class Rules(Struct, frozen=True, kw_only=True):
    """One variant of Swoop. `Rules()` is the preset `classic`."""

    free_pickup: bool = False
    overfill: bool = True
    join_flip: bool = False
    target: int = 500
    decks: int | None = None
    swoop_ranks: tuple[Rank, ...] = (Rank.TEN, Rank.JOKER)
    swoop_set: int = 4
    stall_moves: int = 100

    def __post_init__(self) -> None:
        for option, (low, high) in RANGES.items():
            value = getattr(self, option)
            if value is not None and not low <= value <= high:
                raise ValueError(f"{option} must be from {low} to {high}, not {value}")
        ranks = tuple(sorted({Rank(rank) for rank in self.swoop_ranks}))
        if Rank.JOKER not in ranks:
            raise ValueError("swoop_ranks must include the joker, which has no place in the order")
        structs.force_setattr(self, "swoop_ranks", ranks)

    @classmethod
    def preset(cls, name: str, **options: Any) -> "Rules":
        """`classic` or `open`, with any options changed: `Rules.preset("open", target=300)`."""
        if name not in PRESETS:
            raise ValueError(f"there is no preset {name!r}. Choose {' or '.join(PRESETS)}")
        return cls(**{**PRESETS[name], **options})

    def points(self, rank: Rank) -> int:
        """The penalty for holding this card when the deal ends."""
        return 50 if rank in self.swoop_ranks else min(int(rank), 10)

    def pack(self, players: int) -> tuple[Rank, ...]:
        """Every card that is shuffled for this many players."""
        if not MIN_PLAYERS <= players <= MAX_PLAYERS:
            raise ValueError(f"Swoop is for {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}")
        pack = DECK * (self.decks or (players + 1) // 2)
        if len(pack) < players * CARDS_EACH:
            needed = math.ceil(players * CARDS_EACH / len(DECK))
            raise ValueError(
                f"{self.decks} decks cannot give {players} players {CARDS_EACH} cards each. "
                f"Use {needed} or more"
            )
        return pack


def or_classic(rules: Rules | None) -> Rules:
    """For a public function's argument."""
    if not isinstance(rules, Rules | None):
        raise TypeError(f'rules must be a Rules, such as Rules.preset("open"), not {rules!r}')
    return rules or Rules()
