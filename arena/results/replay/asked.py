"""What a bot did when it was asked for one move of a stored match."""

from typing import NamedTuple

from swoop import Move


class Asked(NamedTuple):
    bot: str
    position: str
    move: Move | None
    fault: str | None  # an illegal move has both
    printed: str
    mover: str  # these two are of the match
    played: Move
    earlier: int  # moves that the seat had made
    differing: int  # of those, how many this bot would not have


class Debugging(NamedTuple):
    """For a bot that pdb cannot stop."""

    commands: list[str]
    earlier: int  # calls of its `choose`, before the one that is wanted
