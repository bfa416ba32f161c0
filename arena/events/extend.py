"""Play on after an event has finished, as a further stage."""

from msgspec.structs import replace

from arena.errors import Conflict, Invalid, Remedy
from arena.events.defaults import MAX_MATCHES
from arena.events.formats import PLAYING_ON
from arena.events.schedule import Scheduler, stage_format
from arena.naming import first_free_name
from arena.records import Stage
from arena.results.standings.ranking import in_order, official_order, ranked_first
from arena.store.scheduled import ScheduledEvent
from arena.wording import plural
from swoop.rules import MIN_PLAYERS


def extend_event(event: ScheduledEvent, rounds: int, top: int | None) -> None:
    """Store the stage with its first round. The caller holds the event's lock."""
    if not event.is_finished:
        raise Conflict(f"{event.name} is not finished, so it has no top yet.", Remedy.RESUME_IT)
    stages = event.settings.stages[: len(event.cuts())]
    if event.settings.is_benchmark:
        raise Invalid(f"{event.name} is a benchmark. For more tables, run it with more `cycles`.")
    order = official_order(event, event.uncounted())
    groups = [group for group in order if group.stage == len(stages)]
    left = ranked_first(in_order(groups), event.settings)
    if len(left) < MIN_PLAYERS:
        raise Invalid(f"{event.name} has {plural(len(left), 'bot')} left, too few for a table.")
    keep = top or max(MIN_PLAYERS, len(groups[0].bots))
    if not MIN_PLAYERS <= keep <= len(left):
        raise Invalid(
            f"{event.name} ended with {len(left)} bots in play, and a table needs {MIN_PLAYERS}. "
            f"Keep from {MIN_PLAYERS} to {len(left)}."
        )
    for entrant in event.entrants():
        if entrant.name in left[:keep] and entrant.program.is_erased:
            raise Invalid(f"The code of {entrant.name} was erased. Disqualify it, to play on.")
    taken = {stage.name for stage in stages}
    stage = Stage(
        name=first_free_name("extension", lambda name: name in taken, "{name} {number}"),
        format=PLAYING_ON.name,
        table_size=min(keep, stages[-1].table_size),
        rounds=rounds,
        keep=keep,
        rated_from=len(stages) if stages[-1].by_tables else stages[-1].rated_from,
    )
    settings = replace(event.settings, stages=(*stages, stage))
    form = stage_format(settings, event.seed, len(settings.stages))
    if rounds > form.max_rounds or event.planned + form.matches(keep) > MAX_MATCHES:
        raise Invalid(
            f"A stage may have {form.max_rounds:,} rounds, and an event {MAX_MATCHES:,} matches. "
            "Ask for fewer rounds."
        )
    try:
        settings.rules.pack(max(form.tables(keep)))
    except ValueError as error:
        raise Invalid(f"{error}, for the largest table. Keep another number of bots.") from None
    event.settings = settings
    tables, planned, cut = Scheduler(event).next_stage()
    event.schedule(tables, planned, cut, settings)
