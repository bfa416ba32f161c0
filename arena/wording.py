"""Numbers, lists and faults, put into words."""

from collections.abc import Sequence
from datetime import UTC, datetime


def plural(number: int, thing: str) -> str:
    """Such as "1 match" or "1,200 matches"."""
    if number == 1:
        return f"1 {thing}"
    ending = "es" if thing.endswith("ch") else "s"
    return f"{number:,} {thing}{ending}"


def ordinal(number: int) -> str:
    if number % 100 in (11, 12, 13):
        return f"{number}th"
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def last_line(detail: str) -> str:
    """The gist of a fault's detail: of a traceback, the exception."""
    lines = [line for line in detail.splitlines() if not line.startswith("Hint: ")]
    return lines[-1][:300] if lines else "no reason given"


def some(names: Sequence[str], most: int = 6) -> str:
    """Such as "ada, bob and 3 more"."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def duration(seconds: float) -> str:
    """Roughly, in the largest unit that suits."""
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * length:
            return plural(round(seconds / length), unit)
    return plural(max(1, round(seconds)), "second")


def moment(when: datetime | float | str) -> str:
    """In its own zone; or in UTC, for seconds since 1970."""
    if isinstance(when, str):
        when = datetime.fromisoformat(when)
    elif not isinstance(when, datetime):
        when = datetime.fromtimestamp(when, UTC)
    return f"{when:%Y-%m-%d %H:%M} {when.tzinfo}"


def place_in_match(deal: int, move: int) -> str:
    """People count deals and moves from 1."""
    return f"deal {deal + 1}, move {move + 1}"
