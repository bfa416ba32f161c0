"""What parted two level bots, with the figures."""

import math
from typing import Literal, NamedTuple

DecidedBy = Literal["points", "seed", "lot"]


class TieBreak(NamedTuple):
    by: DecidedBy
    figures: str  # the upper bot's first

    def told(self, above: str, below: str) -> str:
        return f"{above} was level with {below}, and is ahead by {self.by}: {self.figures}."


def by_points_a_deal(above: float, below: float, is_of_score: bool = False) -> TieBreak:
    """A bot that forfeited every match has infinitely many."""
    a_deal = "a deal in the matches that Score counts" if is_of_score else "a deal"
    if above == math.inf:
        return TieBreak("lot", "both forfeited every match")
    if below == math.inf:
        return TieBreak("points", f"{above:.1f} {a_deal}, and the other forfeited every match")
    if above == below:
        return TieBreak("lot", f"both had {above:.1f} points {a_deal}")
    ours, theirs = _told_apart(above, below)
    return TieBreak("points", f"{ours} {a_deal}, against {theirs}")


def by_points_at_table(above: float, below: float, seeds: tuple[int, int]) -> TieBreak:
    """The points are those above the mean of each one's table."""
    if above == below:
        return TieBreak("seed", f"{seeds[0]} against {seeds[1]}, with equal points")
    ours, theirs = _told_apart(above, below, "+")
    return TieBreak("points", f"{ours} from its table's mean, against {theirs}")


def _told_apart(one: float, other: float, sign: str = "") -> tuple[str, str]:
    """With as many decimals as it takes."""
    digits = next((n for n in range(1, 9) if round(one, n) != round(other, n)), 9)
    return f"{one:{sign}.{digits}f}", f"{other:{sign}.{digits}f}"
