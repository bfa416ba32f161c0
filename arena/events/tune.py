"""Tune a bot's parameters by playing tries of them, and then see whether that helped."""

import dataclasses
import os
import shutil
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.entry import path_of
from arena.bots.lineup import Lineup
from arena.bots.manifest import read_manifest, with_values_written
from arena.bots.resolve import ResolvedBot
from arena.errors import Invalid
from arena.events.compare import compare_bots
from arena.events.plans import plans_for
from arena.events.trials import Trial
from arena.records import Entrant, Plan, Record, Table
from arena.results.tuning import Tuning
from arena.scheduling.spsa import Pair, Spsa, Values
from swoop.dealer import bot_seed, table_secret
from swoop.params import MANIFESTS, Param, find_param, split_values

_TOLERANCE = 1.0  # points a deal, as `compare` has by default
_LEAST_FOR_VERDICT = 400  # matches that it may take, however few the tries had
_FAULT_COST = 10  # points a deal, beyond the table's worst


def tunable(lineup: Lineup, names: Sequence[str]) -> dict[str, Param]:
    """Of its first bot: those named, or else all that have a range. Each starts as it is now."""
    bot = lineup.entrants[0]
    files = lineup.runner.copies.read(bot.program.hash, lambda name: name in MANIFESTS)
    declared = read_manifest(files).params
    try:
        chosen = {name: find_param(declared, name) for name in names}
    except ValueError as error:
        raise Invalid(f"{bot.name}: {error}.") from None
    for name, param in chosen.items():
        if not param.has_range:
            raise Invalid(f"{bot.name}: {name} is fixed. In bot.yaml, give it a `min` and a `max`.")
    values = bot.program.values
    params = {
        name: replace(param, value=values[name])
        for name, param in declared.items()
        if param.has_range and (name in chosen or not chosen)
    }
    if not params:
        raise Invalid(
            f"{bot.name} has nothing to tune. In its folder's bot.yaml, declare some numbers, as "
            "in `params: {trust: {value: 1.5, min: 0, max: 3}}`."
        )
    return params


class _Seated(NamedTuple):
    pairs: list[Pair]
    entrants: dict[str, Entrant]  # each pair's two tries, and then the rest
    tries: list[str]


def tune_bot(
    lineup: Lineup,
    params: Mapping[str, Param],
    matches: int,
    seed: str,
    is_self_play: bool,
    keeping: Callable[[Lineup], AbstractContextManager[Trial]],
) -> Generator[Tuning, None, None]:
    """Yields one object again and again: at the start, and after each table.

    The lineup fills a table: its first bot is tuned, and the others are the field.
    """
    size = len(lineup.bots)
    tables = max(1, matches // size)
    search = Spsa(params, tables, bot_seed(table_secret(seed, 0), 0))
    tuning = Tuning(lineup.entrants[0], search, seed, planned=tables * size)
    yield tuning
    yield from _try(tuning, lineup, is_self_play)

    start, *field = lineup.bots
    seats = [_with_values(start, "tuned", search.answer()), _with_values(start, "start", {})]
    for number, bot in enumerate(field[1:], 1):
        seats.append(_with_values(bot, f"rival {number}", {}))
    most = max(matches, _LEAST_FOR_VERDICT)
    verdict = dataclasses.replace(lineup, bots=seats)
    fresh = f"{seed}/verdict"
    with keeping(verdict) as trial:
        for evidence in compare_bots(verdict, fresh, _TOLERANCE, most, trial, False, is_self_play):
            tuning.evidence = evidence
            yield tuning


def _with_values(bot: ResolvedBot, name: str, values: Values) -> ResolvedBot:
    entrant = replace(bot.entrant, name=name, program=bot.entrant.program.with_values(values))
    return dataclasses.replace(bot, entrant=entrant)


def _try(tuning: Tuning, lineup: Lineup, is_self_play: bool) -> Iterator[Tuning]:
    """A table is seated when the one `lag` before it has been learnt from, and at no other time."""
    search = tuning.search
    size = len(lineup.bots)
    tables = tuning.planned // size
    settings = lineup.settings(size)
    in_play = deque[_Seated]()
    ready = deque[Plan]()

    def seat(number: int) -> None:
        seated = _seat(search, lineup, size // 2 if is_self_play else 1)
        names = list(seated.entrants)
        seating = tuple(names[at] for at in search.seating(size))
        table = Table(number, round=1, first_match=(number - 1) * size + 1, seating=seating)
        in_play.append(seated)
        ready.extend(plans_for(table, tuning.seed, settings, seated.entrants))

    def plans() -> Iterator[Plan | None]:
        while ready or in_play:
            yield ready.popleft() if ready else None

    for number in range(1, min(search.lag, tables) + 1):
        seat(number)
    with closing(lineup.runner.play_in_order(plans())) as outcomes:
        for number in range(1, tables + 1):
            records = [outcome.record for outcome in islice(outcomes, size)]
            _learn(tuning, in_play[0], records)
            if number + search.lag <= tables:
                seat(number + search.lag)
            in_play.popleft()
            yield tuning


def _seat(search: Spsa, lineup: Lineup, count: int) -> _Seated:
    start, *field = lineup.bots
    pairs = [search.next_pair() for _ in range(count)]
    sides = [values for pair in pairs for values in (pair.plus, pair.minus)]
    tries = [_with_values(start, f"try {n}", values) for n, values in enumerate(sides, 1)]
    rest = [_with_values(bot, f"rival {n}", {}) for n, bot in enumerate(field[len(tries) - 1 :], 1)]
    entrants = {bot.entrant.name: bot.entrant for bot in (*tries, *rest)}
    return _Seated(pairs, entrants, list(entrants)[: len(tries)])


def _learn(tuning: Tuning, seated: _Seated, records: Sequence[Record]) -> None:
    faulty = set()
    for record in records:
        seats = [seated.entrants[seat.name] for seat in record.seats]
        for fault in record.faults:
            if seats[fault.seat].name in seated.tries:
                faulty.add(seats[fault.seat].name)
                tuning.first_fault = tuning.first_fault or (record, fault, seats)
    costs = _points_a_deal(records)
    costs |= dict.fromkeys(faulty, max(costs.values()) + _FAULT_COST)
    sides = zip(seated.tries[::2], seated.tries[1::2], strict=True)
    tuning.search.learn(seated.pairs, [costs[minus] - costs[plus] for plus, minus in sides])
    tuning.played += len(records)
    tuning.tries += len(seated.tries)
    tuning.faulty_tries += len(faulty)


def _points_a_deal(records: Sequence[Record]) -> dict[str, float]:
    """Over the deals that every match reached, since only there have all had the same cards."""
    shared = min(len(record.deals) for record in records)
    points: dict[str, list[int]] = {}
    for record in records:
        for number, seat in enumerate(record.seats):
            taken = [deal.points[number] for deal in record.deals[:shared]]
            points.setdefault(seat.name, []).extend(taken)
    return {name: fmean(taken) for name, taken in points.items()}


def manifest_of(word: str) -> Path:
    """The file in which tuned values would be written."""
    folder = path_of(word if os.path.exists(word) else split_values(word)[0], Path())
    for name in MANIFESTS:
        if (folder / name).is_file():
            return folder / name
    raise Invalid(f"{word} is not a folder with a bot.yaml, so no values can be written there.")


def write_values(file: Path, values: Values) -> None:
    """It is read again, since its author may have been at work on it meanwhile."""
    written = with_values_written(file.name, file.read_bytes(), values)
    real = file.resolve()
    draft = real.with_name(f".{real.name}.new")
    try:
        draft.write_bytes(written)
        shutil.copymode(real, draft)
        draft.replace(real)
    finally:
        draft.unlink(missing_ok=True)
