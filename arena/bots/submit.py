"""Take in many entries at once. Each ends as a version in the registry, or with a reason."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from arena.bots.bundle import ENTRIES, read_bundle
from arena.bots.check import check_matches, play_checks
from arena.bots.resolve import ResolvedBot, Resolver, require_runnable
from arena.bots.samples import SAMPLE
from arena.errors import ArenaError, BadInput, Invalid, NotFound, Remedy, suggest
from arena.parsing.names import check_name, name_key, split_version
from arena.pools.runner import Runner
from arena.records import Conditions, Fault
from arena.store.registry import Registry, Submission


@dataclass
class Entry:
    """One thing that was handed in, and what became of it."""

    word: str
    bot: ResolvedBot | None = None
    problem: ArenaError | Fault | None = None  # why it was refused
    before: Submission | None = None  # its name's latest version until now
    stored: Submission | None = None

    @property
    def name(self) -> str:
        return name_key(self.bot.entrant.name) if self.bot else ""


def submit_bots(
    words: Sequence[str],
    name: str | None,
    conditions: Conditions | None,
    runner: Runner,
    registry: Registry,
) -> Iterator[Entry]:
    """Play a match with each new bot, and store it if it has no fault. Yields each when settled.

    Given `conditions`, the unchanged play too, as they may have passed under others.
    """
    latest, due = registry.latest(), []

    def store(entry: Entry, bot: ResolvedBot) -> None:
        registry.copies.copy_from(runner.copies, bot.entrant)
        entry.stored = registry.add(entry.name, bot.entrant.program, bot.author)

    for entry in _read_entries(words, name if name is None else check_name(name), runner):
        entry.before = latest.get(entry.name)
        if entry.bot and not entry.problem:
            content = entry.bot.entrant.program.hash
            if conditions or not entry.before or entry.before.program.hash != content:
                due.append((entry, entry.bot))
                continue
            store(entry, entry.bot)
        yield entry
    conditions = conditions or Conditions()
    [match] = check_matches(1, conditions)
    checks = play_checks([(bot.entrant, match) for _, bot in due], conditions, runner)
    for (entry, bot), checked in zip(due, checks, strict=True):
        entry.problem = checked.fault
        if not entry.problem:
            store(entry, bot)
        yield entry


def submitted_name(word: str, registry: Registry) -> str:
    known = registry.latest()
    if name_key(word) not in known:
        advice = suggest(word, known) if known else "Nothing has been submitted."
        raise NotFound(f'There is no submitted bot "{word}". {advice}')
    return name_key(word)


def _read_entries(words: Sequence[str], name: str | None, runner: Runner) -> list[Entry]:
    """Freeze each one. None of its code runs."""
    resolver = Resolver(runner.copies, runner.private)
    entries = [Entry(word) for word in dict.fromkeys(words)]
    by_name = defaultdict[str, list[Entry]](list)
    for entry in entries:
        try:
            _refuse_inbox(Path(entry.word))
            entry.bot = resolver.resolve(entry.word, Path(), name)
            if split_version(entry.name)[1] or entry.name.startswith(SAMPLE):
                raise Invalid(
                    f'"{entry.name}" would be read as a version or a sample.', Remedy.NAME_THE_BOT
                )
            by_name[entry.name].append(entry)
            require_runnable([entry.bot], runner)
        except BadInput as error:
            reason = str(error).removeprefix(f"{Path(entry.word)}: ")
            entry.problem = type(error)(reason, error.remedy)
    for shared, rivals in by_name.items():
        for entry in rivals if len(rivals) > 1 else ():
            other = next(rival for rival in rivals if rival is not entry)
            reason = f'{other.word} would be called "{shared}" too.'
            entry.problem = Invalid(reason, Remedy.NAME_EACH_BOT)
    return entries


def _refuse_inbox(path: Path) -> None:
    """A folder of entries may pass for one bot, whose files would then include its rivals."""
    bots = 0
    for archive in path.glob("*.[zZ][iI][pP]") if os.path.isdir(path) else ():
        with suppress(BadInput):
            bots += bool(read_bundle(archive))
    if bots > any((path / name).exists() for name in ENTRIES if bots):  # a bot may hold its own zip
        raise Invalid(f"it is a folder of several bots. To submit each, write {path / '*'}")
