"""What one player knows at one moment."""

from msgspec import Struct

from swoop.cards import Rank, write_cards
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
        """All but the rules and the history, in the notation that `positions.py` reads."""
        table = f"pile {write_cards(self.pile) or '-'}"
        if self.must_beat:
            table += f" beat {write_cards([self.must_beat])}"
        if self.may_join:
            table += f" join {write_cards([self.may_join])}"
        if self.quiet:
            table += f" quiet {self.quiet}"
        if self.deal:
            table += f" deal {self.deal}"
        parts = [table]
        for number, seat in enumerate(self.seats):
            part = (write_cards(self.hand) or "-") if number == self.seat else f"#{seat.hand_size}"
            if seat.face_up:
                part += f"+{write_cards(seat.face_up)}"
            if seat.mystery:
                part += f"/{seat.mystery}"
            if seat.total:
                part += f" ={seat.total}"
            parts.append(part)
        return " | ".join(parts)
