"""Take in many entries at once. Each ends as a version in the registry, or with a reason.

Whatever goes wrong with one entry, it alone is refused.
"""

import os
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from arena.bots.build import built
from arena.bots.bundle import Bundle, default_name, read_bundle
from arena.bots.check import PARTNERS, Checked, check_matches, check_plan
from arena.bots.layout import refuse_several_archives
from arena.bots.requirements import unmet_requirements
from arena.bots.resolve import Resolver, path_of
from arena.bots.samples import SAMPLE, sample
from arena.errors import ArenaError, Invalid, MachineTrouble, NotFound, Remedy, printable, suggest
from arena.parsing.names import check_name, name_key, split_version
from arena.pools.runner import Runner
from arena.records import Conditions, Entrant, Fault, Notice, Outcome
from arena.store.registry import Registry, Submission

_AT_ONCE = 64 << 20  # bytes of bots that wait for their checks; a larger one goes alone


@dataclass
class Entry:
    """One thing that was handed in, and what became of it."""

    word: str
    name: str = ""
    plays: str = ""  # which file, or what command
    remarks: list[str] = field(default_factory=list)
    problem: ArenaError | Fault | None = None  # why it was refused
    before: Submission | None = None  # its name's latest version until now
    stored: Submission | None = None

    @property
    def path(self) -> Path:
        return sample(self.word) if self.word.startswith(SAMPLE) else path_of(self.word, Path())

    @property
    def source(self) -> str:
        return printable(self.word if self.word.startswith(SAMPLE) else os.path.abspath(self.path))

    @property
    def status(self) -> str:
        if not self.stored:
            return "refused"
        return "unchanged" if self.stored == self.before else "accepted"


@dataclass
class _Check:
    entry: Entry
    entrant: Entrant
    author: str
    size: int
    outcome: Future[Outcome] | None  # None if it need not play


def submit_bots(
    words: Sequence[str],
    name: str | None,
    conditions: Conditions | None,
    runner: Runner,
    registry: Registry,
    notice: Notice,
) -> Iterator[Entry]:
    """Play a match with each new bot, and store it if it has no fault. Yields each when settled.

    Given `conditions`, the unchanged play too, as they may have passed under others.
    """
    entries = [Entry(word) for word in dict.fromkeys(words)]
    name = name if name is None else check_name(name)
    for entry in entries:  # every name first, so that two of one name are both refused
        with _refusing(entry):
            _name(entry, name, read_bundle(entry.path, runner.private))
    _refuse_namesakes(entries)
    batch, latest = _Batch(conditions, runner, registry, notice), registry.latest()
    for entry in entries:
        entry.before = latest.get(entry.name)
        yield from [entry] if entry.problem else batch.add(entry)
    yield from batch.settle_all()


def submitted_name(word: str, registry: Registry) -> str:
    known = registry.latest()
    if name_key(word) not in known:
        advice = suggest(word, known) if known else "Nothing has been submitted."
        raise NotFound(f'There is no submitted bot "{word}". {advice}')
    return name_key(word)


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
        with _refusing(entry):
            bundle = read_bundle(entry.path, self._runner.private)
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
            runner.require_runnable(
                [entrant], [] if entry.word.startswith(SAMPLE) else [entry.path]
            )
        except ArenaError:
            self._release(entrant)
            raise
        is_new = not entry.before or entry.before.program.hash != entrant.program.hash
        plan = check_plan(entrant, self._match, self._partners, self._conditions)
        outcome = runner.submit(plan) if is_new or self._recheck else None
        return _Check(entry, entrant, bundle.author, size, outcome)

    def _settle(self) -> Entry:
        check = self._checks.popleft()
        entry, entrant = check.entry, check.entrant
        with _refusing(entry):
            if check.outcome:
                entry.problem = Checked(self._match, check.outcome.result()).fault
            if not entry.problem:
                self._registry.copies.copy_from(self._runner.copies, entrant)
                entry.stored = self._registry.add(
                    entry.name, entrant.program, check.author, entry.source
                )
                _warn_of_new_source(entry)
        self._release(entrant)
        return entry

    def _release(self, entrant: Entrant) -> None:
        needed = [*self._partners, *(check.entrant for check in self._checks)]
        kept = {content for one in needed for content in (one.program.hash, one.program.copy)}
        for content in {entrant.program.hash, entrant.program.copy} - kept:
            self._runner.copies.remove(content)


@contextmanager
def _refusing(entry: Entry) -> Iterator[None]:
    try:
        yield
    except ArenaError as error:
        reason = str(error).removeprefix(f"{Path(entry.word)}: ")
        if error.remedy == Remedy.IMPORT_A_CLASS and os.path.isdir(entry.word):
            reason += f" To submit each, write {Path(entry.word, '*')} in its place."
        entry.problem = type(error)(reason, error.remedy)
    except OSError as error:
        entry.problem = MachineTrouble(f"{error.filename or entry.word}: {error.strerror}.")


def _name(entry: Entry, name: str | None, bundle: Bundle) -> None:
    refuse_several_archives(bundle.files)
    entry.name = name_key(check_name(name or bundle.name))
    entry.plays, entry.remarks = bundle.plays, list(bundle.remarks)
    if split_version(entry.name)[1] or entry.name.startswith(SAMPLE):
        raise Invalid(
            f'"{entry.name}" would be read as a version or a sample.', Remedy.NAME_THE_BOT
        )


def _refuse_namesakes(entries: Iterable[Entry]) -> None:
    by_name = defaultdict[str, list[Entry]](list)
    for entry in entries:
        if not entry.problem:
            by_name[entry.name].append(entry)
    for shared, rivals in by_name.items():
        for entry in rivals if len(rivals) > 1 else ():
            other = next(rival for rival in rivals if rival is not entry)
            reason = f'{other.word} would be called "{shared}" too.'
            entry.problem = Invalid(reason, Remedy.NAME_EACH_BOT)


def _warn_of_new_source(entry: Entry) -> None:
    """Anyone's bot.yaml can claim any name, so a replacement from elsewhere may be another's."""
    if not (before := entry.before) or entry.status != "accepted" or before.source == entry.source:
        return
    if before.source or name_key(default_name(entry.path)) != entry.name:
        earlier = f"came from {before.source}" if before.source else "may be another author's"
        entry.remarks.append(f"The source changed: {before.name}@{before.version} {earlier}.")
