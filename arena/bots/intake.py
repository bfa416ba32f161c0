"""Check many entries at once. Each ends as a version in the registry, or with a reason.

Whatever goes wrong with one entry, it alone is refused.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from arena.bots.build import built
from arena.bots.bundle import Bundle
from arena.bots.check import PARTNERS, Checked, check_matches, check_plan
from arena.bots.layout import refuse_several_archives
from arena.bots.requirements import unmet_requirements
from arena.bots.resolve import Resolver
from arena.errors import ArenaError, MachineTrouble, Remedy, printable
from arena.pools.runner import Runner
from arena.records import Conditions, Entrant, Fault, Notice, Outcome
from arena.store.registry import Registry, Submission

_AT_ONCE = 64 << 20  # bytes of bots that wait for their checks; a larger one goes alone


@dataclass
class Entry:
    """One thing that was handed in, and what became of it."""

    word: str  # what the user knows it as
    path: Path | None  # where it lies; None for a sample
    read: Callable[[], Bundle]
    name: str = ""
    owner: str = ""  # its author's name, if the arena knows them
    bring_back: bool = True  # if its name was withdrawn
    plays: str = ""  # which file, or what command
    remarks: list[str] = field(default_factory=list)
    problem: ArenaError | Fault | None = None  # why it was refused
    before: Submission | None = None  # its name's latest version until now
    stored: Submission | None = None

    @property
    def source(self) -> str:
        return printable(os.path.abspath(self.path) if self.path else self.word)

    @property
    def status(self) -> str:
        if not self.stored:
            return "refused"
        return "unchanged" if self.stored == self.before else "accepted"

    @property
    def version(self) -> int | None:
        return self.stored.version if self.stored else None

    @property
    def reason(self) -> str | None:
        """In full, to be stored."""
        if isinstance(self.problem, Fault):
            return f"{self.problem.kind} fault: {self.problem.detail}"
        return printable(str(self.problem)) if self.problem else None


@dataclass
class _Check:
    entry: Entry
    entrant: Entrant
    author: str
    size: int
    outcome: Future[Outcome] | None  # None if it need not play


def take_in(
    entries: Iterable[Entry],
    conditions: Conditions | None,
    runner: Runner,
    registry: Registry,
    notice: Notice,
) -> Iterator[Entry]:
    """Play a match with each new bot, and store it if it has no fault. Yields each when settled.

    Given `conditions`, the unchanged play too, as they may have passed under others.
    """
    batch, latest = _Batch(conditions, runner, registry, notice), registry.latest()
    for entry in entries:
        entry.before = latest.get(entry.name)
        yield from [entry] if entry.problem else batch.add(entry)
    yield from batch.settle_all()


class _Batch:
    """The entries whose checks are under way. Only these take up room in the temporary folder."""

    def __init__(
        self, conditions: Conditions | None, runner: Runner, registry: Registry, notice: Notice
    ) -> None:
        self._notice = notice
        self._runner, self._registry, self._recheck = runner, registry, conditions is not None
        self._conditions = conditions or Conditions()
        self._partners = [Resolver(runner.copies).resolve(word).entrant for word in PARTNERS]
        [self._match] = check_matches(1, self._conditions)
        self._checks = deque[_Check]()

    def add(self, entry: Entry) -> Iterator[Entry]:
        """Yields the entries that are settled meanwhile, which may include this one."""
        with refusing(entry):
            bundle = entry.read()
            refuse_several_archives(bundle.files)
            entry.plays, entry.remarks = bundle.plays, [*entry.remarks, *bundle.remarks]
            size = sum(len(data) + 4096 for data in bundle.files.values())
            while self._checks and self._is_full(size):
                yield self._settle()
            self._checks.append(self._start(entry, bundle, size))
            return
        yield entry

    def settle_all(self) -> Iterator[Entry]:
        while self._checks:
            yield self._settle()

    def _is_full(self, more: int) -> bool:
        waiting = sum(check.size for check in self._checks)
        return waiting + more > _AT_ONCE or len(self._checks) >= 4 * self._runner.pool.capacity

    def _start(self, entry: Entry, bundle: Bundle, size: int) -> _Check:
        runner, entrant = self._runner, Entrant(entry.name, bundle.program)
        runner.copies.add(entrant.program.hash, bundle.files)
        entry.remarks += unmet_requirements(bundle.files, runner.packages)
        try:
            program = built(
                entry.name, bundle.program, runner, [self._registry.copies], self._notice
            )
            entrant = Entrant(entry.name, program)
            runner.require_runnable([entrant], [entry.path] if entry.path else [])
        except ArenaError:
            self._release(entrant)
            raise
        is_new = not entry.before or entry.before.program.hash != entrant.program.hash
        plan = check_plan(entrant, self._match, self._partners, self._conditions)
        outcome = runner.submit(plan) if is_new or self._recheck else None
        return _Check(entry, entrant, entry.owner or bundle.author, size, outcome)

    def _settle(self) -> Entry:
        check = self._checks.popleft()
        entry, entrant = check.entry, check.entrant
        with refusing(entry):
            if check.outcome:
                entry.problem = Checked(self._match, check.outcome.result()).fault
            if not entry.problem:
                self._registry.copies.copy_from(self._runner.copies, entrant)
                entry.stored = self._registry.add(
                    entry.name, entrant.program, check.author, entry.source, entry.bring_back
                )
        self._release(entrant)
        return entry

    def _release(self, entrant: Entrant) -> None:
        needed = [*self._partners, *(check.entrant for check in self._checks)]
        kept = {content for one in needed for content in (one.program.hash, one.program.copy)}
        for content in {entrant.program.hash, entrant.program.copy} - kept:
            self._runner.copies.remove(content)


@contextmanager
def refusing(entry: Entry) -> Iterator[None]:
    try:
        yield
    except ArenaError as error:
        reason = str(error).removeprefix(f"{Path(entry.word)}: ")
        remedy = error.remedy
        if remedy == Remedy.IMPORT_A_CLASS and entry.owner:
            reason, remedy = f"{reason} Hand in just one.", None
        elif remedy == Remedy.IMPORT_A_CLASS and os.path.isdir(entry.word):
            reason += f" To submit each, write {Path(entry.word, '*')} in its place."
        entry.problem = type(error)(reason, remedy)
    except OSError as error:
        entry.problem = MachineTrouble(f"{error.filename or entry.word}: {error.strerror}.")
