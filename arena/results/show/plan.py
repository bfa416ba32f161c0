"""What gets how long. It is told no result, so the shape of a show can give none away."""

import math
from typing import NamedTuple

MINUTES = 10  # by default
MOST_MINUTES = 60
ROWS = 8  # of the standings, which is as many as a room can read

_MET_TOGETHER = 12  # bots, where there are too many to introduce one by one
_MOST_LAPS = 120
_MOST_DEALS = 24
_OPEN_SHARE = 0.85  # of the matches; the standings are frozen for the rest
_RACE_SHARE = 0.4  # of the time between the introductions and the ending; deals have the rest
_LAP, _LONGEST_LAP = 4, 10  # these are all in seconds
_DEAL, _LONGEST_DEAL = 40, 150
_MOVE = 0.9
_SLOW_MOVES = 6  # at the end of a deal


class Lap(NamedTuple):
    """Some matches, after which the standings move."""

    upto: int  # how many of the stage's matches have been played by its end
    has_deal: bool  # whether a deal from one of its matches is played out


class Plan(NamedTuple):
    """Its times are in seconds."""

    opening: float
    groups: list[range]  # the bots that are introduced together
    group: float
    laps: list[Lap]  # the standings are frozen for the last
    lap: float
    deal: float
    ending: float

    @property
    def seconds(self) -> float:
        deals = sum(lap.has_deal for lap in self.laps)
        race = len(self.laps) * self.lap + deals * self.deal
        return self.opening + len(self.groups) * self.group + race + self.ending


def plan_show(minutes: int, bots: int, matches: int) -> Plan:
    """It fills the minutes, unless there are so few matches that it would drag."""
    seconds = 60 * minutes
    one_by_one = bots <= ROWS
    groups = [range(bot, bot + 1) for bot in range(bots)] if one_by_one else screenfuls(bots)
    opening = min(6, 0.04 * seconds)
    meeting = min((4 if one_by_one else 8) * len(groups), 0.16 * seconds)
    ending = min(45, 0.2 * seconds)
    middle = seconds - opening - meeting - ending

    ends = _lap_ends(matches, min(_MOST_LAPS, int(_RACE_SHARE * middle / _LAP)))
    lap = min(_LONGEST_LAP, _RACE_SHARE * middle / len(ends))
    for_deals = middle - lap * len(ends)
    deals = max(1, min(_MOST_DEALS, len(ends), round(for_deals / _DEAL)))
    with_deal = {len(ends) * number // deals for number in range(1, deals + 1)}
    return Plan(
        opening=opening,
        groups=groups,
        group=meeting / max(1, len(groups)),
        laps=[Lap(upto, number in with_deal) for number, upto in enumerate(ends, 1)],
        lap=lap,
        deal=min(_LONGEST_DEAL, for_deals / deals),
        ending=ending,
    )


def screenfuls(bots: int) -> list[range]:
    """As few as will do, and as even as can be."""
    screens = math.ceil(bots / _MET_TOGETHER)
    return [range(bots * n // screens, bots * (n + 1) // screens) for n in range(screens)]


def _lap_ends(matches: int, most: int) -> list[int]:
    in_the_open = int(_OPEN_SHARE * matches)
    laps = min(in_the_open, most - 1)
    return [*(in_the_open * number // laps for number in range(1, laps + 1)), matches]


def deal_beats(seconds: float, moves: int) -> list[float]:
    """How long to show a position, and then each of a deal's last moves that there is time for.

    The room gets time to take in the table, the moves slow down, and the score stays.
    """
    first = min(4, 0.12 * seconds)
    last = min(6, 0.18 * seconds)
    playing = seconds - first - last
    shown = min(moves, max(2, int(playing / _MOVE)))
    weights = [2 if left <= _SLOW_MOVES else 1 for left in range(shown - 1, 0, -1)]
    if not weights:
        return [first, seconds - first]
    return [first, *(playing * weight / sum(weights) for weight in weights), last]
