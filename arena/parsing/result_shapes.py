"""The shapes that a file of results can have, and how one row of each is read.

A row gives each of its bots a *mark*. In a match, the lower mark is the better.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from arena.errors import Invalid, Remedy
from arena.parsing.csv_rows import CsvFile

MATCH = ("match", "matchid", "matchno", "matchnumber", "game", "gameid", "gameno", "gamenumber")
_BOT = ("bot", "player", "engine", "agent", "name", "team")
_PLACE = ("place", "rank", "position", "finish")
_SCORE = ("score", "points", "total")
_SIDES = [
    *(("white", "black"), ("home", "away"), ("hometeam", "awayteam")),
    *((word + one, word + other) for word in _BOT for one, other in ("12", "ab")),
]
_PLACE_CELL = re.compile(r"[+=#]?([0-9]{1,6})(?:st|nd|rd|th|=|\.|[.,](0{1,2}|50?))?", re.IGNORECASE)
_NUMBER = re.compile(r"[+-]?([0-9]{1,15}([.,][0-9]*)?|[.,][0-9]+)([eE][+-]?[0-9]{1,2})?")
_DRAWS = ("draw", "drawn", "tie", "tied", "=")
_YES, _NO = ("1", "true", "yes", "y", "x", *_DRAWS), ("", "0", "false", "no", "n")

Marks = Sequence[tuple[str, float]]


class Shape(NamedTuple):
    read: Callable[[list[str]], Marks]  # raises Invalid
    whole_match: bool  # whether each row is one
    has_places: bool = False
    remark: str | None = None


def is_header(headings: Sequence[str]) -> bool:
    has = set(headings).intersection
    if has(MATCH) and has(_BOT) and has(_PLACE + _SCORE):
        return True
    return any(len(has(sides)) == 2 for sides in (("winner", "loser"), *_SIDES))


def shape_of(file: CsvFile, high_wins: bool | None) -> Shape:
    """`high_wins` is None unless the user has said which end of a score is the better."""
    bot, place, score = map(file.column, (_BOT, _PLACE, _SCORE))
    if file.column(MATCH) is not None and bot is not None and (place, score) != (None, None):
        mark = place if score is None or (high_wins is None and place is not None) else score
        assert mark is not None
        return _seat_a_row(file, bot, mark, high_wins, mark == place and high_wins is None)
    for sides in _SIDES:
        first, second = (file.column([side]) for side in sides)
        if first is not None and second is not None:
            return _two_sides(file, sides, first, second, high_wins)
    return _winner_and_loser(file)


def _seat_a_row(
    file: CsvFile, bot: int, mark: int, high_wins: bool | None, is_place: bool
) -> Shape:
    sign = 1 if is_place else _sign(file, high_wins)

    def read(cells: list[str]) -> Marks:
        value = _place(cells[mark]) if is_place else sign * _score(cells[mark], file.delimiter)
        return [(cells[bot], value)]

    used = file.headings[bot], file.headings[mark]
    remark = 'The bots were read from "{}", and how they did from "{}".'.format(*used)
    return Shape(
        read, False, is_place, None if used in (("bot", "place"), ("bot", "score")) else remark
    )


def _two_sides(
    file: CsvFile, sides: tuple[str, str], first: int, second: int, high_wins: bool | None
) -> Shape:
    outcome = file.column(("result", "outcome", "winner"))
    one, other = (
        file.column(
            [name for word in _SCORE for name in (side + word, word + side, word + side[-1])]
        )
        for side in sides
    )
    if outcome is None and one is not None and other is not None:
        sign = _sign(file, high_wins)
        return Shape(
            lambda cells: [
                (cells[side], sign * _score(cells[score], file.delimiter))
                for side, score in ((first, one), (second, other))
            ],
            True,
        )
    column = file.column(_SCORE) if outcome is None else outcome
    if column is None:
        raise Invalid(f'{file.path}: it names two sides, but has no column "result". Add one.')
    names_winner = file.headings[column] == "winner"

    def read(cells: list[str]) -> Marks:
        cell, bots = cells[column], (cells[first], cells[second])
        if cell in bots and (names_winner or not _NUMBER.fullmatch(cell)):
            lead = 1.0 if cell == bots[0] else -1.0
        elif cell.lower() in sides or cell.lower() in _DRAWS:
            lead = (cell.lower() == sides[0]) - (cell.lower() == sides[1])
        elif names_winner:
            raise Invalid(f'the winner "{cell[:40]}" is neither side. Write its name, or draw.')
        else:
            lead = _lead(cell, high_wins)
        return [(bots[0], -lead), (bots[1], lead)]

    remark = f'A result is read from the side of "{sides[0]}": 1-0, or 1, is its win.'
    return Shape(read, True, remark=None if names_winner or sides[0] == "white" else remark)


def _winner_and_loser(file: CsvFile) -> Shape:
    winner, loser = file.column(["winner"]), file.column(["loser"])
    draw, result = (
        file.column(("draw", "drawn", "tie", "tied", "isdraw")),
        file.column(("result", "outcome")),
    )

    def read(cells: list[str]) -> Marks:
        assert winner is not None and loser is not None
        flag, said = ("" if column is None else cells[column].lower() for column in (draw, result))
        if flag not in _YES + _NO:
            raise Invalid(f'"{flag[:40]}" does not say whether it was a draw. Write yes or no.')
        if {cells[winner].lower(), cells[loser].lower()}.intersection(_DRAWS):
            raise Invalid('a draw must name both bots. Mark it with yes in a column "draw".')
        is_draw = flag in _YES or said in _DRAWS or re.fullmatch(r"(.+?) ?[-–:] ?\1", said)
        return [(cells[winner], 0), (cells[loser], 0 if is_draw else 1)]

    return Shape(read, True)


def _sign(file: CsvFile, high_wins: bool | None) -> int:
    if high_wins is None:
        raise Invalid(
            f"{file.path} has no places, only numbers that may be won or lost.", Remedy.SAY_WHO_WINS
        )
    return -1 if high_wins else 1


def _place(cell: str) -> float:
    if (
        not (found := _PLACE_CELL.fullmatch(cell))
        or (place := float(f"{found[1]}.{found[2] or 0}")) == 0.5
    ):
        remedy = Remedy.SAY_WHO_WINS if _NUMBER.fullmatch(cell) else None
        what = f'"{cell[:40]}" is not a place' if cell else "its place is empty"
        raise Invalid(f"{what}. Write 1 for the winner, then 2, 3 and so on.", remedy)
    return place


def _score(cell: str, delimiter: str) -> float:
    text = cell.replace("−", "-").replace("½", ".5").replace("1/2", ".5")
    if not _NUMBER.fullmatch(text):
        raise Invalid(f'"{cell[:40]}" is not a score. Write a plain number.')
    if re.fullmatch(f"[+-]?[1-9][0-9]{{0,2}}[,{'.' * (delimiter == ';')}][0-9]{{3}}", text):
        raise Invalid(
            f'"{cell}" may be thousands or a fraction. Leave out any thousands separator.'
        )
    return float(text.replace(",", "."))


def _lead(cell: str, high_wins: bool | None) -> float:
    """Above 0 if the first side won."""
    parts = re.split(r" ?[-–:] ?", cell)
    try:
        scores = [_score(part, ",") for part in parts]
    except Invalid:
        scores = []
    if len(scores) == 1 and scores[0] in (0, 0.5, 1):
        scores.append(1 - scores[0])
    if len(scores) != 2:
        raise Invalid(f'"{cell[:40]}" is not a result. Write 1-0, 0-1 or 1/2-1/2.')
    if high_wins is None and scores[0] != scores[1] and sorted(scores) != [0, 1]:
        raise Invalid(f'"{cell}" does not say who won.', Remedy.SAY_WHO_WINS)
    return (scores[0] - scores[1]) * (-1 if high_wins is False else 1)
