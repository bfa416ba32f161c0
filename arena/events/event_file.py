"""An event's YAML form. docs/reference/events.md describes its keys."""

import dataclasses
import numbers
import os
import re
from collections.abc import Callable, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from arena.errors import BadInput, Invalid
from arena.events.formats import FORMATS
from arena.events.formats.format import Format
from arena.events.server_keys import deadline_of, read_server
from arena.events.spec import (
    BotSpec,
    ClassSpec,
    EventSpec,
    ExtensionSpec,
    MilestoneSpec,
    StageSpec,
    TopSpec,
    Wanted,
)
from arena.parsing.names import check_name
from arena.parsing.requirements import requirement
from arena.parsing.text import read_file
from arena.parsing.yaml_nodes import MAX_BYTES, Node, parse
from arena.records import TRANSPORTS, Conditions, Environment, Notice
from swoop import Rank, Rules
from swoop.cards import SYMBOLS
from swoop.messages import Limits
from swoop.rules import MAX_PLAYERS, MIN_PLAYERS, PRESETS, RANGES

T = TypeVar("T")
_LENGTH_KEYS = {form.length_key() for form in FORMATS.values()}
_FORMAT_KEYS = list(dict.fromkeys(key for form in FORMATS.values() for key in form.file_keys()))
_KEYS = (
    "name",
    "format",
    "table_size",
    *_FORMAT_KEYS,
    "stages",
    "prizes",
    "duplicate",
    "rules",
    "seed",
    "limits",
    "packages",
    "transport",
    "python",
    "bots",
    "deadline",
    "extensions",
    "late_per_day",
    "names",
    "server",
)
_BOT_KEYS = (
    *("bot", "name", "params", "ranked", "marks"),
    *("sample", "top", "of", "milestone", "section"),
)
_MOST_STAGES = 50
_MOST_PRIZES = 1000
_MOST_MARKS = 1_000_000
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


def read_event_file(path: Path, notice: Notice = lambda _: None) -> EventSpec:
    return _read(parse(read_file(path, MAX_BYTES), str(path), notice), path, notice)


def read_milestone_event(server: EventSpec, milestone: MilestoneSpec, notice: Notice) -> EventSpec:
    """Its own file, with the server's conditions wherever that is silent; or the server's file."""
    if not milestone.event:
        is_last = milestone == server.server.all_milestones[-1]
        return dataclasses.replace(
            server,
            name=milestone.name,
            deadline=milestone.deadline or server.deadline,
            extensions=server.extensions if is_last else (),
            names=EventSpec.names,  # the server's holds only for as long as its file says so
        )
    path = server.folder / milestone.event
    root = parse(read_file(path, MAX_BYTES), str(path), notice)
    own = _read(root, path, notice, milestone.deadline)
    if own.deadline != milestone.deadline:
        notice(f"{path} has another deadline than {milestone.name}, whose own is used.")

    def either(key: str, in_own: T, in_server: T) -> T:
        return in_own if key in own.lines else in_server

    ours, theirs = own.environment, server.environment
    return dataclasses.replace(
        own,
        name=milestone.name,
        deadline=milestone.deadline,
        rules=either("rules", own.rules, server.rules),
        limits=either("limits", own.limits, server.limits),
        late_per_day=either("late_per_day", own.late_per_day, server.late_per_day),
        environment=Environment(
            either("packages", ours.packages, theirs.packages),
            either("transport", ours.transport, theirs.transport),
        ),
    )


def read_event_keys(keys: Mapping[str, object], notice: Notice) -> EventSpec:
    """The same from Python's values, such as lists, paths and `Rules`."""
    try:
        text = msgspec.json.encode(keys, enc_hook=_as_text)  # JSON is YAML too
        return _read(parse(text, "", notice), None, notice)
    except BadInput as error:
        raise Invalid(str(error).removeprefix(", line 1: ")) from None


def read_conditions(preset: str | None, event_file: Path | None, notice: Notice) -> Conditions:
    """Those of an event file, or the defaults; with a preset's rules, if one is named."""
    conditions = read_event_file(event_file, notice).conditions() if event_file else Conditions()
    return replace(conditions, rules=Rules.preset(preset)) if preset else conditions


def _as_text(value: object) -> str:
    if isinstance(value, os.PathLike | numbers.Real):
        return str(value)
    raise Invalid(f"an event cannot hold {value!r}. A bot is given by its path, or as sample:NAME.")


def _read(
    root: Node, path: Path | None, notice: Notice, deadline: datetime | None = None
) -> EventSpec:
    nodes = root.fields("an event file", _KEYS)
    readers: dict[str, Callable[[Node], Any]] = {
        "name": _name,
        "seed": lambda node: node.text("seed"),
        "duplicate": lambda node: node.truth("duplicate"),
        "prizes": lambda node: node.whole("prizes", 0, _MOST_PRIZES),
        "rules": _rules,
        "limits": _limits,
        "python": _python,
        "bots": _bots,
        "deadline": lambda node: deadline_of(node, "deadline"),
        "extensions": _extensions,
        "late_per_day": lambda node: node.decimal("late_per_day", 1),
        "names": lambda node: node.choice("names", ("public", "real")),
        "server": read_server,
    }
    given: dict[str, Any] = {"name": path.stem if path else EventSpec.name}
    for key, read in readers.items():
        if key in nodes:
            given[key] = read(nodes[key])
    if "server" in given:
        deadline = deadline or given["server"].all_milestones[-1].deadline
    given.setdefault("deadline", deadline)
    for key in ("extensions", "late_per_day"):
        if key in nodes and not given.get("deadline"):
            raise nodes[key].error(f"{key} needs a `deadline` to count from. Add one.")
    given |= _stages(nodes, notice) if "stages" in nodes else _format(nodes, "event")
    return EventSpec(
        **given,
        environment=_environment(nodes),
        file=path,
        lines={key: node.line for key, node in nodes.items()},
    )


def _python(node: Node) -> str:
    found = re.fullmatch(r"(3\.[1-9][0-9])(\.[0-9]+)?", node.text("python"))
    if not found:
        raise node.error("python is a version, such as 3.11.")
    return found[1]


def _format(nodes: dict[str, Node], what: str) -> dict[str, Any]:
    name = nodes["format"].choice("format", FORMATS) if "format" in nodes else EventSpec.format
    form = FORMATS[name]
    for key in _FORMAT_KEYS:
        if key in nodes and key not in form.file_keys():
            instead = f"Use {form.length_key()}" if key in _LENGTH_KEYS else "Delete it"
            owner = next(other for other in FORMATS.values() if key in other.file_keys())
            raise nodes[key].error(
                f"{key} is not for a {form.name} {what}. {instead}, or set `format: {owner.name}`."
            )
    length = nodes.get(form.length_key())
    rounds = length.whole(form.length_key(), 1, form.max_rounds) if length else None
    return {"format": form.name, "rounds": rounds, **_seating(nodes)}


def _seating(nodes: dict[str, Node]) -> dict[str, Any]:
    size = nodes.get("table_size")
    challenger = nodes.get("challenger")
    return {
        "table_size": size.whole("table_size", MIN_PLAYERS, MAX_PLAYERS) if size else None,
        "challenger": challenger.text("challenger") if challenger else None,
    }


def _stages(nodes: dict[str, Node], notice: Notice) -> dict[str, Any]:
    items = nodes["stages"].items("stages")
    if not 1 <= len(items) <= _MOST_STAGES:
        raise nodes["stages"].error(f"stages must list from 1 to {_MOST_STAGES} stages.")
    stages = tuple(_stage(item, notice) for item in items)
    shared = {key for stage in stages for key in FORMATS[stage.format].own_keys}
    for key in ("format", *_FORMAT_KEYS):
        if key in nodes and key not in shared:
            raise nodes[key].error(f"{key} does not go with `stages`. Move it into a stage.")
    return {"stages": stages, **_seating(nodes)}


def _stage(node: Node, notice: Notice) -> StageSpec:
    nodes = node.fields("a stage", ("name", "format", *_FORMAT_KEYS, "table_size", "keep", "carry"))
    stage = StageSpec(
        **_format(nodes, "stage"),
        name=_name(nodes["name"]) if "name" in nodes else None,
        keep=nodes["keep"].whole("keep", MIN_PLAYERS, Format.max_bots) if "keep" in nodes else None,
        carry=nodes["carry"].truth("carry") if "carry" in nodes else True,
        lines={"stage": node.line} | {key: value.line for key, value in nodes.items()},
    )
    if FORMATS[stage.format].is_benchmark:
        raise nodes["format"].error(
            f"a {stage.format} cannot be a stage. Give it a file of its own."
        )
    if "carry" in nodes and stage.carry and FORMATS[stage.format].by_tables:
        message = f"carry has no effect: in a {stage.format}, only a table's own results count."
        notice(str(nodes["carry"].error(message)))
    return stage


def _name(node: Node) -> str:
    text = node.text("a name")
    try:
        return check_name(text)
    except BadInput as error:
        raise node.error(str(error)) from None


def _bots(node: Node) -> tuple[Wanted, ...] | None:
    if isinstance(node.value, str) and node.value.strip().lower() == "submitted":
        return None
    if isinstance(node.value, str):
        raise node.error('bots must be a list, such as [ada.py, sample:greedy], or "submitted".')
    items = node.items("bots")
    for item in items:
        if isinstance(item.value, str) and re.fullmatch(r"\w+=[-+.0-9]+", item.value):
            raise item.error(
                f'between [ and ], a bot with values needs quotes: "ada,{item.value}".'
            )
    return tuple(map(_bot, items))


def _bot(node: Node) -> Wanted:
    fields = node.fields("a bot", _BOT_KEYS) if node.is_mapping else {"bot": node}
    if fields.keys() & {"top", "of"}:
        if fields.keys() != {"top", "of"}:
            raise node.error("`top` and `of` go together, and alone: {top: 8, of: qualifier}.")
        top = fields["top"].whole("top", 1, Format.max_bots)
        return TopSpec(top, fields["of"].text("of"), node.line)
    if fields.keys() & {"milestone", "section"}:
        if fields.keys() - {"milestone", "section"}:
            raise node.error("`milestone` and `section` stand alone: {milestone: m1, section: A}.")
        words = {key: value.text(key).strip() for key, value in fields.items()}
        return ClassSpec(words.get("milestone"), words.get("section"), node.line)
    if "sample" in fields:
        raise node.error(f"write sample:{fields['sample'].text('a bot')}, with no space.")
    if "bot" not in fields or not fields["bot"].text("a bot"):
        raise node.error("this entry names no bot. Write it as {name: ada, bot: ada.py}.")
    name = _name(fields["name"]) if "name" in fields else None
    is_baseline = "ranked" in fields and not fields["ranked"].truth("ranked")
    marks = fields["marks"].decimal("marks", _MOST_MARKS) if "marks" in fields else None
    if marks is not None and not is_baseline:
        raise node.error("`marks` are for beating a baseline. Add `ranked: false`.")
    word = fields["bot"].text("a bot")
    pairs = fields["params"].pairs("params") if "params" in fields else []
    values = tuple((key.text("a parameter"), value.text("its value")) for key, value in pairs)
    return BotSpec(word, name, node.line, is_baseline=is_baseline, marks=marks, values=values)


def _extensions(node: Node) -> tuple[ExtensionSpec, ...]:
    return tuple(
        ExtensionSpec(
            author.text("an author").strip(), deadline_of(when, "an extension"), author.line
        )
        for author, when in node.pairs("extensions")
    )


def _environment(nodes: dict[str, Node]) -> Environment:
    packages = _packages(nodes["packages"]) if "packages" in nodes else ()
    if "transport" not in nodes:
        return Environment(packages)
    return Environment(packages, nodes["transport"].choice("transport", TRANSPORTS))


def _packages(node: Node) -> tuple[str, ...]:
    items = [node] if isinstance(node.value, str) else node.items("packages")
    packages = []
    for item in items:
        text = item.text("a package")
        try:
            packages.append(str(requirement(text)))
        except BadInput as error:
            raise item.error(f"{error} Put one with a comma or brackets in quotes.") from None
    return tuple(packages)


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
