"""Step through a record with the engine."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.errors import NotFound
from arena.records import Fault, Record
from arena.wording import plural
from swoop import Cards, Game, Move, Moved, Rank, Scored
from swoop.game import recorded_game


class Place(NamedTuple):
    """A move of a match. Both count from 0, and a deal as it was dealt is its move -1."""

    deal: int
    move: int

    def require_in(self, record: Record) -> None:
        if self.deal >= len(record.deals):
            raise NotFound(f"Match {record.match} has only {plural(len(record.deals), 'deal')}.")
        moves = len(record.deals[self.deal].moves.split())
        if self.move >= moves:
            raise NotFound(f"Deal {self.deal + 1} has only {plural(moves, 'move')}.")


class Moment(NamedTuple):
    """Just before a move. `game` moves on with the playback, so read it at once."""

    game: Game
    deal: int
    number: int  # of the move within its deal
    move: Move
    faults: list[Fault]


def play_back(record: Record) -> Iterator[Moment]:
    game, faults = _begin(record)
    for index, deal in enumerate(record.deals):
        for number, (_, move) in enumerate(deal.steps()):
            yield Moment(game, index, number, move, faults.get((index, number), []))
            game.step(move)


def moment_at(record: Record, deal: int, number: int) -> Moment:
    return next(
        moment for moment in play_back(record) if (moment.deal, moment.number) == (deal, number)
    )


class Frame(NamedTuple):
    """The whole table just after a move; or, for move 0, as it was dealt."""

    deal: int
    move: int
    cards: tuple[Cards, ...]
    pile: tuple[Rank, ...]
    to_move: int | None
    totals: tuple[int, ...]
    moved: Moved | None = None
    scored: Scored | None = None  # if that move ended the deal
    faults: Sequence[Fault] = ()

    @property
    def place(self) -> Place:
        """Of the move that led to it."""
        return Place(self.deal, self.move - 1)


def frames(record: Record) -> Iterator[Frame]:
    game, faults = _begin(record)
    for index, stored in enumerate(record.deals):
        deal = game.deal
        cards = list(map(deal.cards, range(game.players)))
        yield Frame(
            deal=index,
            move=0,
            cards=tuple(cards),
            pile=(),
            to_move=deal.to_move,
            totals=game.totals,
        )
        for number, (seat, move) in enumerate(stored.steps()):
            moved = game.step(move)
            cards[seat] = deal.cards(seat)
            yield Frame(
                deal=index,
                move=number + 1,
                cards=tuple(cards),
                pile=tuple(deal.pile),
                to_move=None if deal.over else deal.to_move,
                totals=game.totals,
                moved=moved,
                scored=Scored(deal.points, deal.stalled) if deal.over else None,
                faults=faults.get((index, number), ()),
            )


def _begin(record: Record) -> tuple[Game, dict[tuple[int, int], list[Fault]]]:
    """The game as it started, and the faults by deal and move."""
    game = recorded_game([deal.cards for deal in record.deals], len(record.seats), record.rules)
    faults: dict[tuple[int, int], list[Fault]] = {}
    for fault in record.faults:
        faults.setdefault((fault.deal, fault.move), []).append(fault)
    return game, faults
