"""Turn the words that name bots into entrants, with a frozen copy of each on a shelf."""

import os
import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from arena.errors import BadInput, suggest
from arena.intake.bundle import content_hash, read_bundle
from arena.intake.bundled import SAMPLE, sample
from arena.intake.files import Files
from arena.intake.names import check_name, name_key, split_version
from arena.records import Entrant, Log, Plan, Settings
from arena.referee.admission import admit
from arena.referee.pool import Referees
from arena.store.registry import Registry, Submission
from arena.store.shelf import freeze, thaw

Origin = Literal["sample", "path", "zip", "submitted"]


@dataclass(frozen=True)
class Arrival:
    entrant: Entrant
    origin: Origin
    path: Path
    author: str = ""

    @property
    def is_own(self) -> bool:
        """Whether the user can be taken to have written it, or at least to have seen its code."""
        return self.origin in ("sample", "path")


class Lobby:
    def __init__(
        self, shelf: Path, private: Collection[Path], registry: Registry | None = None
    ) -> None:
        """`private` holds what no bot may read: the home folder, and any event file."""
        self.shelf = shelf
        self._private = private
        self._store = registry.database.shelf if registry else shelf
        self._versions = registry.versions() if registry else []

    def enter(self, word: str, base: Path, name: str | None = None) -> Arrival:
        """Freeze the bot that `word` names. A relative path starts from `base`."""
        origin: Origin
        if word.startswith(SAMPLE):
            path, origin = sample(word), "sample"
        else:
            path = _path(word, base)
            if submission := self._submitted(word, path):
                numbered = split_version(word)[1].isdigit()
                return self.enter_submitted(submission, name or (word if numbered else None))
            origin = "zip" if path.suffix.lower() == ".zip" and not path.is_dir() else "path"
        bundle = read_bundle(path, self._private)
        self.shelve(bundle.program.hash, bundle.files)
        entrant = Entrant(check_name(name or bundle.name), bundle.program)
        return Arrival(entrant, origin, path, bundle.author)

    def everyone(self) -> list[Submission]:
        """The latest version of each submitted bot that has not withdrawn."""
        return list({one.name: one for one in self._versions if not one.withdrawn}.values())

    def enter_submitted(self, submission: Submission, name: str | None = None) -> Arrival:
        entrant = Entrant(name or submission.name, submission.program)
        self.copy_from(self._store, entrant)
        return Arrival(entrant, "submitted", self._store / entrant.program.hash, submission.author)

    def copy_from(self, shelf: Path, entrant: Entrant) -> None:
        files = _intact_copy(shelf, entrant)
        if shelf != self.shelf:
            self.shelve(entrant.program.hash, files)

    def admit(self, arrivals: Sequence[Arrival], sandbox: bool) -> list[Entrant]:
        """Refuse what could not run, or could not be kept from the others."""
        entrants = [arrival.entrant for arrival in arrivals]
        sources = [arrival.path for arrival in arrivals if arrival.origin != "sample"]
        admit(entrants, self.shelf, [*self._private, *sources], sandbox)
        return entrants

    def readmit(self, entrants: Sequence[Entrant], sandbox: bool) -> None:
        """The same for bots that were frozen earlier, which must not have changed since."""
        for entrant in entrants:
            _intact_copy(self.shelf, entrant)
        admit(entrants, self.shelf, self._private, sandbox)

    def shelve(self, content: str, files: Files) -> None:
        copy = self.shelf / content
        if copy.exists() and content_hash(thaw(self.shelf, content)) != content:
            shutil.rmtree(copy)
        freeze(self.shelf, content, files)

    def _submitted(self, word: str, path: Path) -> Submission | None:
        name, version = split_version(name_key(word))
        versions = {str(one.version): one for one in self._versions if one.name == name}
        is_path = os.path.exists(path)
        if not versions:
            if self._versions and not is_path and not Path(word).suffix and os.sep not in word:
                advice = suggest(name, [one.name for one in self.everyone()])
                raise BadInput(f'"{word}" is neither a path nor a submitted bot. {advice}')
            return None
        latest = versions["latest"] = next(reversed(versions.values()))
        if latest.withdrawn:
            if is_path:
                return None
            raise BadInput(f"{name} was withdrawn. `arena withdraw --undo` brings a bot back.")
        if is_path:
            raise BadInput(
                f'"{word}" is ambiguous: it is both a path and a submitted bot. '
                f"Write ./{word} for the path, or {name}@latest for the submitted one."
            )
        if (version or "latest") not in versions:
            raise BadInput(f"{name} has no version {version}. Its latest is {latest.version}.")
        return versions[version or "latest"]


def _intact_copy(shelf: Path, entrant: Entrant) -> Files:
    files = thaw(shelf, entrant.program.hash)
    if content_hash(files) != entrant.program.hash:
        raise BadInput(
            f"The frozen copy of {entrant.name}, {shelf / entrant.program.hash}, is missing or has "
            "changed. Restore it from a backup; or submit the same bot again, or enter it in "
            "another event, which freezes it afresh."
        )
    return files


def _path(word: str, base: Path) -> Path:
    path = base / os.path.expanduser(word)
    as_on_windows = base / word.replace("\\", "/")
    return as_on_windows if os.path.exists(as_on_windows) and not os.path.exists(path) else path


def try_starting(
    entrants: Sequence[Entrant],
    referees: Referees,
    settings: Settings,
    sandbox: bool,
) -> dict[Entrant, Log]:
    """Start each distinct bot once. The entrants come back marked `broken` where that failed."""
    distinct = list({entrant.program: entrant for entrant in entrants}.values())
    trials = (
        Plan(
            match=number,
            secret=b"trial",
            rules=settings.rules,
            limits=settings.limits,
            seats=(entrant,) * settings.table_size,
            sandbox=sandbox,
            start_only=True,
        )
        for number, entrant in enumerate(distinct)
    )
    outcomes = {distinct[out.record.match].program: out for out in referees.play(trials)}
    tried = {}
    for entrant in entrants:
        outcome = outcomes[entrant.program]
        broken = next((fault.detail for fault in outcome.record.faults), None)
        tried[replace(entrant, broken=broken)] = outcome.logs[0]
    return tried
