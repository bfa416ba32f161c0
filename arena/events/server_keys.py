"""The `server` part of an event file."""

import re
from datetime import UTC, datetime
from functools import cache
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, available_timezones

from arena.errors import suggest
from arena.events.spec import ServerSpec
from arena.parsing.yaml_nodes import Node

_NUMBERS = {
    "uploads_per_day": (0, 10_000),
    "upload_mb": (1, 256),
    "storage_mb": (1, 1 << 20),
    "challenges_per_day": (0, 10_000),
}
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)[T ]+(\d\d?):(\d\d(?::\d\d(?:\.\d+)?)?) *(\S*)")


def read_server(node: Node) -> ServerSpec:
    given = dict[str, Any]()
    for key, value in node.fields("server", ServerSpec.__dataclass_fields__).items():
        if key in _NUMBERS:
            given[key] = value.whole(key, *_NUMBERS[key])
        elif key == "signup":
            given[key] = value.choice(key, ("invite", "open"))
        else:
            given[key] = _url(value) if key == "url" else _moment(value, key)
    return ServerSpec(**given)


def _moment(node: Node, key: str) -> datetime:
    text = " ".join(node.text(key).split())
    if not (found := _MOMENT.fullmatch(text)) or not found[4]:
        raise node.error(
            f"{key} needs a date, a time and a zone, such as 2027-03-01 18:00 "
            f'Europe/Berlin; not "{text}".'
        )
    clock, zone = f"{found[1]} {found[2]:0>2}:{found[3]}", found[4]
    is_offset = zone == "Z" or zone[0] in "+-"
    try:
        moment = datetime.fromisoformat(clock + zone * is_offset)
    except ValueError as error:
        raise node.error(f'{key} "{text}" is no real time: {error}.') from None
    if is_offset:
        return moment
    if zone.lower() not in _zones():
        raise node.error(f'unknown zone "{zone}". {suggest(zone, sorted(_zones().values()))}')
    moment = moment.replace(tzinfo=ZoneInfo(_zones()[zone.lower()]))
    if moment.astimezone(UTC) != moment.replace(fold=1).astimezone(UTC):
        raise node.error(f"the clocks change at {text}. Give an offset, such as +01:00.")
    return moment


@cache
def _zones() -> dict[str, str]:
    """Only places, and UTC: a name such as EST takes no account of summer time."""
    names = available_timezones()
    return {
        name.lower(): name for name in names if name == "UTC" or ("/" in name and "GMT" not in name)
    }


def _url(node: Node) -> str:
    text = node.text("url").strip().rstrip("/")
    if not re.fullmatch(r"(?i)https?://[\w.\-:\[\]]+", text):
        raise node.error(
            f"url must be like https://swoop.example.edu, with nothing after the host; not "
            f'"{text}".'
        )
    return urlsplit(text).geturl()
