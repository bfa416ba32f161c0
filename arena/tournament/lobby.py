"""Turn the words that name bots into entrants, with a frozen copy of each on a shelf."""

import os
import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from arena.errors import BadInput
from arena.intake.bundle import Bundle, content_hash, read_bundle
from arena.intake.bundled import SAMPLE, sample
from arena.intake.names import check_name
from arena.records import Entrant, Log, Plan, Settings
from arena.referee.admission import admit
from arena.referee.pool import Referees
from arena.store.shelf import freeze

Origin = Literal["sample", "path", "zip"]


@dataclass(frozen=True)
class Arrival:
    entrant: Entrant
    origin: Origin
    path: Path

    @property
    def is_own(self) -> bool:
        """Whether the user can be taken to have written it, or at least to have seen its code."""
        return self.origin in ("sample", "path")


class Lobby:
    def __init__(self, shelf: Path, private: Collection[Path]) -> None:
        """`private` holds what no bot may read: the home folder, and any event file."""
        self.shelf = shelf
        self._private = private

    def enter(self, word: str, base: Path, name: str | None = None) -> Arrival:
        """Freeze the bot that `word` names. A relative path starts from `base`."""
        origin: Origin
        if word.startswith(SAMPLE):
            path, origin = sample(word), "sample"
        else:
            path = _path(word, base)
            origin = "zip" if path.suffix.lower() == ".zip" else "path"
        bundle = self.shelve(path)
        return Arrival(Entrant(check_name(name or bundle.name), bundle.program), origin, path)

    def shelve(self, path: Path) -> Bundle:
        bundle = read_bundle(path, self._private)
        copy = self.shelf / bundle.program.hash
        if copy.exists() and not self._intact(copy.name):
            shutil.rmtree(copy)
        freeze(self.shelf, bundle.program.hash, bundle.files)
        return bundle

    def admit(self, arrivals: Sequence[Arrival], sandbox: bool) -> list[Entrant]:
        """Refuse what could not run, or could not be kept from the others."""
        entrants = [arrival.entrant for arrival in arrivals]
        sources = [arrival.path for arrival in arrivals if arrival.origin != "sample"]
        admit(entrants, self.shelf, [*self._private, *sources], sandbox)
        return entrants

    def readmit(self, entrants: Sequence[Entrant], sandbox: bool) -> None:
        """The same for bots that were frozen earlier, which must not have changed since."""
        for entrant in entrants:
            if not self._intact(entrant.program.hash):
                raise BadInput(
                    f"The frozen copy of {entrant.name}, {self.shelf / entrant.program.hash}, is "
                    "missing or has changed. Restore it from a backup, or enter the same bot in "
                    "another event, which freezes it afresh."
                )
        admit(entrants, self.shelf, self._private, sandbox)

    def _intact(self, expected: str) -> bool:
        folder = self.shelf / expected
        paths = (path for path in folder.rglob("*") if path.is_file())
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
        return content_hash(files) == expected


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
            trial=True,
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
