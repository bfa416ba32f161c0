"""Check and accept many entries at once. Each ends as a version in the registry, or with a reason.

Whatever goes wrong with one entry, it alone is refused.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from arena.bots.acceptance import Delivery, accepting, record_refusal
from arena.bots.entry import Entry
from arena.bots.entry_check import Begun, EntryChecker, first_failure
from arena.errors import ArenaError, MachineTrouble, Remedy, printable
from arena.pools.runner import Runner
from arena.records import Conditions, Entrant, Fault, Notice
from arena.store.authors import Author, HandIn
from arena.store.registry import BotVersion, Registry

_AT_ONCE = 64 << 20  # bytes of bots that wait for their checks; a larger one goes alone


@dataclass
class Receipt:
    """One thing that was handed in, and what became of it."""

    word: str  # what the user knows it as
    path: Path | None  # where it lies; None for a sample
    read: Callable[[], Entry]
    name: str = ""
    author: Author | None = None  # if the arena knows them
    hand_in: HandIn | None = None  # what to record of it, besides its verdict
    brings_back: bool = True  # if its name was withdrawn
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

    def delivery(self, signed_as: str = "") -> Delivery:
        return Delivery(self.source, self.author, self.hand_in, signed_as, self.brings_back)


def take_in(
    receipts: Iterable[Receipt],
    conditions: Conditions | None,
    runner: Runner,
    registry: Registry,
    notice: Notice,
) -> Iterator[Receipt]:
    """Check each new bot, and store it if it has no fault. Yields each once it has its verdict.

    Given `conditions`, the unchanged are checked too, as they may have passed under others.
    """
    batch = _Batch(conditions, runner, registry, notice)
    for receipt in batch.verdicts(receipts):
        if receipt.reason is not None:
            record_refusal(receipt.delivery(), receipt.reason, registry.database)
        yield receipt


class _UnderWay(NamedTuple):
    receipt: Receipt
    entrant: Entrant
    matches: list[Begun]
    signed_as: str
    size: int


class _Batch:
    """The entries whose checks are under way. Only these take up room in the temporary folder."""

    def __init__(
        self, conditions: Conditions | None, runner: Runner, registry: Registry, notice: Notice
    ) -> None:
        self._runner = runner
        self._registry = registry
        self._checks_the_unchanged = conditions is not None
        self._checker = EntryChecker(runner, conditions or Conditions(), registry.copies, notice)
        self._under_way = deque[_UnderWay]()

    def verdicts(self, receipts: Iterable[Receipt]) -> Iterator[Receipt]:
        latest = self._registry.latest()
        for receipt in receipts:
            receipt.before = latest.get(receipt.name)
            entry = _read(receipt)
            if entry is None:
                yield receipt
                continue
            size = sum(len(data) + 4096 for data in entry.files.values())
            while self._under_way and self._is_full(size):
                yield self._finish_oldest()
            with refusing(receipt):
                self._begin(receipt, entry, size)
            if receipt.problem:
                self._free_room()
                yield receipt
        while self._under_way:
            yield self._finish_oldest()

    def _is_full(self, more: int) -> bool:
        size = sum(one.size for one in self._under_way)
        return size + more > _AT_ONCE or len(self._under_way) >= 4 * self._runner.pool.capacity

    def _begin(self, receipt: Receipt, entry: Entry, size: int) -> None:
        receipt.plays = entry.plays
        receipt.remarks += self._checker.warnings(entry)
        entrant = self._checker.prepare(receipt.name, entry, receipt.path)
        is_new = not receipt.before or receipt.before.program.hash != entry.program.hash
        matches = []
        if is_new or self._checks_the_unchanged:
            matches = list(self._checker.begin_matches(entrant))
        self._under_way.append(_UnderWay(receipt, entrant, matches, entry.author, size))

    def _finish_oldest(self) -> Receipt:
        receipt, entrant, matches, signed_as, _ = self._under_way.popleft()
        with refusing(receipt):
            if failure := first_failure(matches):
                receipt.problem = failure.fault
            else:
                self._accept(receipt, entrant, receipt.delivery(signed_as))
        for begun in matches:
            begun.outcome.cancel()
        self._free_room()
        return receipt

    def _accept(self, receipt: Receipt, entrant: Entrant, delivery: Delivery) -> None:
        with accepting(entrant, self._runner.copies, delivery, self._registry) as accepted:
            for bot in accepted.withdrawn:
                receipt.remarks.append(f"{bot} is withdrawn, since a team has one bot.")
        receipt.stored = accepted.version

    def _free_room(self) -> None:
        needed = [*self._checker.partners, *(one.entrant for one in self._under_way)]
        self._runner.copies.keep_only([entrant.program for entrant in needed])


def _read(receipt: Receipt) -> Entry | None:
    """None if it is refused."""
    if not receipt.problem:
        with refusing(receipt):
            return receipt.read()
    return None


@contextmanager
def refusing(receipt: Receipt) -> Iterator[None]:
    """An error within it becomes the reason why this entry is refused."""
    try:
        yield
    except ArenaError as error:
        reason = str(error).removeprefix(f"{Path(receipt.word)}: ")
        remedy = error.remedy
        if remedy == Remedy.IMPORT_A_CLASS and receipt.author:
            reason += " Hand in just one."
            remedy = None
        elif remedy == Remedy.IMPORT_A_CLASS and os.path.isdir(receipt.word):
            reason += f" To submit each, write {Path(receipt.word, '*')} in its place."
        receipt.problem = type(error)(reason, remedy)
    except OSError as error:
        receipt.problem = MachineTrouble(f"{error.filename or receipt.word}: {error.strerror}.")
    except Exception as error:
        receipt.problem = MachineTrouble(
            f"the arena could not check it, by its own fault: {error!r}."
        )
