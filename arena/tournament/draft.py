"""An event before it is stored: the file's bots gathered, and its defaults settled."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from arena.errors import BadInput, suggest
from arena.intake.names import check_name, name_key
from arena.records import Settings, Table
from arena.scheduling.gauntlet import gauntlet
from arena.scheduling.grouping import table_sizes
from arena.scheduling.round_robin import round_robin
from arena.scheduling.stable_random import Group
from arena.scheduling.swiss import default_rounds
from arena.tournament.event_file import EventFile
from arena.tournament.lobby import Arrival, Lobby
from arena.tournament.schedule import number_tables, schedule_rng
from swoop.rules import MIN_PLAYERS

MAX_BOTS = {"round-robin": 500, "swiss": 1000, "gauntlet": 1000}
MAX_MATCHES = 5_000_000
_TABLES_EACH = 12  # by default, in a round-robin or a gauntlet


@dataclass(frozen=True)
class Draft:
    name: str
    seed: str
    settings: Settings
    arrivals: list[Arrival]
    schedule: list[Table]  # empty for a Swiss event, which is paired round by round
    tables: int
    matches: int


def draft_event(file: EventFile, lobby: Lobby) -> Draft:
    try:
        name = check_name(file.name)
    except BadInput as error:
        raise BadInput(f"{file.path}: {error} Give the event a `name`.") from None
    arrivals = _gather(file, lobby)
    names = [arrival.entrant.name for arrival in arrivals]
    size = _table_size(file, len(names))
    challenger = _challenger(file, arrivals) if file.format == "gauntlet" else None
    rng, cycles = schedule_rng(file.seed, 0), []
    if file.format == "swiss":
        sizes, rounds = table_sizes(len(names), size), file.rounds or default_rounds(len(names))
    else:
        if challenger is None:
            cycles = _cycles(file, round_robin(len(names), size, rng))
        else:
            cycles = _cycles(file, gauntlet(len(names), size, challenger, rng))
        sizes, rounds = [len(group) for group in cycles[0]], len(cycles)
    try:
        file.rules.pack(max(sizes))
    except ValueError as error:
        raise file.error("rules", f"{error}, for the largest table.") from None
    settings = Settings(
        format=file.format,
        table_size=size,
        rounds=rounds,
        challenger=None if challenger is None else names[challenger],
        duplicate=file.duplicate,
        rules=file.rules,
        limits=file.limits,
    )
    schedule = list(number_tables(cycles, names, settings))
    matches = rounds * (sum(sizes) if file.duplicate else len(sizes))
    return Draft(name, file.seed, settings, arrivals, schedule, rounds * len(sizes), matches)


def _gather(file: EventFile, lobby: Lobby) -> list[Arrival]:
    if len(lobby.everyone() if file.entries is None else file.entries) > (
        most := MAX_BOTS[file.format]
    ):
        raise file.error(
            "bots", f"a {file.format} event takes {most} bots at most. Split the field."
        )
    if file.entries is None:
        return [lobby.enter_submitted(submission) for submission in lobby.everyone()]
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
        more = "Submit more" if file.entries is None else "List more under `bots`"
        raise file.error(
            "bots",
            f"an event needs at least {MIN_PLAYERS} bots, and this has {bots}. "
            f"{more}, such as sample:greedy.",
        )
    size = file.table_size or min(4, bots)
    if size > bots:
        raise file.error(
            "table_size",
            f"a table of {size} needs {size} bots, and there are {bots}. "
            "Add bots, or lower table_size.",
        )
    return size


def _challenger(file: EventFile, arrivals: list[Arrival]) -> int:
    """Its place among the bots. It may be given by its name, or by the word that entered it."""
    names = [arrival.entrant.name for arrival in arrivals]
    if file.challenger is None:
        raise file.error("format", f"a gauntlet needs a line such as `challenger: {names[0]}`.")
    for words in (names, [entry.bot for entry in file.entries or ()]):
        if name_key(file.challenger) in (keys := list(map(name_key, words))):
            return keys.index(name_key(file.challenger))
    advice = suggest(file.challenger, names)
    raise file.error("challenger", f'"{file.challenger}" is not among the bots. {advice}')


def _cycles(file: EventFile, source: Iterator[list[Group]]) -> list[list[Group]]:
    cycles = [next(source)]
    if file.rounds is None:
        played = Counter(bot for group in cycles[0] for bot in group)
        while len(cycles) % 2 or min(played.values()) < _TABLES_EACH:
            cycles.append(next(source))
            played.update(bot for group in cycles[-1] for bot in group)
        return cycles
    matches = file.rounds * sum(len(group) if file.duplicate else 1 for group in cycles[0])
    if matches > MAX_MATCHES:
        raise file.error(
            "cycles", f"that makes {matches} matches, and the limit is {MAX_MATCHES}. Lower cycles."
        )
    return [*cycles, *islice(source, file.rounds - 1)]
