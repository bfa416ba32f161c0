"""How each stage went: who played in it, who went on, and any bracket."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.results.outline import StageOutline
from arena.results.standings.ranking import Ranking
from arena.results.standings.rows import Standings


class BracketSeat(NamedTuple):
    bot: str
    seed: int
    share: float | None  # of its rivals that it beat there; None before it has any result
    went_on: bool


class StageReport(NamedTuple):
    outline: StageOutline
    field: list[str]  # in the official order; empty until it begins
    went_on: set[str]
    bracket: list[list[list[BracketSeat]]]  # by round, and then by table


def stage_reports(
    stages: Sequence[StageOutline], ranking: Ranking, standings: Standings
) -> list[StageReport]:
    places = {row.bot: place for place, row in enumerate(standings.rows)}
    winners = {row.bot for row in standings.rows if row.rank == 1 and standings.finished}
    fields = [cut.field for cut in ranking.cuts] + [()] * len(stages)
    reports = []
    for number, line in enumerate(stages, 1):
        field, went_on = fields[number - 1], set(fields[number]) or winners
        rounds, bracket = ranking.brackets.get(number, {}), []
        for round_number, tables in rounds.items():
            through = set[str]().union(*rounds.get(round_number + 1, [went_on]))
            bracket.append([_table(ranking, round_number, field, one, through) for one in tables])
        ordered = sorted(field, key=lambda bot: places.get(bot, len(places)))
        reports.append(StageReport(line, ordered, went_on, bracket))
    return reports


def _table(
    ranking: Ranking, number: int, seeded: Sequence[str], bots: frozenset[str], through: set[str]
) -> list[BracketSeat]:
    seats = []
    for bot in ranking.results.order(number, [bot for bot in seeded if bot in bots]):
        result = ranking.results.of(number, bot)
        share = float(result.share) if result.matches else None
        seats.append(BracketSeat(bot, seeded.index(bot) + 1, share, bot in through))
    return seats
