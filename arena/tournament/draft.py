"""An event before it is stored: the file's bots gathered, and its defaults settled."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from arena.errors import BadInput
from arena.intake.names import check_name, name_key
from arena.records import Settings, Table
from arena.scheduling.covering import Group
from arena.scheduling.round_robin import round_robin
from arena.tournament.event_file import EventFile
from arena.tournament.lobby import Arrival, Lobby
from arena.tournament.schedule import dice_for, matches_at, number_tables
from swoop.rules import MIN_PLAYERS

MAX_BOTS = 500
MAX_MATCHES = 5_000_000
_TABLES_EACH = 12  # by default; this brings the intervals to about 70 Elo either way


@dataclass(frozen=True)
class Draft:
    name: str
    seed: str
    settings: Settings
    arrivals: list[Arrival]
    tables: list[Table]
    matches: int


def draft_event(file: EventFile, lobby: Lobby) -> Draft:
    try:
        name = check_name(file.name)
    except BadInput as error:
        raise BadInput(f"{file.path}: {error} Give the event a `name`.") from None
    arrivals = _gather(file, lobby)
    names = [arrival.entrant.name for arrival in arrivals]
    size = _table_size(file, len(names))
    cycles = _cycles(file, round_robin(len(names), size, dice_for(file.seed, 0)))
    settings = Settings(
        format=file.format,
        table_size=size,
        rounds=len(cycles),
        duplicate=file.duplicate,
        rules=file.rules,
        limits=file.limits,
    )
    tables = list(number_tables(cycles, names, settings))
    matches = sum(matches_at(table, settings) for table in tables)
    return Draft(name, file.seed, settings, arrivals, tables, matches)


def _gather(file: EventFile, lobby: Lobby) -> list[Arrival]:
    if len(file.entries) > MAX_BOTS:
        raise file.error("bots", f"a {file.format} takes {MAX_BOTS} bots at most.")
    arrivals, lines = [], dict[str, int]()
    for entry in file.entries:
        try:
            arrival = lobby.enter(entry.bot, file.path.parent, entry.name)
        except BadInput as error:
            raise entry.node.error(str(error)) from None
        name = arrival.entrant.name
        if name_key(name) in lines:
            raise entry.node.error(
                f'the bot on line {lines[name_key(name)]} is called "{name}" too. '
                f'Give one another name: {{name: other, bot: "{entry.bot}"}}'
            )
        lines[name_key(name)] = entry.node.line
        arrivals.append(arrival)
    return arrivals


def _table_size(file: EventFile, bots: int) -> int:
    if bots < MIN_PLAYERS:
        raise file.error(
            "bots",
            f"an event needs at least {MIN_PLAYERS} bots, and this has {bots}. "
            "List more under `bots`, such as sample:greedy.",
        )
    size = file.table_size or min(4, bots)
    if size > bots:
        raise file.error(
            "table_size",
            f"a table of {size} needs {size} bots, and there are {bots}. "
            "Add bots, or lower table_size.",
        )
    try:
        file.rules.pack(size)
    except ValueError as error:
        raise file.error("rules", f"{error}.") from None
    return size


def _cycles(file: EventFile, source: Iterator[list[Group]]) -> list[list[Group]]:
    first = next(source)
    fewest = min(Counter(bot for group in first for bot in group).values())
    count = file.rounds or 2 * -(-_TABLES_EACH // (2 * fewest))
    matches = count * len(first) * (len(first[0]) if file.duplicate else 1)
    if matches > MAX_MATCHES:
        raise file.error(
            "cycles", f"that makes {matches} matches, and the limit is {MAX_MATCHES}. Lower cycles."
        )
    return [first, *islice(source, count - 1)]
