"""What one player knows at one moment."""

from msgspec import Struct

from swoop.cards import Rank
from swoop.events import Event
from swoop.moves import Move
from swoop.rules import Rules


class Seat(Struct, frozen=True, gc=False):
    """What everyone can see of one seat. `mystery` counts its unflipped cards, covered or not."""

    hand_size: int
    face_up: tuple[Rank, ...]
    mystery: int
    total: int


class View(Struct, frozen=True):
    """All that the player at `seat` knows."""

    rules: Rules
    seat: int
    deal: int
    hand: tuple[Rank, ...]  # lowest first
    pile: tuple[Rank, ...]  # bottom card first
    must_beat: Rank | None
    may_join: Rank | None
    quiet: int
    seats: tuple[Seat, ...]
    legal: tuple[Move, ...]  # empty unless this seat is to move
    history: tuple[Event, ...]  # this deal so far, from its `Dealt` on
    bank_ms: int | None = None  # None where there is no clock

    @property
    def me(self) -> Seat:
        """Your own entry in `seats`."""
        return self.seats[self.seat]

    @property
    def top(self) -> Rank | None:
        """The top card of the pile, or None if it is empty."""
        return self.pile[-1] if self.pile else None

    @property
    def plays(self) -> list[Move]:
        """The legal moves that are plays, lowest rank first."""
        return [move for move in self.legal if move.kind == "play"]

    def __str__(self) -> str:
        """The position, as `swoop.testing.position` reads it."""
        from swoop.positions import write_position  # which builds on this module

        return write_position(self)
