"""Check an event's stages against its bots, and fill in their defaults."""

import dataclasses
from collections.abc import Sequence

from msgspec.structs import replace

from arena.events.formats import format_named
from arena.events.schedule import outline
from arena.events.spec import EventSpec, StageSpec
from arena.records import Baseline, Settings, Stage
from swoop.rules import MIN_PLAYERS

MAX_MATCHES = 5_000_000


def with_defaults(
    spec: EventSpec,
    names: Sequence[str],
    baselines: Sequence[Baseline] = (),
    unranked: Sequence[str] = (),
) -> Settings:
    if len(names) < MIN_PLAYERS:
        more = "Submit more" if spec.bots is None else "List more under `bots`"
        raise spec.error(
            "bots",
            f"an event needs at least {MIN_PLAYERS} bots, and this has {len(names)}. "
            f"{more}, such as sample:greedy.",
        )
    base = Settings(
        stages=(),
        duplicate=spec.duplicate,
        rules=spec.rules,
        limits=spec.limits,
        baselines=tuple(baselines),
        unranked=tuple(unranked),
        prizes=spec.prizes,
    )
    stages: list[Stage] = []
    specs = []  # each stage's, as if it were a whole event
    bots = len(names)
    for number, wanted in enumerate(spec.all_stages, 1):
        stage_spec = _as_event(spec, wanted, number, wanted.keep or bots)
        specs.append(stage_spec)
        bots = _field_size(stage_spec, wanted, bots)
        stage = _stage(stage_spec, base, names, bots)
        name = spec.stage_names[number - 1]
        if any(name == other.name for other in stages):
            raise stage_spec.error("name", f'an earlier stage is called "{name}" too. Rename one.')
        keep = bots if number > 1 else None
        rated_from = None if wanted.carry else number
        stages.append(replace(stage, name=name, keep=keep, rated_from=rated_from))
    settings = replace(base, stages=tuple(stages))
    matches = [line.matches for line in outline(settings, len(names))]
    if sum(matches) > MAX_MATCHES:
        longest = specs[matches.index(max(matches))]
        key = format_named(longest.format).length_key()
        raise longest.error(
            key, f"that makes {sum(matches)} matches, and the limit is {MAX_MATCHES}. Lower {key}."
        )
    return settings


def _as_event(spec: EventSpec, stage: StageSpec, number: int, bots: int) -> EventSpec:
    """A stage as if it were a whole event. For a key that it lacks, errors name its line."""
    if not spec.stages:
        return spec
    fallback = dict.fromkeys(("format", "cycles", "rounds", "keep"), stage.lines.get("stage", 0))
    inherited = spec.table_size
    if inherited and number > 1:
        inherited = min(inherited, bots)
    return dataclasses.replace(
        spec,
        format=stage.format,
        rounds=stage.rounds,
        table_size=stage.table_size or inherited,
        challenger=stage.challenger or spec.challenger,
        follows_a_stage=number > 1,
        lines=spec.lines | fallback | stage.lines,
    )


def _field_size(spec: EventSpec, stage: StageSpec, before: int) -> int:
    if stage.keep is None or stage.keep == before:
        return before
    if stage.keep > before:
        there = "the stage before has" if spec.follows_a_stage else "the event has"
        raise spec.error("keep", f"this keeps {stage.keep} bots, but {there} {before}. Lower it.")
    if not spec.follows_a_stage:
        raise spec.error(
            "keep",
            "`keep` says how many play in this stage, and the first has no results to choose them "
            "by. Move it to the next stage.",
        )
    return stage.keep


def _stage(spec: EventSpec, base: Settings, names: Sequence[str], bots: int) -> Stage:
    kind = format_named(spec.format)
    size = spec.table_size or min(4, bots)
    if bots > kind.max_bots:
        raise spec.error(
            "format", f"a {kind.name} stage takes {kind.max_bots} bots at most. Keep fewer."
        )
    if size > bots and not kind.is_benchmark:
        raise spec.error(
            "table_size",
            f"a table of {size} needs {size} bots, and there are {bots}. "
            "Add bots, or lower table_size.",
        )
    settings = kind.with_defaults(
        base.in_stage(Stage(format=kind.name, table_size=size)), spec, names
    )
    form = kind(settings, spec.seed)
    try:
        spec.rules.pack(max(form.tables(bots)))
    except ValueError as error:
        raise spec.error("rules", f"{error}, for the largest table.") from None
    rounds = spec.rounds or form.default_rounds(names[:bots])
    return replace(
        settings.stages[0], rounds=rounds, by_tables=kind.by_tables, is_benchmark=kind.is_benchmark
    )
