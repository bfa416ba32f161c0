"""What a course site's file of grades says about one column: what is in it, and what it takes."""

import re
from collections.abc import Iterable, Sequence

from arena.parsing.csv_rows import CsvFile

# "1,000" could be one or a thousand, so it is not read.
_NUMBER = re.compile(r"-?\d+(\.\d+|,(?!\d{3}$)\d+)?")
_NO_MARK = ("", "-", "needs grading", "needs marking", "in progress")  # Moodle's and Blackboard's
_EXCUSAL = re.compile(r"(?i)ex|n/a|.*\b(excused|exempt(ed)?)\b.*")
_MOST_IN_HEADING = re.compile(r"(?:Total Pts|MaxPoints): ?(?:up to )?([\d.,]+)")
_OF_GROUPS = re.compile("group|grup|groep|section|team")
_NO = {"no", "nein", "non", "nee", "não", "nej", "nei", "nie", "ei", "нет"}


def number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def holds_nothing(cell: str) -> bool:
    return cell.casefold() in _NO_MARK


def is_excusal(cell: str) -> bool:
    """Canvas's "N/A" is one too: the work was not set for that student."""
    return bool(_EXCUSAL.fullmatch(cell))


class SiteColumn:
    def __init__(
        self, file: CsvFile, at: int, rows: Sequence[Sequence[str]], has_participants: bool
    ) -> None:
        limits, self._locks = _worksheet_columns(file, at, has_participants)
        cells = [row[one] for row in rows for one in limits]
        beside = next((cell for cell in cells if number(cell) or "\n" in cell), "".join(cells[:1]))
        is_scale = "\n" in beside or any(file.headings[one] == "scale" for one in limits)
        self.scale = [one.strip() for one in re.split("[\n,]", beside)] if is_scale else []

        possible = "".join(row[at] for row in rows[:3] if row[0] == "Points Possible")  # Canvas's
        self.is_read_only = possible.startswith("(")
        in_heading = _MOST_IN_HEADING.search(file.header[at])
        most = in_heading[1] if in_heading else possible or beside
        self.most = None if is_scale else number(most)

        # A point is the safer guess: an English Moodle reads "4,75" as 4.
        others = [other for other, one in enumerate(file.headings) if not _OF_GROUPS.search(one)]
        separators = _separators([most]) or _separators(row[at] for row in rows)
        if not separators and file.delimiter != ",":
            separators = _separators(row[other] for row in rows for other in others)
        self.decimal_separator = "," if separators == {","} else "."

    def is_locked(self, row: Sequence[str]) -> bool:
        return any(row[one].casefold() in _NO for one in self._locks)


def _worksheet_columns(
    file: CsvFile, at: int, has_participants: bool
) -> tuple[list[int], list[int]]:
    """Where Moodle's worksheet has a grade's maximum or scale, and whether it can be changed.

    In another language they go by position: the first follows the grade, and the second comes
    next, or after the state of the marking.
    """
    limits, locks = file.columns(["maximumgrade", "scale"]), file.columns(["gradecanbechanged"])
    if limits or locks:
        is_the_grade = file.headings[at] == "grade" or at + 1 in limits
        return (limits, locks) if is_the_grade else ([], [])
    after = list(range(at + 1, len(file.headings))) if has_participants else []
    return after[:1], after[1:3]


def _separators(cells: Iterable[str]) -> set[str]:
    decimals = (_NUMBER.fullmatch(cell) for cell in cells)
    return {found[1][0] for found in decimals if found and found[1]}
