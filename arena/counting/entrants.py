"""Which of a run's entrants are left out of its figures, given what counts for each person."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from arena.counting.facts import Played
from arena.counting.rule import Row


class LeftOut(NamedTuple):
    disqualified: dict[int, str]  # by entrant, with any reason that may be shown
    replaced: set[int]  # by other code of the same people


def people_of(entrant: Played, rows: Collection[Row]) -> list[Row]:
    """Those for whom it counts, without any who only have the same code; or else whose it was."""
    counting = [row for row in rows if row.played == entrant]
    own = [row for row in counting if row.hand_in and row.hand_in.bot == entrant.bot]
    return own or [row for row in rows if _was_theirs(entrant, row)] or counting


def _was_theirs(entrant: Played, row: Row) -> bool:
    return entrant.author in (row.author, row.person)


def left_out(played: Sequence[Played], rows: Collection[Row]) -> LeftOut:
    out = LeftOut({}, set())
    last_of_bot = {entrant.bot: entrant for entrant in played}
    counted = {row.played for row in rows}
    is_anyone_out = any(row.disqualification for row in rows)
    for entrant in played:
        if entrant in counted and not is_anyone_out:
            continue
        people = people_of(entrant, rows)
        is_outdated = last_of_bot[entrant.bot] != entrant
        have_another = bool(people) and all(row.played not in (None, entrant) for row in people)
        is_theirs = any(row.played == entrant for row in people)
        if (is_outdated or have_another) and not (is_theirs or entrant.is_named):
            out.replaced.add(entrant.entrant)
        elif people and all(row.disqualification for row in people):
            causes = (row.disqualification for row in people)
            shown = (cause.why for cause in causes if cause and cause.is_shown and cause.why)
            out.disqualified[entrant.entrant] = next(shown, "")
    return out
