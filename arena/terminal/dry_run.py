"""What a dry run foresees."""

from arena.events.dry_run import DryRun
from arena.terminal.console import console, grid
from arena.terminal.formats import write_json
from arena.wording import duration, plural


def print_dry_run(found: DryRun, form: str) -> None:
    event, timed = found.event, list(zip(found.event.stages, found.seconds, strict=True))
    if form == "json":
        stages = [
            {"name": line.stage.name, "format": line.stage.format, "seconds": seconds}
            | {key: getattr(line, key) for key in ("bots", "rounds", "tables", "matches")}
            for line, seconds in timed
        ]
        tables = sum(line.tables for line in event.stages)
        counts = {"bots": len(event.entrants), "tables": tables, "matches": event.matches}
        facts = {"seconds": sum(found.seconds), "elo_margin": found.margin}
        write_json(counts | facts | {"failed": list(found.faults), "stages": stages})
        return
    last, is_staged = event.stages[-1], event.settings.is_staged
    if is_staged:
        counts = {"stage": len(timed), "bot": len(event.entrants), "match": event.matches}
        print(f"{event.name}: {', '.join(plural(n, thing) for thing, n in counts.items())}\n")
        rows = [
            (
                *(line.stage.name, line.stage.format, str(line.bots)),
                *(plural(line.rounds, line.round_word), f"{line.matches:,}", duration(seconds)),
            )
            for line, seconds in timed
        ]
        console().print(grid(("<Stage", "<Format", "Bots", "Length", "Matches", "Time"), rows))
        print()
    else:
        print(f"{event.name}: {last}")
    at_once = plural(found.at_once, "match")
    print(f"About {duration(sum(found.seconds))}, with {at_once} at once. Nothing was stored.")
    if found.margin:
        each = "A finalist's" if is_staged else "Each"
        print(
            f"{each} 95% range will be roughly ±{found.margin:.0f} Elo, or more if the field is "
            f"uneven.\nBots within {found.margin * 2**0.5:.0f} will be too close to tell. Four "
            f"times the {'matches' if is_staged else f'{last.round_word}s'} would halve that."
        )
    elif not last.stage.by_tables:
        print(f"That is too few {last.round_word}s for the ratings to have ranges.")
