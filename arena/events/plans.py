"""From seatings to numbered tables, and from a table to the plans of its matches."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache

from arena.events.formats.format import Round
from arena.records import Entrant, Plan, Settings, Table
from arena.store.match_log import MatchLog
from arena.store.registry import Registry
from swoop.dealer import derive, table_secret


def matches_up_to(last: Table | None, settings: Settings) -> int:
    """How many matches there are up to the end of that table."""
    if last is None:
        return 0
    return last.first_match - 1 + settings.matches_at(len(last.seating))


def number_tables(
    rounds: Iterable[Round],
    settings: Settings,
    last: Table | None,
    stage: int = 1,
    first_round: int = 0,
) -> Iterator[Table]:
    """The tables of these rounds, numbered on from `last`; and by default, its rounds too."""
    first_round = first_round or (last.round + 1 if last else 1)
    for round_number, seatings in enumerate(rounds, first_round):
        for seating in seatings:
            last = Table(
                number=last.number + 1 if last else 1,
                round=round_number,
                first_match=matches_up_to(last, settings) + 1,
                seating=seating,
                stage=stage,
            )
            yield last


def stored_plans(event: MatchLog, after_table: int = 0) -> Iterator[Plan]:
    """Of the tables that have been scheduled, in match order."""
    seated_at = seating_of(event)
    for table in event.tables(after_table):
        yield from plans_for(table, event.seed, event.settings, seated_at(table))


def seating_of(event: MatchLog) -> Callable[[Table], dict[str, Entrant]]:
    """For any of its tables: each bot there, in the version that sat down."""
    entrants = {entrant.name: entrant for entrant in event.entrants()}
    version_of = cache(Registry(event.database).version)

    def seated_at(table: Table) -> dict[str, Entrant]:
        seated = {name: entrants[name] for name in table.seating}
        if table.drawn:
            for name, number in zip(seated, table.drawn.versions, strict=False):
                if number and seated[name].bot:
                    seated[name] = Entrant(name, version_of(name, number).program)
        return seated

    return seated_at


def secret_of(
    table: Table, seed: str, settings: Settings, entrants: Mapping[str, Entrant]
) -> bytes:
    if table.drawn:
        return derive(table_secret(seed, 0), f"table/{table.drawn.nonce}")
    if not settings.is_benchmark:
        return table_secret(seed, table.number)
    secret = table_secret(seed, table.round)
    deck = max(entrants[name].deck for name in table.seating)
    return derive(secret, f"deck/{deck}") if deck else secret


def plans_for(
    table: Table, seed: str, settings: Settings, entrants: Mapping[str, Entrant]
) -> Iterator[Plan]:
    """With `duplicate`, the seating turns a step each match, and the cards stay with the seats."""
    secret = secret_of(table, seed, settings, entrants)
    limits = table.drawn.limits if table.drawn else settings.limits
    for turn in range(settings.matches_at(len(table.seating))):
        yield Plan(
            match=table.first_match + turn,
            table=table.number,
            round=table.round,
            stage=table.stage,
            secret=secret,
            rules=settings.rules,
            limits=limits,
            seats=tuple(entrants[name] for name in table.seating[turn:] + table.seating[:turn]),
        )
