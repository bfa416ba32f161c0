"""Turn the words that name bots into entrants, with a frozen copy of each on a shelf."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from arena.intake.bundle import Bundle, read_bundle
from arena.intake.bundled import SAMPLE, sample
from arena.intake.names import check_name
from arena.records import Entrant, Log, Plan
from arena.referee.admission import admit
from arena.referee.pool import Referees
from arena.store.shelf import freeze
from swoop import Rules
from swoop.messages import Limits

Origin = Literal["sample", "path", "zip"]


@dataclass(frozen=True)
class Arrival:
    entrant: Entrant
    origin: Origin
    path: Path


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
        freeze(self.shelf, bundle.program.hash, bundle.files)
        return bundle

    def admit(self, arrivals: Sequence[Arrival], sandbox: bool) -> list[Entrant]:
        """Refuse what could not run, or could not be kept from the others."""
        entrants = [arrival.entrant for arrival in arrivals]
        sources = [arrival.path for arrival in arrivals if arrival.origin != "sample"]
        admit(entrants, self.shelf, [*self._private, *sources], sandbox)
        return entrants


def _path(word: str, base: Path) -> Path:
    path = base / os.path.expanduser(word)
    as_on_windows = base / word.replace("\\", "/")
    return as_on_windows if os.path.exists(as_on_windows) and not os.path.exists(path) else path


def try_starting(
    entrants: Sequence[Entrant],
    referees: Referees,
    players: int,
    rules: Rules,
    limits: Limits,
    sandbox: bool,
) -> dict[Entrant, Log]:
    """Start each distinct bot once. The entrants come back marked `broken` where that failed."""
    distinct = list({entrant.program: entrant for entrant in entrants}.values())
    trials = (
        Plan(
            match=number,
            secret=b"trial",
            rules=rules,
            limits=limits,
            seats=(entrant,) * players,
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
