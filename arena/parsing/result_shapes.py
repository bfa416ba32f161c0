"""The shapes that a file of results can have, and how one row of each is read.

A row gives each of its bots a *mark*. In a match, the lower mark is the better.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from arena.errors import Invalid, Remedy
from arena.parsing.csv_rows import CsvFile, bare

MAX_BOTS = 2000
MAX_AT_TABLE = 64
MATCH = ("match", "matchid", "matchno", "matchnumber", "game", "gameid", "gameno", "gamenumber")
_BOT = ("bot", "player", "engine", "agent", "name", "team")
_PLACE = ("place", "rank", "position", "finish")
_SCORE = ("score", "points", "total")
_SIDES = [("white", "black"), ("home", "away"), ("hometeam", "awayteam"), ("left", "right")]
_SEAT_WORDS = (*_BOT, "model", "p")
_SIDES += [(word + first, word + second) for word in _SEAT_WORDS for first, second in ("12", "ab")]
_SIDES += [(word + "0", word + "1") for word in _SEAT_WORDS]
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_ORDINAL = re.compile(rf"(?:([0-9]{{1,2}})(?:st|nd|rd|th)|({'|'.join(_ORDINALS)}))(?:place)?")
_LIKE_A_PLAYER = re.compile(
    rf"({'|'.join(_BOT)}|opponent|rival|partner|winner|loser)(name)?([0-9]{{1,2}}|[a-h])?"
    rf"|p[0-9]{{1,2}}|{_ORDINAL.pattern}"
)
_TIED = re.compile(r"""[(\[]\s*['"].*[)\]]""")  # a tuple or a list, as pandas writes one
_PLACE_CELL = re.compile(r"[+=#]?([0-9]{1,6})(?:st|nd|rd|th|=|\.|[.,](0{1,2}|50?))?", re.IGNORECASE)
_NUMBER = re.compile(r"[+-]?([0-9]{1,15}([.,][0-9]*)?|[.,][0-9]+)([eE][+-]?[0-9]{1,2})?")
_DRAWS = ("draw", "drawn", "tie", "tied", "=")
_YES = ("1", "true", "yes", "y", "x", *_DRAWS)
_NO = ("", "0", "false", "no", "n")

Marks = Sequence[tuple[str, float]]


class Shape(NamedTuple):
    read: Callable[[list[str]], Marks]  # raises Invalid
    columns: Sequence[int]  # that hold its bots' names
    whole_match: bool  # whether each row is one
    has_places: bool = False
    remark: str | None = None


def is_header(headings: Sequence[str]) -> bool:
    def has_any(names: Sequence[str]) -> bool:
        return any(name in headings for name in names)

    if has_any(MATCH) and has_any(_BOT) and has_any(_PLACE + _SCORE):
        return True
    if {1, 2} <= set(map(_ordinal, headings)):
        return True
    pairs = [("winner", "loser"), *_SIDES]
    return any(first in headings and second in headings for first, second in pairs)


def shape_of(file: CsvFile, high_wins: bool | None) -> Shape:
    """`high_wins` is None unless the user has said which end of a score is the better."""
    bot = file.column(_BOT)
    place = file.column(_PLACE)
    score = file.column(_SCORE)
    if file.column(MATCH) is not None and bot is not None:
        if place is not None and high_wins is None:
            return _seat_a_row(file, bot, place, high_wins, is_place=True)
        mark = place if score is None else score
        if mark is not None:
            return _seat_a_row(file, bot, mark, high_wins, is_place=False)
    for sides in _SIDES:
        if all(side in file.headings for side in sides):
            seats = _seats_like(file, sides)
            if len(seats) > 2:
                return _several_seats(file, seats, high_wins)
            first, second = file.columns(sides)
            return _two_sides(file, sides, first, second, high_wins)
    if "winner" in file.headings and "loser" in file.headings:
        return _winner_and_loser(file)
    return _place_a_column(file)


def looks_like_a_player(heading: str) -> bool:
    return bool(_LIKE_A_PLAYER.fullmatch(heading))


def _ordinal(heading: str) -> int | None:
    found = _ORDINAL.fullmatch(heading)
    if not found:
        return None
    return int(found[1]) if found[1] else 1 + _ORDINALS.index(found[2])


def _seats_like(file: CsvFile, sides: tuple[str, str]) -> list[str]:
    """The headings of the same series, such as `player3`."""
    word = sides[0][:-1]
    if word not in _SEAT_WORDS:
        return list(sides)
    label = "[0-9]{1,2}" if sides[0][-1].isdigit() else "[a-h]"
    return [heading for heading in file.headings if re.fullmatch(word + label, heading)]


def _seat_a_row(
    file: CsvFile, bot: int, mark: int, high_wins: bool | None, is_place: bool
) -> Shape:
    sign = 1 if is_place else _sign(file, high_wins)

    def read(cells: list[str]) -> Marks:
        value = _place(cells[mark]) if is_place else sign * _score(cells[mark], file.delimiter)
        return [(cells[bot], value)]

    bot_heading = file.headings[bot]
    mark_heading = file.headings[mark]
    remark = None
    if bot_heading != "bot" or mark_heading not in ("place", "score"):
        remark = f'The bots were read from "{bot_heading}", and how they did from "{mark_heading}".'
    return Shape(read, [bot], whole_match=False, has_places=is_place, remark=remark)


def _own_column(file: CsvFile, side: str, words: Sequence[str]) -> int | None:
    """Such as `homescore`, `scorehome`, also for `hometeam`; or, for `player1`, `score1`."""
    sides = dict.fromkeys([side, side.removesuffix("team") or side])
    label = re.sub(r".*\D(?=\d)|.*(?=\D$)", "", side, count=1)
    names = [one + word for word in words for one in sides]
    names += [word + one for word in words for one in (*sides, label)]
    return file.column(names)


def _several_seats(file: CsvFile, seats: Sequence[str], high_wins: bool | None) -> Shape:
    """A seat is empty in a row that gives it neither a bot nor a mark."""
    bots = file.columns(seats)
    places = [_own_column(file, seat, _PLACE) for seat in seats]
    scores = [_own_column(file, seat, _SCORE) for seat in seats]
    has_places = None not in places and (high_wins is None or None in scores)
    marks = [column for column in (places if has_places else scores) if column is not None]
    if len(marks) < len(seats):
        return _seats_and_a_winner(file, bots, scores)
    is_place = has_places and high_wins is None
    sign = 1 if is_place else _sign(file, high_wins)

    def mark_of(cell: str) -> float:
        return _place(cell) if is_place else sign * _score(cell, file.delimiter)

    def read(cells: list[str]) -> Marks:
        pairs = ((cells[bot], cells[mark]) for bot, mark in zip(bots, marks, strict=True))
        return _at_least_two([(bot, mark_of(mark)) for bot, mark in pairs if bot or mark])

    return Shape(read, bots, whole_match=True, has_places=is_place)


def _seats_and_a_winner(file: CsvFile, bots: Sequence[int], scores: Sequence[int | None]) -> Shape:
    winner = file.column(["winner"])
    if winner is None:
        lacking = file.header[bots[scores.index(None)]]
        raise Invalid(
            f"{file.path}: it has {len(bots)} players in a row, but no score or place for "
            f'"{lacking}". Give each a column, such as score3 or place3; or add one called winner.'
        )

    def read(cells: list[str]) -> Marks:
        seated = [cells[bot] for bot in bots if cells[bot]]
        if cells[winner] not in seated and cells[winner].lower() not in _DRAWS:
            raise Invalid(f'the winner "{cells[winner][:40]}" is not among its players.')
        return _at_least_two([(bot, float(bot != cells[winner])) for bot in seated])

    remark = "Only the winner is given, so the others in a match were read as level."
    return Shape(read, [*bots, winner], whole_match=True, remark=remark)


def _place_a_column(file: CsvFile) -> Shape:
    """The last shape that `is_header` accepts: 1st, 2nd and so on."""
    places = {at: _ordinal(heading) or 0 for at, heading in enumerate(file.headings)}
    places = {at: place for at, place in places.items() if place}
    if file.column(("result", "outcome", "winner")) is not None:
        raise Invalid(
            f"{file.path}: its first and second may be places, or the order of play. Rename them "
            "player1 and player2; or, if they are places, delete the column with the result."
        )

    def read(cells: list[str]) -> Marks:
        return _at_least_two([(bot, places[at]) for at in places for bot in _bots_in(cells[at])])

    remark = f'The bots under "{file.header[min(places, key=places.__getitem__)]}" won.'
    return Shape(read, list(places), whole_match=True, remark=remark)


def _bots_in(cell: str) -> list[str]:
    """Those who tied are written as ('Ann', 'Bob')."""
    if _TIED.fullmatch(cell):
        return [name for _, name in re.findall(r"""(['"])(.*?)\1""", cell)]
    return [cell] if cell else []


def _at_least_two(marks: Marks) -> Marks:
    if len(marks) < 2:
        raise Invalid("it has fewer than two bots. Fill them in, or delete the row.")
    return marks


def _two_sides(
    file: CsvFile, sides: tuple[str, str], first: int, second: int, high_wins: bool | None
) -> Shape:
    outcome = file.column(("result", "outcome", "winner"))
    first_score = _own_column(file, sides[0], _SCORE)
    second_score = _own_column(file, sides[1], _SCORE)
    has_places = all(_own_column(file, side, _PLACE) is not None for side in sides)
    if outcome is None and has_places:
        return _several_seats(file, sides, high_wins)
    if outcome is None and first_score is not None and second_score is not None:
        sign = _sign(file, high_wins)

        def read_scores(cells: list[str]) -> Marks:
            return [
                (cells[first], sign * _score(cells[first_score], file.delimiter)),
                (cells[second], sign * _score(cells[second_score], file.delimiter)),
            ]

        return Shape(read_scores, [first, second], whole_match=True)
    column = file.column(_SCORE) if outcome is None else outcome
    if column is None:
        raise Invalid(f'{file.path}: it names two sides, but has no column "result". Add one.')
    names_winner = file.headings[column] == "winner"

    def read(cells: list[str]) -> Marks:
        cell = cells[column]
        bots = (cells[first], cells[second])
        if cell in bots and (names_winner or not _NUMBER.fullmatch(cell)):
            lead = 1.0 if cell == bots[0] else -1.0
        elif bare(cell) in sides:
            lead = 1 if bare(cell) == sides[0] else -1
        elif cell.lower() in _DRAWS:
            lead = 0
        elif names_winner:
            raise Invalid(f'the winner "{cell[:40]}" is neither side. Write its name, or draw.')
        else:
            lead = _lead(cell, high_wins)
        return [(bots[0], -lead), (bots[1], lead)]

    remark = None
    if not names_winner and sides[0] != "white":
        remark = f'A result is read from the side of "{sides[0]}": 1-0, or 1, is its win.'
    return Shape(read, [first, second, column], whole_match=True, remark=remark)


def _winner_and_loser(file: CsvFile) -> Shape:
    winner, loser = file.columns(["winner", "loser"])
    draw = file.column(("draw", "drawn", "tie", "tied", "isdraw"))
    result = file.column(("result", "outcome"))

    def read(cells: list[str]) -> Marks:
        flag = "" if draw is None else cells[draw].lower()
        said = "" if result is None else cells[result].lower()
        if flag not in _YES + _NO:
            raise Invalid(f'"{flag[:40]}" does not say whether it was a draw. Write yes or no.')
        if {cells[winner].lower(), cells[loser].lower()}.intersection(_DRAWS):
            raise Invalid('a draw must name both bots. Mark it with yes in a column "draw".')
        is_draw = flag in _YES or said in _DRAWS or re.fullmatch(r"(.+?) ?[-–:] ?\1", said)
        return [(cells[winner], 0), (cells[loser], 0 if is_draw else 1)]

    return Shape(read, [winner, loser], whole_match=True)


def _sign(file: CsvFile, high_wins: bool | None) -> int:
    if high_wins is None:
        raise Invalid(
            f"{file.path} has no places, only numbers that may be won or lost.", Remedy.SAY_WHO_WINS
        )
    return -1 if high_wins else 1


def _place(cell: str) -> float:
    match = _PLACE_CELL.fullmatch(cell)
    if match:
        place = float(f"{match[1]}.{match[2] or 0}")
        if place != 0.5:  # which is a draw's score
            return place
    remedy = Remedy.SAY_WHO_WINS if _NUMBER.fullmatch(cell) else None
    what = f'"{cell[:40]}" is not a place' if cell else "its place is empty"
    raise Invalid(f"{what}. Write 1 for the winner, then 2, 3 and so on.", remedy)


def _score(cell: str, delimiter: str) -> float:
    text = cell.replace("−", "-").replace("½", ".5").replace("1/2", ".5")
    if not _NUMBER.fullmatch(text):
        raise Invalid(f'"{cell[:40]}" is not a score. Write a plain number.')
    separators = ",." if delimiter == ";" else ","  # that may stand between thousands
    if re.fullmatch(f"[+-]?[1-9][0-9]{{0,2}}[{separators}][0-9]{{3}}", text):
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
