"""Who may sit down at the ladder's next table, given those in play. It does no I/O.

Nobody can tell who is making a match slow until it ends. So each player that may be the cause is
kept from other players' tables meanwhile, but may have a second of its own, which may clear it.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from arena.competition.worker.conduct import Conduct


class Seated(NamedTuple):
    """A table in play."""

    players: Sequence[str]
    uploaded: Sequence[str]  # those that are not house bots
    is_slow: bool

    def suspects(self, conduct: Conduct) -> Sequence[str]:
        """The players that may be why it is slow; none if it is not."""
        if not self.is_slow:
            return []
        known = [player for player in self.players if conduct.is_slow(player)]
        return known or self.untimed(conduct) or self.uploaded

    def untimed(self, conduct: Conduct) -> Sequence[str]:
        return [player for player in self.uploaded if not conduct.is_timed(player)]


class Free(NamedTuple):
    for_own_table: list[str]  # a table may be built round one of these
    for_any_table: list[str]  # and filled from these


def free_players(
    players: Collection[str],
    tables: Sequence[Seated],
    conduct: Conduct,
    slow_places: int,
    now: float,
) -> Free:
    """Bots that are known to be slow have `slow_places`. New ones may take as many again, and
    quick ones that have turned slow as many once more."""
    slow_tables = sum(table.is_slow for table in tables)
    if slow_tables >= 3 * slow_places:
        return Free([], [])
    suspected = Counter(player for table in tables for player in table.suspects(conduct))
    busy = _with_no_second_table(tables, conduct)
    free = Free([], [])
    for player in players:
        if player in busy or conduct.must_wait(player, now):
            continue
        if conduct.is_slow(player):
            if not suspected[player] and slow_tables < slow_places:
                free.for_own_table.append(player)
        elif suspected[player] or not conduct.is_timed(player):
            if suspected[player] < 2 and slow_tables < 2 * slow_places:
                free.for_own_table.append(player)
        else:
            free.for_own_table.append(player)
            if not conduct.has_failed_lately(player):
                free.for_any_table.append(player)
    return free


def _with_no_second_table(tables: Sequence[Seated], conduct: Conduct) -> set[str]:
    """A new version in its first match, and the only suspect at a slow table."""
    busy = set[str]()
    for table in tables:
        if not table.is_slow:
            busy.update(table.untimed(conduct))
        elif len(table.suspects(conduct)) == 1:
            busy.update(table.suspects(conduct))
    return busy
