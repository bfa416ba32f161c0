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

from msgspec.structs import replace

from arena.bots.acceptance import Delivery, accepting, placing, record_refusal
from arena.bots.copies import find_copies, fingerprint, stored_fingerprint
from arena.bots.entry import Entry
from arena.bots.entry_check import Begun, EntryChecker, first_failure
from arena.counting.facts import HandIn
from arena.errors import Ambiguous, ArenaError, MachineTrouble, Remedy, printable
from arena.pools.runner import Runner
from arena.records import Conditions, Entrant, Fault, Notice
from arena.store.authors import Author
from arena.store.registry import BotVersion, Registry

_AT_ONCE = 64 << 20  # bytes of bots that wait for their checks; a larger one goes alone


@dataclass
class Receipt:
    """One thing that was handed in, and what became of it."""

    word: str  # what the user knows it as
    path: Path | None  # where it lies; None for a sample or a URL
    read: Callable[[], Entry]
    name: str = ""
    author: Author | None = None  # if the arena knows them
    hand_in: HandIn | None = None  # what to record of it, besides its verdict
    brings_back: bool = True  # if its name was withdrawn, and its code is new
    digests: tuple[str, ...] = ()  # of a site's uploads that it stands for
    repeats: HandIn | None = None  # by which it was accepted before; it then changes nothing
    refused_before: str | None = None  # why; a second refusal is not recorded
    earlier: list["Receipt"] = field(default_factory=list)  # its author's, in the same download
    commit: str | None = None  # if it came from a repository
    plays: str = ""  # which file, or what command
    remarks: list[str] = field(default_factory=list)
    same_as: list[str] = field(default_factory=list)  # the other bots that have its code
    problem: ArenaError | Fault | None = None  # why it was refused
    before: BotVersion | None = None  # its name's latest version until now
    stored: BotVersion | None = None
    becomes_latest: bool = True
    is_change: bool = False  # whether it made a version, or brought its name back

    @property
    def source(self) -> str:
        """A repository is one source, whatever follows its #."""
        return printable(os.path.abspath(self.path) if self.path else self.word.partition("#")[0])

    @property
    def status(self) -> str:
        if not self.stored:
            return "refused"
        return "accepted" if any(one.is_change for one in (self, *self.earlier)) else "unchanged"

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
        is_unclear = isinstance(self.problem, Ambiguous)
        return Delivery(
            source=self.source,
            author=self.author,
            hand_in=self.hand_in and replace(self.hand_in, is_unclear=is_unclear),
            signed_as=signed_as,
            commit=self.commit,
            brings_back=self.brings_back,
            digests=self.digests,
        )


def take_in(
    receipts: Iterable[Receipt],
    conditions: Conditions | None,
    runner: Runner,
    registry: Registry,
    notice: Notice,
    stores: bool = True,
) -> Iterator[Receipt]:
    """Check each new bot, and store it if it has no fault. Yields each once it has its verdict.

    Given `conditions`, the unchanged are checked too, as they may have passed under others.
    Unless it `stores`, each receipt only says what would become of its entry.
    """
    batch = _Batch(conditions, runner, registry, notice, stores)
    for receipt in batch.verdicts(receipts):
        is_news = not (receipt.repeats or receipt.refused_before)
        if stores and is_news and receipt.reason is not None:
            record_refusal(receipt.delivery(), receipt.reason, registry.database)
        yield receipt


def point_out_copies(receipts: Iterable[Receipt], registry: Registry) -> None:
    """Among them, and the latest versions of other bots. One that is withdrawn needs no look."""
    entered = [one for one in receipts if one.stored and not one.stored.withdrawn]
    if not entered:
        return
    marks = {
        name: stored_fingerprint(one.program.hash, registry.copies)
        for name, one in registry.latest().items()
        if not one.withdrawn
    }
    for receipt in entered:
        if receipt.stored and not receipt.stored.id:  # a dry run has stored nothing
            marks[receipt.name] = fingerprint(receipt.read().files)
    copies = find_copies(marks)
    for receipt in entered:
        receipt.same_as = [other for other in copies.get(receipt.name, ()) if other != receipt.word]


class _UnderWay(NamedTuple):
    receipt: Receipt
    entrant: Entrant
    matches: list[Begun]
    signed_as: str
    size: int


class _Batch:
    """The entries whose checks are under way. Only these take up room in the temporary folder."""

    def __init__(
        self,
        conditions: Conditions | None,
        runner: Runner,
        registry: Registry,
        notice: Notice,
        stores: bool,
    ) -> None:
        self._stores = stores
        self._runner = runner
        self._registry = registry
        self._checks_the_unchanged = conditions is not None
        self._checker = EntryChecker(runner, conditions or Conditions(), registry.copies, notice)
        self._under_way = deque[_UnderWay]()

    def verdicts(self, receipts: Iterable[Receipt]) -> Iterator[Receipt]:
        latest = self._registry.latest()
        for receipt in receipts:
            receipt.before = latest.get(receipt.name)
            if receipt.repeats and not self._checks_the_unchanged:
                yield self._as_before(receipt, receipt.repeats)
                continue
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
        receipt.commit = entry.commit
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
            elif receipt.repeats:
                self._as_before(receipt, receipt.repeats)
            elif self._stores:
                self._accept(receipt, entrant, receipt.delivery(signed_as))
            else:
                self._foresee(receipt, entrant, receipt.delivery(signed_as))
        for begun in matches:
            begun.outcome.cancel()
        self._free_room()
        return receipt

    def _accept(self, receipt: Receipt, entrant: Entrant, delivery: Delivery) -> None:
        with accepting(entrant, self._runner.copies, delivery, self._registry) as accepted:
            for bot in accepted.withdrawn:
                receipt.remarks.append(f"{bot} is withdrawn, since a team has one bot.")
        receipt.stored = accepted.version
        is_back = bool(receipt.before and receipt.before.withdrawn and not receipt.stored.withdrawn)
        receipt.is_change = accepted.placing.is_new or is_back
        receipt.becomes_latest = accepted.placing.becomes_latest
        receipt.remarks += accepted.placing.remarks

    def _as_before(self, receipt: Receipt, hand_in: HandIn) -> Receipt:
        receipt.stored = self._registry.version(hand_in.bot or "", hand_in.version or 0)
        return receipt

    def _foresee(self, receipt: Receipt, entrant: Entrant, delivery: Delivery) -> None:
        foreseen = [one.stored for one in receipt.earlier if one.stored and one.is_change]
        placed = placing(entrant, delivery, self._registry, foreseen)
        receipt.stored = BotVersion(
            name=entrant.name,
            version=placed.version,
            program=entrant.program,
            author=delivery.signed_as,
            submitted=self._registry.database.now(),
            withdrawn=entrant.name in self._registry.withdrawn(),
            source=delivery.source,
        )
        receipt.is_change = placed.is_new
        receipt.becomes_latest = placed.becomes_latest
        receipt.remarks += placed.remarks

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
