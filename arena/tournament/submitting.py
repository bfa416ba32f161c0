"""Take in many entries at once. Each ends as a version in the registry, or with a reason."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from arena.errors import BadInput
from arena.intake.bundle import ENTRIES, read_bundle
from arena.intake.bundled import SAMPLE
from arena.intake.names import name_key, split_version
from arena.records import Fault
from arena.referee.pool import Referees
from arena.store.registry import Registry, Submission
from arena.tournament.inspection import bouts, inspect
from arena.tournament.lobby import Arrival, Lobby
from swoop import Rules
from swoop.messages import Limits


@dataclass
class Entry:
    word: str
    arrival: Arrival | None = None
    problem: str | Fault | None = None  # why it was refused
    before: Submission | None = None  # its name's latest version until now
    stored: Submission | None = None

    @property
    def name(self) -> str:
        return name_key(self.arrival.entrant.name) if self.arrival else ""


def read_entries(
    words: Sequence[str], name: str | None, lobby: Lobby, sandbox: bool
) -> list[Entry]:
    """Freeze each one on the lobby's shelf. None of its code runs."""
    entries = [Entry(word) for word in dict.fromkeys(words)]
    by_name = defaultdict[str, list[Entry]](list)
    for entry in entries:
        try:
            _refuse_inbox(Path(entry.word))
            entry.arrival = lobby.enter(entry.word, Path(), name)
            if split_version(entry.name)[1] or entry.name.startswith(SAMPLE):
                raise BadInput(
                    f'"{entry.name}" would be read as a version or a sample. Use --name.'
                )
            by_name[entry.name].append(entry)
            lobby.admit([entry.arrival], sandbox)
        except BadInput as error:
            entry.problem = str(error).removeprefix(f"{Path(entry.word)}: ")
    for shared, rivals in by_name.items():
        for entry in rivals if len(rivals) > 1 else ():
            other = next(rival for rival in rivals if rival is not entry)
            entry.problem = (
                f'{other.word} would be called "{shared}" too. Submit each on its own, with --name.'
            )
    return entries


def _refuse_inbox(path: Path) -> None:
    """A folder of entries may pass for one bot, whose files would then include its rivals."""
    bots = 0
    for archive in path.glob("*.[zZ][iI][pP]") if os.path.isdir(path) else ():
        with suppress(BadInput):
            bots += bool(read_bundle(archive))
    if bots > any((path / name).exists() for name in ENTRIES if bots):  # a bot may hold its own zip
        raise BadInput(f"it is a folder of several bots. To submit each, write {path / '*'}")


def submit_entries(
    entries: Sequence[Entry],
    rules: Rules,
    limits: Limits,
    table_size: int | None,
    lobby: Lobby,
    referees: Referees,
    registry: Registry,
    sandbox: bool,
    recheck: bool,
) -> Iterator[Entry]:
    """Play a match with each new one, and store it if it has no fault. Yields each when settled.

    With `recheck`, the unchanged play too, as they may have passed under other conditions.
    """
    latest, due = registry.latest(), []
    [bout] = bouts(1, rules, table_size)

    def store(entry: Entry, arrival: Arrival) -> None:
        Lobby(registry.database.shelf, []).copy_from(lobby.shelf, arrival.entrant)
        entry.stored = registry.add(entry.name, arrival.entrant.program, arrival.author)

    for entry in entries:
        entry.before = latest.get(entry.name)
        if entry.arrival and not entry.problem:
            program = entry.arrival.entrant.program
            if recheck or not entry.before or entry.before.program.hash != program.hash:
                due.append((entry, entry.arrival))
                continue
            store(entry, entry.arrival)
        yield entry
    tasks = [(arrival.entrant, bout) for _, arrival in due]
    outcomes = inspect(tasks, rules, limits, lobby, referees, sandbox)
    for (entry, arrival), outcome in zip(due, outcomes, strict=True):
        entry.problem = next((f for f in outcome.record.faults if f.seat == bout.seat), None)
        if not entry.problem:
            store(entry, arrival)
        yield entry
