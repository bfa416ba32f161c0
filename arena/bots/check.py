"""Try a bot as an event would, in seeded matches that its author can play again."""

from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from itertools import cycle, islice
from typing import NamedTuple

from arena.bots.resolve import Resolver
from arena.bots.scratch_home import ScratchHome
from arena.pools.runner import Runner
from arena.records import Conditions, Entrant, Fault, Outcome, Plan
from swoop.dealer import table_secret

PARTNERS = ("sample:greedy", "sample:random")
_SIZES = (4, 3, 5, 8)  # so that a bot which assumes one size is found out


class CheckMatch(NamedTuple):
    seed: str
    seat: int
    partners: tuple[str, ...]

    def words(self, bot: str) -> list[str]:
        return [*self.partners[: self.seat], bot, *self.partners[self.seat :]]


class Checked(NamedTuple):
    match: CheckMatch
    outcome: Outcome

    @property
    def fault(self) -> Fault | None:
        """The bot's first."""
        return next(
            (one for one in self.outcome.record.faults if one.seat == self.match.seat), None
        )


def check_bot(home: ScratchHome, matches: int) -> list[Checked]:
    """Check the first of its bots. The list ends with the first match that has a fault."""
    tasks = [(home.entrants[0], match) for match in check_matches(matches, home.conditions)]
    played = []
    with closing(play_checks(tasks, home.conditions, home.runner)) as checks:
        for checked in checks:
            played.append(checked)
            if checked.fault:
                break
    return played


def check_matches(count: int, conditions: Conditions) -> list[CheckMatch]:
    sizes = []
    for players in [conditions.table_size] if conditions.table_size else _SIZES:
        with suppress(ValueError):  # too few decks
            conditions.rules.pack(players)
            sizes.append(players)
    return [
        CheckMatch(f"check-{n + 1}", n % players, tuple(islice(cycle(PARTNERS), players - 1)))
        for n, players in zip(range(count), cycle(sizes or [3]))
    ]


def play_checks(
    tasks: Sequence[tuple[Entrant, CheckMatch]], conditions: Conditions, runner: Runner
) -> Generator[Checked, None, None]:
    """Each bot's match, in the order given."""
    partners = {word: Resolver(runner.copies).resolve(word).entrant for word in PARTNERS}
    plans = (
        Plan(
            match=number,
            secret=table_secret(match.seed, 1),
            rules=conditions.rules,
            limits=conditions.limits,
            seats=tuple(partners.get(word, entrant) for word in match.words("")),
        )
        for number, (entrant, match) in enumerate(tasks)
    )
    with closing(runner.play_in_order(plans)) as outcomes:
        for (_, match), outcome in zip(tasks, outcomes, strict=True):
            yield Checked(match, outcome)
