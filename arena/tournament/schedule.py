"""From seatings to numbered tables, and from a table to the plans of its matches."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from arena.records import Entrant, Plan, Settings, Table
from arena.scheduling.stable_random import Group, StableRandom
from swoop.dealer import derive, table_secret


def schedule_rng(seed: str, round_number: int) -> StableRandom:
    """The schedule is public, so its chance must say nothing of the seed."""
    secret = derive(table_secret(seed, 0), f"schedule/{round_number}")  # no table has the number 0
    return StableRandom(int.from_bytes(secret, "big"))


def matches_at(table: Table, settings: Settings) -> int:
    return len(table.seating) if settings.duplicate else 1


def number_tables(
    rounds: Iterable[Sequence[Group]],
    names: Sequence[str],
    settings: Settings,
    last: Table | None = None,
) -> Iterator[Table]:
    """The tables of these rounds, numbered on from `last`."""
    for round_number, groups in enumerate(rounds, last.round + 1 if last else 1):
        for group in groups:
            last = Table(
                last.number + 1 if last else 1,
                round_number,
                last.first_match + matches_at(last, settings) if last else 1,
                tuple(names[bot] for bot in group),
            )
            yield last


def plans_for(
    table: Table, seed: str, settings: Settings, entrants: Mapping[str, Entrant], sandbox: bool
) -> Iterator[Plan]:
    """With `duplicate`, the seating turns a step each match, and the cards stay with the seats."""
    for turn in range(matches_at(table, settings)):
        yield Plan(
            match=table.first_match + turn,
            table=table.number,
            round=table.round,
            secret=table_secret(seed, table.number),
            rules=settings.rules,
            limits=settings.limits,
            seats=tuple(entrants[name] for name in table.seating[turn:] + table.seating[:turn]),
            sandbox=sandbox,
        )
