"""What a dry run foresees."""

from arena.events.dry_run import DryRun
from arena.terminal.console import console, grid
from arena.terminal.output_formats import write_json
from arena.wording import duration, plural

_SURE = (1.96 + 1.28) / 1.96  # from a lead that is found half of the time, to nine times in ten


def print_dry_run(dry_run: DryRun, form: str) -> None:
    if form == "json":
        write_json(_as_json(dry_run))
        return
    event = dry_run.event
    last = event.stages[-1]
    is_staged = event.settings.is_staged
    if is_staged:
        _show_stages(dry_run)
    else:
        print(f"{event.name}: {last}")
    at_once = plural(dry_run.at_once, "match")
    print(f"About {duration(sum(dry_run.seconds))}, with {at_once} at once. Nothing was stored.")
    if reach := dry_run.reach:
        print(
            f"Each margin's 95% range will be roughly ±{reach:.1f} points a deal.\n"
            f"A lead of {reach:.1f} over a baseline is found half of the time, and one of "
            f"{_SURE * reach:.1f} nine times in ten.\nFour times the cycles would halve those."
        )
    elif dry_run.margin:
        each = "A finalist's" if is_staged else "Each"
        length = "matches" if is_staged else f"{last.round_word}s"
        print(
            f"{each} 95% range will be roughly ±{dry_run.margin:.0f} Elo, or more if the field is "
            f"uneven.\nBots within {dry_run.margin * 2**0.5:.0f} will be too close to tell. Four "
            f"times the {length} would halve that."
        )
    elif not last.stage.by_tables:
        print(f"That is too few {last.round_word}s for the ratings to have ranges.")


def _show_stages(dry_run: DryRun) -> None:
    event = dry_run.event
    stages = plural(len(event.stages), "stage")
    bots = plural(len(event.entrants), "bot")
    print(f"{event.name}: {stages}, {bots}, {plural(event.matches, 'match')}\n")
    rows = [
        (
            outline.stage.name,
            outline.stage.format,
            str(outline.bots),
            plural(outline.rounds, outline.round_word),
            f"{outline.matches:,}",
            duration(seconds),
        )
        for outline, seconds in zip(event.stages, dry_run.seconds, strict=True)
    ]
    console().print(grid(("<Stage", "<Format", "Bots", "Length", "Matches", "Time"), rows))
    print()


def _as_json(dry_run: DryRun) -> dict[str, object]:
    event = dry_run.event
    stages = [
        {
            "name": outline.stage.name,
            "format": outline.stage.format,
            "seconds": seconds,
            "bots": outline.bots,
            "rounds": outline.rounds,
            "tables": outline.tables,
            "matches": outline.matches,
        }
        for outline, seconds in zip(event.stages, dry_run.seconds, strict=True)
    ]
    return {
        "bots": len(event.entrants),
        "tables": sum(outline.tables for outline in event.stages),
        "matches": event.matches,
        "seconds": sum(dry_run.seconds),
        "elo_margin": dry_run.margin,
        "points_margin": dry_run.reach,
        "failed": list(dry_run.faults),
        "stages": stages,
    }
