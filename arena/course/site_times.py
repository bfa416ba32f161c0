"""The times that course sites put in the names of files. They are local, and give no zone."""

import re
from contextlib import suppress
from datetime import datetime

from arena.parsing.names import name_words

# How each month starts in English, French, Spanish, Portuguese, Dutch, German and Italian.
_MONTHS = (
    "jan|ene|gen",
    "feb|fev",
    "mar|mrt|maa",
    "apr|avr|abr",
    "may|mai|mei|mag",
    "jun|juin|giu",
    "jul|juil|lug",
    "aug|aou|ago",
    "sep|set",
    "oct|okt|out|ott",
    "nov",
    "dec|dez|dic",
)
_BRIGHTSPACE = re.compile(
    r"(?P<day>.*?)\b(?P<year>20\d\d) (?P<hour>\d\d?) ?h? ?(?P<minute>\d\d)(?: ?(?P<half>[ap]) ?m)?"
)


def blackboard_time(text: str) -> datetime | None:
    """Such as 2026-10-01-14-30-07."""
    with suppress(ValueError):
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    return None


def brightspace_time(text: str) -> datetime | None:
    """Such as "Sep 23, 2026 926 PM" or "23 sept. 2026 21 h 26". None if it is in another form."""
    parts = _BRIGHTSPACE.fullmatch(" ".join(name_words(text)))
    if not parts:
        return None
    words = parts["day"].split()
    days = [int(word) for word in words if word.isdecimal()]
    months = [n for word in words for n, starts in enumerate(_MONTHS, 1) if re.match(starts, word)]
    hour = int(parts["hour"])
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"] == "p" else 0)
    if len(days) == len(months) == 1:
        with suppress(ValueError, OverflowError):
            return datetime(int(parts["year"]), months[0], days[0], hour, int(parts["minute"]))
    return None
