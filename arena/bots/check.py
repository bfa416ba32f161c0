"""Try a bot as an event would, in seeded matches that its author can play again."""

from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import cycle, islice
from typing import NamedTuple

from arena.bots.lineup import Lineup
from arena.bots.older_python import is_python_source, require_syntax_of
from arena.records import Conditions, Entrant, Fault, Outcome, Plan
from swoop.dealer import table_secret

PARTNERS = ("sample:greedy", "sample:random")
_SIZES = (4, 3, 5, 8)  # so that a bot which assumes one size is found out


class CheckMatch(NamedTuple):
    number: int
    seat: int
    partners: tuple[str, ...]

    @property
    def seed(self) -> str:
        return f"check-{self.number}"

    def words(self, bot: str) -> list[str]:
        return [*self.partners[: self.seat], bot, *self.partners[self.seat :]]


class Checked(NamedTuple):
    match: CheckMatch
    outcome: Outcome
    is_python: bool = True  # whether the SDK runs the bot, so that a debugger could

    @property
    def fault(self) -> Fault | None:
        """The bot's first."""
        own = (fault for fault in self.outcome.record.faults if fault.seat == self.match.seat)
        return next(own, None)


def check_bot(lineup: Lineup, matches: int) -> list[Checked]:
    """Check the first of its bots; the rest are PARTNERS. It stops at the first fault."""
    if lineup.conditions.python:
        files = lineup.runner.copies.read(lineup.entrants[0].program.hash, is_python_source)
        require_syntax_of(lineup.conditions.python, files)
    series = check_matches(matches, lineup.conditions)
    played = []
    plans = (
        check_plan(lineup.entrants[0], match, lineup.entrants[1:], lineup.conditions)
        for match in series
    )
    with closing(lineup.runner.play_in_order(plans)) as outcomes:
        for match, outcome in zip(series, outcomes, strict=True):
            played.append(Checked(match, outcome, not lineup.entrants[0].program.command))
            if played[-1].fault:
                break
    return played


def check_matches(count: int, conditions: Conditions) -> list[CheckMatch]:
    wanted = [conditions.table_size] if conditions.table_size else _SIZES
    sizes = []
    for players in wanted:
        with suppress(ValueError):  # too few decks
            conditions.rules.pack(players)
            sizes.append(players)
    return [
        CheckMatch(n + 1, n % players, tuple(islice(cycle(PARTNERS), players - 1)))
        for n, players in zip(range(count), cycle(sizes or [3]))
    ]


def check_plan(
    entrant: Entrant, match: CheckMatch, partners: Sequence[Entrant], conditions: Conditions
) -> Plan:
    """`partners` are the bots that PARTNERS names."""
    by_word = dict(zip(PARTNERS, partners, strict=True))
    return Plan(
        match=match.number,
        secret=table_secret(match.seed, 1),
        rules=conditions.rules,
        limits=conditions.limits,
        seats=tuple(by_word.get(word, entrant) for word in match.words("")),
    )
