"""The one way to check an entry, however it was handed in: freeze it, build it, and play it."""

from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path

from arena.bots.build import built
from arena.bots.check import PARTNERS, Checked, CheckMatch, check_matches, check_plan
from arena.bots.entry import Entry
from arena.bots.layout import refuse_several_archives
from arena.bots.requirements import unmet_requirements
from arena.bots.resolve import Resolver
from arena.pools.runner import Runner
from arena.records import Conditions, Entrant, Notice, Outcome
from arena.store.frozen import FrozenCopies


@dataclass
class EntryCheck:
    """An entry that is ready to play, with the matches that it has begun."""

    entrant: Entrant
    matches: list[tuple[CheckMatch, Future[Outcome]]] = field(default_factory=list)

    def failure(self) -> Checked | None:
        """Wait for its matches, and give the first in which it had a fault."""
        try:
            for match, future in self.matches:
                checked = Checked(match, future.result(), not self.entrant.program.command)
                if checked.fault:
                    return checked
            return None
        finally:
            for _, future in self.matches:
                future.cancel()


class EntryChecker:
    """It freezes entries among the runner's copies, which are temporary ones."""

    def __init__(
        self, runner: Runner, conditions: Conditions, stored: FrozenCopies, notice: Notice
    ) -> None:
        """An entry whose build is among the `stored` copies is not built again."""
        self.partners = [Resolver(runner.copies).resolve(word).entrant for word in PARTNERS]
        self._runner = runner
        self._conditions = conditions
        self._stored = stored
        self._notice = notice

    def warnings(self, entry: Entry) -> list[str]:
        return [*entry.remarks, *unmet_requirements(entry.files, self._runner.packages)]

    def prepare(self, name: str, entry: Entry, path: Path | None = None) -> EntryCheck:
        """Raises if it cannot play. `path` is where it lies, which no rival may read."""
        refuse_several_archives(entry.files)
        self._runner.copies.add(entry.program.hash, entry.files)
        program = built(name, entry.program, self._runner, [self._stored], self._notice)
        entrant = Entrant(name, program)
        self._runner.require_runnable([entrant], [path] if path else [])
        return EntryCheck(entrant)

    def begin_matches(self, check: EntryCheck) -> None:
        for match in check_matches(1, self._conditions):
            plan = check_plan(check.entrant, match, self.partners, self._conditions)
            check.matches.append((match, self._runner.submit(plan)))
