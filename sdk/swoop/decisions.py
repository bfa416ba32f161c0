"""Turn an export of matches into training data."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec

from swoop.cards import Cards
from swoop.game import recorded_game
from swoop.moves import AnyMove, Move
from swoop.rules import Rules
from swoop.view import View


class _Deal(msgspec.Struct):
    cards: list[Cards]
    moves: list[AnyMove]


class _Fault(msgspec.Struct):
    seat: int
    deal: int
    move: int


class _Match(msgspec.Struct):
    rules: Rules
    seats: list[str]
    deals: list[_Deal]
    faults: list[_Fault]
    forfeits: list[int]


def read_decisions(
    path: str | os.PathLike[str] | Iterable[Mapping[str, Any]], bot: str | None = None
) -> Iterator[tuple[View, Move]]:
    """Each view that a bot was given, with its move; by default, of every bot.

    It takes an export's path, or the records themselves. The moves that the referee made for a
    bot, after a fault or a forfeit, are left out.
    """
    names: set[str] = set()
    is_file = isinstance(path, str | os.PathLike)
    lines = _lines(path) if isinstance(path, str | os.PathLike) else map(json.dumps, path)
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            match = msgspec.json.decode(line, type=_Match)
            names.update(match.seats)
            if bot is None or bot in match.seats:
                yield from _decisions(match, bot)
        except (ValueError, IndexError) as error:
            place = f"{path}, line {number}" if is_file else f"record {number}"
            raise ValueError(
                f"{place}: this is not a match's record ({error}). Write the file with "
                "`arena export`, and no --format"
            ) from None
    if is_file and not names:
        raise ValueError(f"{path} has no matches. Check that `arena export` succeeded")
    if bot is not None and bot not in names:
        raise ValueError(f"the matches have no bot {bot!r}, but only {', '.join(sorted(names))}")


def _lines(path: str | os.PathLike[str]) -> Iterator[str]:
    with open(path, "rb") as file:
        encoding = json.detect_encoding(file.read(4))  # PowerShell's > writes UTF-16
    with open(path, encoding=encoding, errors="replace") as lines:
        yield from lines


def _decisions(match: _Match, bot: str | None) -> Iterator[tuple[View, Move]]:
    game = recorded_game([deal.cards for deal in match.deals], len(match.seats), match.rules)
    faults = {(fault.seat, fault.deal, fault.move) for fault in match.faults}
    forfeited_at = {  # its last fault
        fault.seat: (fault.deal, fault.move)
        for fault in match.faults
        if fault.seat in match.forfeits
    }
    for deal, played in enumerate(match.deals):
        for number, move in enumerate(played.moves):
            seat = game.to_move
            has_forfeited = seat in forfeited_at and forfeited_at[seat] <= (deal, number)
            by_referee = has_forfeited or (seat, deal, number) in faults
            if not by_referee and bot in (None, match.seats[seat]):
                yield game.view(), move
            game.step(move)
