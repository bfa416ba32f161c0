"""All that a show is made from: a stage so far, lap by lap.

A lap is worked out from the matches up to its end alone. So it gives nothing away, and it stays
as it is while the event plays on.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from arena.records import Cut, Summary, rated
from arena.results.outline import StageOutline, find_stage
from arena.results.show.plan import Lap, Plan, plan_show
from arena.results.show.turns import Turn, best_turn, shortlist, turn_of
from arena.results.standings.of_event import event_standings
from arena.results.standings.ranking import Ranking
from arena.results.standings.rows import Standings
from arena.store.match_log import MatchLog


class Runner(NamedTuple):
    """A bot in the race."""

    bot: str
    score: float | None  # what orders the stage; None until it has played there
    is_out: bool = False  # of a knockout


class RunLap(NamedTuple):
    upto: int
    turn: Turn | None
    order: list[Runner]


class Story(NamedTuple):
    event: int
    name: str
    stage: str | None  # None if the event has only one
    by_tables: bool  # whether a score is a share of rivals beaten, and not Elo
    bots: list[str]  # those that can win, by the alphabet; none until the stage begins
    authors: dict[str, str]
    uncounted: set[str]
    played: int
    matches: int
    plan: Plan
    laps: list[RunLap]  # those that have been played
    standings: Standings | None  # the official ones, once the stage has ended


def stage_story(
    event: MatchLog, outlines: Sequence[StageOutline], stage: str | None, minutes: int
) -> Story:
    """By default, of the last stage."""
    names = [one.name for one in event.settings.stages]
    number = len(names) if stage is None else find_stage(event.name, names, stage)
    outline = outlines[number - 1]
    with event.database.snapshot():
        cuts = event.cuts()
        has_begun = number <= len(cuts)
        uncounted = event.uncounted()
        field = set(cuts[number - 1].field) if has_begun else set()
        bots = sorted(field - uncounted - event.unranked(), key=lambda bot: (bot.casefold(), bot))
        matches = _matches_in(event, cuts, number, outline)
        plan = plan_show(minutes, len(bots), matches)
        laps = list(_laps(event, number, bots, plan.laps)) if has_begun else []
        standings = event_standings(event, stage=number) if len(laps) == len(plan.laps) else None
        played = min(matches, event.played() - cuts[number - 1].matches) if has_begun else 0
    return Story(
        event=event.id,
        name=event.name,
        stage=outline.stage.name if event.settings.is_staged else None,
        by_tables=outline.stage.by_tables,
        bots=bots,
        authors={one.name: one.author for one in event.entrants() if one.author},
        uncounted=uncounted,
        played=played,
        matches=matches,
        plan=plan,
        laps=laps,
        standings=standings if standings and standings.finished else None,
    )


def _matches_in(event: MatchLog, cuts: Sequence[Cut], number: int, outline: StageOutline) -> int:
    if number < len(cuts):
        return cuts[number].matches - cuts[number - 1].matches
    if number == len(cuts) == len(event.settings.stages):
        return event.planned - cuts[-1].matches
    return outline.matches


def _laps(event: MatchLog, number: int, bots: list[str], laps: Sequence[Lap]) -> Iterator[RunLap]:
    uncounted = event.uncounted()
    ranking = Ranking(event, number)
    before = ranking.cuts[-1].matches
    summaries = _up_to_a_gap(event)
    for summary in rated(islice(summaries, before), uncounted):
        ranking.add(summary)
    order: list[Runner] = []
    done = 0
    for lap in laps:
        matches = list(islice(summaries, lap.upto - done))
        done += len(matches)
        if done < lap.upto:
            return
        counted = list(rated(matches, uncounted))
        for summary in counted:
            ranking.add(summary)
        turn = None
        if lap.has_deal:
            chosen = shortlist(counted, [runner.bot for runner in order])
            records = (event.record(one.match).without_fault_text() for one in chosen)
            turn = best_turn(turn_of(record, uncounted) for record in records)
        if matches and number in ranking.brackets:
            order = _by_tables(ranking, bots, matches[-1].round)
        else:
            order = _by_elo(ranking, bots)
        yield RunLap(lap.upto, turn, order)


def _up_to_a_gap(event: MatchLog) -> Iterator[Summary]:
    """Matches end in any order, so a later one may be stored before an earlier."""
    for expected, summary in enumerate(event.summaries(), 1):
        if summary.match != expected:
            return
        yield summary


def _by_elo(ranking: Ranking, bots: list[str]) -> list[Runner]:
    from arena.rating.elo import fit_elo  # numpy is slow to import

    group = next(ranking.groups(fit_elo(ranking.tally.finishes)), None)
    elos = {rating.bot: rating.plain for rating in group.fit.ratings} if group and group.fit else {}
    ordered = [bot for bot in group.bots if bot in elos] if group else []
    ordered += [bot for bot in bots if bot not in ordered]
    return [Runner(bot, elos.get(bot)) for bot in ordered if bot in bots]


def _by_tables(ranking: Ranking, bots: list[str], this_round: int) -> list[Runner]:
    """The ranking's own groups would tell who sits in the rounds to come."""
    runners: dict[str, Runner] = {}
    cut = ranking.cuts[-1]
    for number, tables in reversed(ranking.brackets[cut.stage].items()):
        if number > this_round:
            continue
        seated = frozenset[str]().union(*tables).intersection(bots)
        for bot in ranking.results.order(number, [bot for bot in cut.field if bot in seated]):
            result = ranking.results.of(number, bot)
            share = float(result.share) if result.matches else None
            runners.setdefault(bot, Runner(bot, share, is_out=number < this_round))
    return list(runners.values())
