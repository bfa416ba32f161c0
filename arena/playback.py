"""Step through a record with the engine."""

from collections.abc import Iterator
from typing import NamedTuple

from arena.records import Fault, Record
from swoop import Game, Move
from swoop.game import game_with


class Moment(NamedTuple):
    """Just before a move. `game` moves on with the playback, so read it at once."""

    game: Game
    deal: int
    number: int  # of the move within its deal
    move: Move
    faults: list[Fault]


def play_back(record: Record) -> Iterator[Moment]:
    game = game_with(lambda deal: record.deals[deal].cards, len(record.seats), record.rules)
    faults: dict[tuple[int, int], list[Fault]] = {}
    for fault in record.faults:
        faults.setdefault((fault.deal, fault.move), []).append(fault)
    for index, deal in enumerate(record.deals):
        for number, (_, move) in enumerate(deal.steps()):
            yield Moment(game, index, number, move, faults.get((index, number), []))
            game.step(move)
