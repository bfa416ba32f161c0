"""What an event's file has under `server`. docs/reference/server.md describes the keys."""

import re
from collections.abc import Callable
from datetime import datetime
from ipaddress import ip_network
from typing import Any
from urllib.parse import urlsplit

from arena.errors import Invalid
from arena.events.spec import MilestoneSpec, ServerSpec, SignOnSpec
from arena.parsing.moments import read_deadline, read_moment
from arena.parsing.names import person_key
from arena.parsing.yaml_nodes import Node

_NUMBERS = {
    "uploads_per_day": (0, 10_000),
    "upload_mb": (1, 256),
    "storage_mb": (1, 1 << 20),
    "challenges_per_day": (0, 10_000),
}
_MOST_MILESTONES = 50
_ISSUER = re.compile(r"(https://[\w.\-:\[\]]+|http://(127\.0\.0\.1|localhost)(:\d+)?)(/[^\s?#]*)?")


def read_server(node: Node) -> ServerSpec:
    nodes = node.fields("server", ServerSpec.__dataclass_fields__)
    if "deadline" in nodes and "milestones" in nodes:
        raise nodes["deadline"].error("each milestone has its own deadline. Delete this one.")
    readers = {"proxy": _proxies, "url": _url, "milestones": _milestones, "sso": _sign_on}
    given = dict[str, Any]()
    for key, value in nodes.items():
        if key in _NUMBERS:
            given[key] = value.whole(key, *_NUMBERS[key])
        elif key in readers:
            given[key] = readers[key](value)
        elif key == "try_minutes_per_day":
            given[key] = value.decimal(key, 24 * 60)
        elif key == "signup":
            given[key] = value.choice(key, ("invite", "open"))
        elif key == "deadline":
            given[key] = deadline_of(value, key)
        else:
            given[key] = _moment(value, key, read_moment)
    return ServerSpec(**given)


def _milestones(node: Node) -> tuple[MilestoneSpec, ...]:
    items = node.items("milestones")
    if not 1 <= len(items) <= _MOST_MILESTONES:
        raise node.error(f"milestones must list from 1 to {_MOST_MILESTONES}.")
    milestones = list[MilestoneSpec]()
    for item in items:
        milestone = _milestone(item)
        if any(person_key(one.name) == person_key(milestone.name) for one in milestones):
            raise item.error(f'an earlier milestone is called "{milestone.name}" too. Rename one.')
        before = milestones[-1].deadline if milestones else None
        if before and milestone.deadline and milestone.deadline <= before:
            raise item.error(
                f"{milestone.name} is due no later than {milestones[-1].name}. List them in "
                "order, and check the dates."
            )
        milestones.append(milestone)
    return tuple(milestones)


def _milestone(node: Node) -> MilestoneSpec:
    nodes = node.fields("a milestone", ("name", "deadline", "late_until", "event", "was"))
    if not {"name", "deadline"} <= nodes.keys():
        raise node.error("a milestone is like {name: m1, deadline: 2027-02-01 18:00 UTC}.")
    name = " ".join(nodes["name"].text("a name").split())
    if not re.fullmatch(r"\w[\w .-]{0,39}", name) or name.lower() in ("ladder", "challenges"):
        raise nodes["name"].error(
            "a milestone's name has up to 40 letters, digits, spaces, dots and dashes, and is "
            'not "ladder" or "challenges".'
        )
    deadline = deadline_of(nodes["deadline"], "deadline")
    late_until = deadline_of(nodes["late_until"], "late_until") if "late_until" in nodes else None
    if late_until and late_until <= deadline:
        raise nodes["late_until"].error("late_until must come after the deadline.")
    event = nodes["event"].text("event").strip() if "event" in nodes else None
    was = " ".join(nodes["was"].text("was").split()) if "was" in nodes else None
    return MilestoneSpec(name, deadline, late_until, event, was)


def _sign_on(node: Node) -> SignOnSpec:
    nodes = node.fields("sso", ("issuer", "client_id", "claim"))
    given = {key: value.text(key).strip() for key, value in nodes.items()}
    if not (all(given.values()) and {"issuer", "client_id"} <= given.keys()):
        raise node.error("sso is like {issuer: https://login.example.edu, client_id: swoop}.")
    given["issuer"] = given["issuer"].removesuffix("/.well-known/openid-configuration")
    if not _ISSUER.fullmatch(given["issuer"]):
        raise nodes["issuer"].error("issuer must be the provider's address, with https://.")
    return SignOnSpec(**given)


def deadline_of(node: Node, key: str) -> datetime:
    return _moment(node, key, read_deadline)


def _moment(node: Node, key: str, read: Callable[[str, str], datetime]) -> datetime:
    text = node.text(key)
    try:
        return read(text, key)
    except Invalid as error:
        raise node.error(str(error)) from None


def _proxies(node: Node) -> tuple[str, ...]:
    listed = [node] if isinstance(node.value, str) else node.items("proxy")
    try:
        return tuple(str(ip_network(one.text("proxy").strip())) for one in listed)
    except ValueError:
        raise node.error(
            "proxy must be an IP address or a network, such as 10.0.0.5 or 172.17.0.0/16, or a "
            "list of those."
        ) from None


def _url(node: Node) -> str:
    text = node.text("url").strip().rstrip("/")
    if not re.fullmatch(r"(?i)https?://[\w.\-:\[\]]+", text):
        raise node.error(
            f"url must be like https://swoop.example.edu, with nothing after the host; not "
            f'"{text}".'
        )
    return urlsplit(text).geturl()
