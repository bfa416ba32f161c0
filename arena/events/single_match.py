"""One match outside any event: between bots, under a debugger, or with a person."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from arena.bots.lineup import Lineup
from arena.records import Entrant, Notice, Outcome, Program
from arena.referee.in_process_bot import InProcessBot
from arena.referee.match import SeatedBot
from arena.referee.refereeing import referee_here

_LOG_SIZE = 4 << 20


def play_match(lineup: Lineup, seed: str, table: int) -> Outcome:
    plan = replace(lineup.plan(seed, lineup.entrants, table), log_size=_LOG_SIZE)
    return lineup.runner.play_one(plan)


def debug_match(lineup: Lineup, seed: str, table: int, anyone: bool, notice: Notice) -> Outcome:
    """Python bots run in this process: the user's own, or all of them if `anyone` is set."""
    here: dict[str, SeatedBot] = {}
    for bot in lineup.bots:
        if (anyone or bot.is_own) and not bot.entrant.program.command:
            copy = lineup.runner.copies.folder / bot.entrant.program.copy
            here[bot.entrant.name] = InProcessBot(
                copy, bot.path, lineup.conditions.limits.bank_ms, lineup.runner.packages
            )
    if here:
        notice(f"Running in this process, unconfined and with no clock: {', '.join(here)}.")
    if rest := [entrant.name for entrant in lineup.entrants if entrant.name not in here]:
        notice(f"Not your own Python files, so run as usual, and not here: {', '.join(rest)}.")
    plan = replace(lineup.plan(seed, lineup.entrants, table), log_size=_LOG_SIZE)
    return referee_here(lineup.runner.complete(plan), here)


def play_with_person(
    lineup: Lineup, seed: str, name: str, seat_person: Callable[[Sequence[str]], SeatedBot]
) -> Outcome:
    """The person has seat 0. `seat_person` is given every seat's name."""
    seats = [Entrant(name, Program("")), *lineup.entrants]
    lineup.require_starting(len(seats))
    person = seat_person([seat.name for seat in seats])
    return referee_here(lineup.runner.complete(lineup.plan(seed, seats)), {name: person})
