"""What happens in a match, as a seat is told it."""

from msgspec import Struct

from swoop.cards import Rank
from swoop.moves import AnyMove


class Dealt(Struct, frozen=True, tag="deal"):
    """A deal begins. `hand` is your own; `face_up` has every seat's cards."""

    deal: int
    first: int
    hand: tuple[Rank, ...]
    face_up: tuple[tuple[Rank, ...], ...]


class Moved(Struct, frozen=True, tag="move", omit_defaults=True, gc=False):
    """A seat moved: the card that it `flipped`, and the pile if `taken` or `cleared` by a swoop."""

    seat: int
    move: AnyMove
    flipped: Rank | None = None
    taken: tuple[Rank, ...] = ()
    cleared: tuple[Rank, ...] = ()


class Scored(Struct, frozen=True, tag="score"):
    """A deal ended, with these penalty points for each seat."""

    points: tuple[int, ...]
    stalled: bool


Event = Dealt | Moved | Scored
