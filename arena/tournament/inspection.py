"""Try a bot as an event would, in seeded matches that `arena match` can play again."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from arena.records import Entrant, Outcome, Plan
from arena.referee.pool import Referees
from arena.tournament.lobby import Lobby
from swoop import Rules
from swoop.dealer import table_secret
from swoop.messages import Limits

_PARTNERS = ("sample:greedy", "sample:random")
_SIZES = (4, 3, 5, 8)  # so that a bot which assumes one size is found out


class Bout(NamedTuple):
    """One match of a check."""

    seed: str
    seat: int
    partners: tuple[str, ...]

    def words(self, bot: str) -> list[str]:
        return [*self.partners[: self.seat], bot, *self.partners[self.seat :]]


def bouts(count: int, rules: Rules, size: int | None = None) -> list[Bout]:
    sizes = []
    for players in [size] if size else _SIZES:
        with suppress(ValueError):  # too few decks
            rules.pack(players)
            sizes.append(players)
    return [
        Bout(f"check-{number + 1}", number % players, tuple(islice(cycle(_PARTNERS), players - 1)))
        for number, players in zip(range(count), cycle(sizes or [3]))
    ]


def inspect(
    tasks: Iterable[tuple[Entrant, Bout]],
    rules: Rules,
    limits: Limits,
    lobby: Lobby,
    referees: Referees,
    sandbox: bool,
) -> Iterator[Outcome]:
    """The outcome of each bot's bout, in the order given."""
    partners: Mapping[str, Entrant] = {w: lobby.enter(w, Path()).entrant for w in _PARTNERS}
    plans = (
        Plan(
            match=number,
            secret=table_secret(bout.seed, 1),
            rules=rules,
            limits=limits,
            seats=tuple(partners.get(word, entrant) for word in bout.words("")),
            sandbox=sandbox,
        )
        for number, (entrant, bout) in enumerate(tasks)
    )
    early, due = dict[int, Outcome](), 0
    for outcome in referees.play(plans):
        early[outcome.record.match] = outcome
        while due in early:
            yield early.pop(due)
            due += 1
