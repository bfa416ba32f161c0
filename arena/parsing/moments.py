"""A date and a time with its zone, as people write a deadline. What is ambiguous is refused."""

import re
from datetime import UTC, datetime, timedelta, timezone
from difflib import get_close_matches
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from arena.errors import Invalid

_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d?):(\d\d(?::\d\d(?:\.\d+)?)?) ?([^\d:.].*)")
_OFFSET = re.compile(r"(?i)(?:UTC|GMT)? ?([+−–-]) ?(\d\d?)(?::?([0-5]\d))?")
_FIXED = {"z": UTC, "utc": UTC, "aoe": timezone(timedelta(hours=-12), "AoE")}
_WAY_OUT = "Give a place, such as Europe/Berlin, or an offset, such as UTC+1."


def read_moment(text: str, what: str) -> datetime:
    text = " ".join(text.split())
    parts = _MOMENT.fullmatch(text)
    if not parts:
        raise Invalid(
            f"{what} needs a date, a time and a zone, such as 2027-03-01 18:00 "
            f'Europe/Berlin; not "{text}".'
        )
    date, hour, minutes, zone = parts.groups()
    try:
        on_the_clock = datetime.fromisoformat(f"{date} {hour:0>2}:{minutes}")
        moment = on_the_clock.replace(tzinfo=_zone(zone, on_the_clock))
        is_unclear = moment.astimezone(UTC) != moment.replace(fold=1).astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise Invalid(f'{what} "{text}" is no real time: {error}.') from None
    if is_unclear:
        raise Invalid(f"the clocks change at {text}. Give an offset, such as +01:00.")
    return moment


def read_deadline(text: str, what: str) -> datetime:
    """The last second that is in time. One that is written to the minute lasts that minute."""
    moment = read_moment(text, what)
    has_seconds = re.search(r"[T ]\d\d?:\d\d:\d\d", text)
    return moment.replace(microsecond=0) if has_seconds else moment.replace(second=59)


def _zone(word: str, when: datetime) -> timezone | ZoneInfo:
    if word.lower() in _FIXED:
        return _FIXED[word.lower()]
    if offset := _OFFSET.fullmatch(word):
        sign, hours, minutes = offset.groups()
        size = timedelta(hours=int(hours), minutes=int(minutes or 0))
        return timezone(size if sign == "+" else -size)
    if word.lower() in _places():
        return ZoneInfo(_places()[word.lower()])
    if meant := _abbreviation(word.upper(), when):
        return meant
    raise Invalid(f'unknown zone "{word}". {_suggestion(word)}')


def _abbreviation(word: str, when: datetime) -> timezone | None:
    """One such as CET, if every place that ever uses it that year is then on the same time."""
    seasons = [when, when.replace(month=1, day=15), when.replace(month=7, day=15)]
    zones = map(ZoneInfo, _places().values())
    users = [zone for zone in zones if word in map(zone.tzname, seasons)]
    if not users:
        return None
    offsets = {zone.utcoffset(when) for zone in users}
    offset = offsets.pop()
    if offsets or offset is None or word not in (zone.tzname(when) for zone in users):
        raise Invalid(f"on that date, {word} could mean more than one time. {_WAY_OUT}")
    return timezone(offset, word)


def _suggestion(word: str) -> str:
    """Only ever the same city, spelt rightly, since any other could be hours away."""
    by_city = {name.rpartition("/")[2]: place for name, place in sorted(_places().items())}
    city = word.rpartition("/")[2].lower().replace(" ", "_")
    if close := get_close_matches(city, by_city, n=1, cutoff=0.9):
        return f'Did you mean "{by_city[close[0]]}"?'
    return _WAY_OUT


@cache
def _places() -> dict[str, str]:
    """By their names in lower case. Etc/GMT+1 and the like are left out: their signs mislead."""
    return {
        name.lower(): name for name in available_timezones() if "/" in name and "GMT" not in name
    }


def write_moment(moment: datetime) -> str:
    """So that `read_moment` gives it back, with its place if it has one."""
    zone = moment.tzinfo.key if isinstance(moment.tzinfo, ZoneInfo) else f"UTC{moment:%z}"
    return f"{moment:%Y-%m-%d %H:%M:%S} {zone}"
