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
from arena.bots.check import PARTNERS, Checked, check_matches, check_plan
from arena.bots.entry import Entry
from arena.bots.layout import refuse_several_archives
from arena.bots.requirements import unmet_requirements
from arena.bots.resolve import Resolver
from arena.errors import ArenaError, MachineTrouble, Remedy, printable
from arena.pools.runner import Runner
from arena.records import Conditions, Entrant, Fault, Notice, Outcome
from arena.store.registry import BotVersion, Registry

_AT_ONCE = 64 << 20  # bytes of bots that wait for their checks; a larger one goes alone


@dataclass
class Receipt:
    """One thing that was handed in, and what became of it."""

    word: str  # what the user knows it as
    path: Path | None  # where it lies; None for a sample
    read: Callable[[], Entry]
    name: str = ""
    owner: str = ""  # its author's name, if the arena knows them
    bring_back: bool = True  # if its name was withdrawn
    plays: str = ""  # which file, or what command
    remarks: list[str] = field(default_factory=list)
    problem: ArenaError | Fault | None = None  # why it was refused
    before: BotVersion | None = None  # its name's latest version until now
    stored: BotVersion | None = None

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
    receipt: Receipt
    entrant: Entrant
    author: str
    size: int
    outcome: Future[Outcome] | None  # None if it need not play


def take_in(
    receipts: Iterable[Receipt],
    conditions: Conditions | None,
    runner: Runner,
    registry: Registry,
    notice: Notice,
) -> Iterator[Receipt]:
    """Play a match with each new bot, and store it if it has no fault. Yields each when settled.

    Given `conditions`, the unchanged play too, as they may have passed under others.
    """
    batch, latest = _Batch(conditions, runner, registry, notice), registry.latest()
    for receipt in receipts:
        receipt.before = latest.get(receipt.name)
        yield from [receipt] if receipt.problem else batch.add(receipt)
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

    def add(self, receipt: Receipt) -> Iterator[Receipt]:
        """Yields the entries that are settled meanwhile, which may include this one."""
        with refusing(receipt):
            entry = receipt.read()
            refuse_several_archives(entry.files)
            receipt.plays, receipt.remarks = entry.plays, [*receipt.remarks, *entry.remarks]
            size = sum(len(data) + 4096 for data in entry.files.values())
            while self._checks and self._is_full(size):
                yield self._settle()
            self._checks.append(self._start(receipt, entry, size))
            return
        yield receipt

    def settle_all(self) -> Iterator[Receipt]:
        while self._checks:
            yield self._settle()

    def _is_full(self, more: int) -> bool:
        waiting = sum(check.size for check in self._checks)
        return waiting + more > _AT_ONCE or len(self._checks) >= 4 * self._runner.pool.capacity

    def _start(self, receipt: Receipt, entry: Entry, size: int) -> _Check:
        runner, entrant = self._runner, Entrant(receipt.name, entry.program)
        runner.copies.add(entrant.program.hash, entry.files)
        receipt.remarks += unmet_requirements(entry.files, runner.packages)
        try:
            program = built(
                receipt.name, entry.program, runner, [self._registry.copies], self._notice
            )
            entrant = Entrant(receipt.name, program)
            runner.require_runnable([entrant], [receipt.path] if receipt.path else [])
        except ArenaError:
            self._release(entrant)
            raise
        is_new = not receipt.before or receipt.before.program.hash != entrant.program.hash
        plan = check_plan(entrant, self._match, self._partners, self._conditions)
        outcome = runner.submit(plan) if is_new or self._recheck else None
        return _Check(receipt, entrant, receipt.owner or entry.author, size, outcome)

    def _settle(self) -> Receipt:
        check = self._checks.popleft()
        receipt, entrant = check.receipt, check.entrant
        with refusing(receipt):
            if check.outcome:
                receipt.problem = Checked(self._match, check.outcome.result()).fault
            if not receipt.problem:
                self._registry.copies.copy_from(self._runner.copies, entrant)
                receipt.stored = self._registry.add(
                    receipt.name, entrant.program, check.author, receipt.source, receipt.bring_back
                )
        self._release(entrant)
        return receipt

    def _release(self, entrant: Entrant) -> None:
        needed = [*self._partners, *(check.entrant for check in self._checks)]
        kept = {content for one in needed for content in (one.program.hash, one.program.copy)}
        for content in {entrant.program.hash, entrant.program.copy} - kept:
            self._runner.copies.remove(content)


@contextmanager
def refusing(receipt: Receipt) -> Iterator[None]:
    try:
        yield
    except ArenaError as error:
        reason = str(error).removeprefix(f"{Path(receipt.word)}: ")
        remedy = error.remedy
        if remedy == Remedy.IMPORT_A_CLASS and receipt.owner:
            reason, remedy = f"{reason} Hand in just one.", None
        elif remedy == Remedy.IMPORT_A_CLASS and os.path.isdir(receipt.word):
            reason += f" To submit each, write {Path(receipt.word, '*')} in its place."
        receipt.problem = type(error)(reason, remedy)
    except OSError as error:
        receipt.problem = MachineTrouble(f"{error.filename or receipt.word}: {error.strerror}.")
