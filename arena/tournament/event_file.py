"""The event file. docs/events.md describes its keys."""

import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.errors import BadInput
from arena.intake.document import MAX_BYTES, Node, parse
from arena.intake.names import check_name
from arena.intake.text import read_file
from arena.records import Format
from swoop import Rank, Rules
from swoop.cards import SYMBOLS
from swoop.messages import Limits
from swoop.rules import MAX_PLAYERS, MIN_PLAYERS, PRESETS, RANGES

_KEYS = (
    *("name", "format", "table_size", "cycles", "rounds", "challenger"),
    *("duplicate", "rules", "seed", "limits", "bots"),
)
_FORMATS: tuple[Format, ...] = ("round-robin", "swiss", "gauntlet")
_ONLY_FOR = {
    "cycles": ("round-robin", "gauntlet"),
    "rounds": ("swiss",),
    "challenger": ("gauntlet",),
}
_DAY_MS = 86_400_000
_LIMITS = {
    "turn_ms": (1, _DAY_MS),
    "bank_ms": (0, _DAY_MS),
    "start_ms": (1, _DAY_MS),
    "memory_mb": (32, 1 << 20),
    "strikes": (0, 1_000_000),
}
_SWITCHES = ("free_pickup", "overfill", "join_flip")
_RANKS = {
    word.lower(): rank for rank in Rank for word in (str(rank.value), rank.name, SYMBOLS[rank - 1])
}


@dataclass(frozen=True)
class Entry:
    """One line of `bots`."""

    bot: str
    name: str | None
    node: Node


@dataclass(frozen=True)
class EventFile:
    """What the file says. None marks a default that depends on the field."""

    path: Path
    name: str
    seed: str
    format: Format
    table_size: int | None
    rounds: int | None  # or cycles
    challenger: str | None
    duplicate: bool
    rules: Rules
    limits: Limits
    entries: list[Entry] | None  # None for `bots: submitted`
    nodes: dict[str, Node]  # to point at the line of a mistake that shows only later

    def error(self, key: str, message: str) -> BadInput:
        node = self.nodes.get(key)
        return node.error(message) if node else BadInput(f"{self.path}: {message}")


def read_event_file(path: Path) -> EventFile:
    nodes = parse(read_file(path, MAX_BYTES), str(path)).fields("an event file", _KEYS)

    def whole(key: str, low: int, high: int) -> int | None:
        return nodes[key].whole(key, low, high) if key in nodes else None

    form = nodes["format"].choice("format", _FORMATS) if "format" in nodes else "round-robin"
    for key, formats in _ONLY_FOR.items():
        if key in nodes and form not in formats:
            instead = {"cycles": "Use rounds", "rounds": "Use cycles"}.get(key, "Delete it")
            raise nodes[key].error(
                f"{key} is not for a {form} event. {instead}, or set `format: {formats[0]}`."
            )
    return EventFile(
        path=path,
        name=_name(nodes["name"]) if "name" in nodes else path.stem,
        seed=nodes["seed"].text("seed") if "seed" in nodes else secrets.token_hex(16),
        format=form,
        table_size=whole("table_size", MIN_PLAYERS, MAX_PLAYERS),
        rounds=whole("cycles", 1, 100_000) or whole("rounds", 1, 1000),
        challenger=nodes["challenger"].text("challenger") if "challenger" in nodes else None,
        duplicate=nodes["duplicate"].truth("duplicate") if "duplicate" in nodes else True,
        rules=_rules(nodes["rules"]) if "rules" in nodes else Rules(),
        limits=_limits(nodes["limits"]) if "limits" in nodes else Limits(),
        entries=_entries(nodes["bots"]) if "bots" in nodes else [],
        nodes=nodes,
    )


def _name(node: Node) -> str:
    text = node.text("a name")
    try:
        return check_name(text)
    except BadInput as error:
        raise node.error(str(error)) from None


def _entries(node: Node) -> list[Entry] | None:
    if isinstance(node.value, str) and node.value.strip().lower() == "submitted":
        return None
    if isinstance(node.value, str):
        raise node.error('bots must be a list, such as [ada.py, sample:greedy], or "submitted".')
    return [_entry(item) for item in node.items("bots")]


def _entry(node: Node) -> Entry:
    fields = node.fields("a bot", ("bot", "name", "sample")) if node.is_mapping else {"bot": node}
    if "sample" in fields:
        raise node.error(f"write sample:{fields['sample'].text('a bot')}, with no space.")
    if "bot" not in fields or not fields["bot"].text("a bot"):
        raise node.error("this entry names no bot. Write it as {name: ada, bot: ada.py}.")
    name = _name(fields["name"]) if "name" in fields else None
    return Entry(fields["bot"].text("a bot"), name, node)


def _limits(node: Node) -> Limits:
    fields = node.fields("limits", _LIMITS)
    return Limits(**{key: value.whole(key, *_LIMITS[key]) for key, value in fields.items()})


def _rules(node: Node) -> Rules:
    if not node.is_mapping:
        return Rules.preset(node.choice("preset", PRESETS))
    fields = node.fields("rules", ("preset", *Rules.__struct_fields__))
    preset = fields.pop("preset").choice("preset", PRESETS) if "preset" in fields else "classic"
    options: dict[str, Any] = {}
    for key, value in fields.items():
        if key in _SWITCHES:
            options[key] = value.truth(key)
        elif key in RANGES:
            options[key] = value.whole(key, *RANGES[key])
        else:
            options[key] = tuple(_rank(item) for item in value.items(key))
    try:
        return Rules.preset(preset, **options)
    except ValueError as error:
        raise fields["swoop_ranks"].error(f"{error}.") from None


def _rank(node: Node) -> Rank:
    text = node.text("a rank")
    if text.strip().lower() not in _RANKS:
        raise node.error(f'"{text}" is not a rank. Use 1 to 14, ace, jack, queen, king or joker.')
    return _RANKS[text.strip().lower()]
