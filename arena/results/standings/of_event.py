"""One event's standings, in its official order."""

import operator
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, takewhile

from msgspec.structs import replace

from arena.errors import Conflict, Invalid, Remedy
from arena.rating.ratings import Fit, ranks_with_ties
from arena.records import Cut, Entrant, Stage, Summary, rated
from arena.results.standings.of_ladder import add_match, ladder_ratings, left_out_of_fit
from arena.results.standings.of_league import league_standings, league_tally
from arena.results.standings.ranking import Group, Ranking, in_order
from arena.results.standings.rows import (
    PLAIN_SCORE,
    Row,
    Standings,
    above_cut,
    plain_scores,
    rated_rows,
    without_ranks,
)
from arena.results.standings.tally import Tally
from arena.scheduling.points import Score, SwissPoints
from arena.store.ladder import Ladder
from arena.store.league import League
from arena.store.match_log import MatchLog
from arena.store.registry import Registry
from arena.wording import plural, some
from swoop.rules import MIN_PLAYERS

_FEWEST_ROUNDS, _MOST_ROUNDS = 6, 1000  # to suggest


def event_standings(
    event: MatchLog,
    has_points: bool = False,
    anchor: str | None = None,
    by_points: bool = False,
    also: Callable[[Summary], None] | None = None,
    ranking: Ranking | None = None,
    stage: int | None = None,
) -> Standings:
    """`also` and `ranking` are shown each match that counts, so that they agree with the table.

    With `stage`, they are as they were when it ended; or as they are, while it plays.
    """
    if by_points and not has_points:
        raise Invalid("Only a Swiss event has points to sort by.", Remedy.SORT_BY_ELO)
    unranked = event.unranked()
    if isinstance(event, Ladder):
        return without_ranks(_of_ladder(event, anchor, also), unranked)
    if isinstance(event, League):
        return league_standings(event, league_tally(event, also), anchor)
    cut = _cut_after(event, stage) if stage else None
    ranking = ranking or Ranking(event, stage)
    points = SwissPoints()
    for summary in _counted_at(cut, event) if cut else event.rated_summaries():
        ranking.add(summary)
        if has_points:
            points.add(summary.finish())
        if also:
            also(summary)

    entrants = event.entrants()
    bots = {entrant.name: entrant for entrant in entrants}
    played = event.played()
    fit, rows, notes = rated_rows(ranking.tally, bots, anchor, selected=ranking.is_narrowed(played))
    groups = list(ranking.groups(fit))
    if event.settings.is_staged or ranking.stages[0].by_tables:
        rows = _in_groups(rows, groups, fit)
        notes = [_order_note(ranking.stages, rows), *notes]
    elif event.settings.prizes:
        rows = [replace(row, reached=None) for row in _in_groups(rows, groups, fit)]
    else:  # no tie is broken, so level bots stay in the order of the fit
        rows = [replace(row, stage=1) for row in rows]
    finished = bool(cut) or played >= event.planned
    if stage and finished:
        through = set(cut.field).difference(cut.disqualified) if cut else set()
        rows = [replace(row, through=row.bot in through) for row in rows]
    prizes = 0 if cut or by_points else event.settings.prizes
    rows, tie_breaks = _with_ties_broken(rows, groups, unranked, prizes)
    if has_points:
        rows = _with_points(rows, points.scores(), by_points)

    has_rivals = sum(row.forfeits != row.matches and row.bot not in unranked for row in rows) > 1
    play_on = None
    if finished and has_rivals and not (cut or event.settings.is_benchmark):
        play_on = _play_on(groups[0], ranking.stages[-1], unranked)
    standings = Standings(
        title=_title(event, len(entrants) - len(event.replaced()), played, cut),
        rows=rows,
        notes=[*tie_breaks.values(), *notes, *_event_notes(event, entrants, rows, cut)],
        by_points=by_points,
        finished=finished,
        decided=_decided(groups),
        play_on=play_on,
        prizes=prizes,
        tie_breaks=tie_breaks,
        next_stage=event.settings.stages[cut.stage - 1].name if cut else None,
    )
    return without_ranks(standings, unranked)


def _cut_after(event: MatchLog, stage: int) -> Cut | None:
    """None for the last stage, and for one that is still playing."""
    cuts = event.cuts()
    if stage > len(cuts):
        name, playing = event.settings.stages[stage - 1].name, event.settings.stages[len(cuts) - 1]
        raise Conflict(f'"{name}" has not begun: {event.name} has got as far as "{playing.name}".')
    return cuts[stage] if stage < len(cuts) else None


def _counted_at(cut: Cut, event: MatchLog) -> Iterator[Summary]:
    """The matches from which it was made. A later disqualification changes none of them."""
    before = takewhile(lambda summary: summary.stage < cut.stage, event.summaries())
    return rated(before, cut.disqualified)


def _title(event: MatchLog, bots: int, played: int, cut: Cut | None) -> str:
    settings = event.settings
    if cut:
        ended = settings.stages[cut.stage - 2].name
        return f"{event.name}: after {ended}, {plural(bots, 'bot')}, {plural(cut.matches, 'match')}"
    kind = plural(len(settings.stages), "stage") if settings.is_staged else settings.format
    progress = plural(event.planned, "match")
    if played < event.planned:
        progress = f"{played:,} of {progress} played"
    return f"{event.name}: {kind}, {plural(bots, 'bot')}, {progress}"


def _event_notes(
    event: MatchLog, entrants: Sequence[Entrant], rows: Sequence[Row], cut: Cut | None
) -> Iterator[str]:
    def listed(names: Iterable[str]) -> str:
        return some(sorted(names))

    disqualified = event.disqualified()
    left_out = set(cut.disqualified).difference(event.replaced()) if cut else set(disqualified)
    if left_out:
        yield f"Disqualified, and left out of every figure: {listed(left_out)}."
    if since := disqualified.keys() - left_out:
        yield f"Disqualified since, which does not change the cut: {listed(since)}."
    for name, why in sorted(disqualified.items()):
        if why and not event.hides_names:  # a reason may hold a real name
            yield f"{name} was disqualified: {why}"
    if replaced := event.replaced():
        yield f"Replaced by a later hand-in, and left out of every figure: {listed(replaced)}."
    if any(row.forfeits for row in rows):
        yield "A forfeit counts as last, and is left out of the points a deal."
    if broken := [
        one.name for one in entrants if one.broken is not None and one.name not in replaced
    ]:
        yield f"Could not start, and forfeited every match: {listed(broken)}."
    for protection in event.protections():
        yield f"Protection: {protection}."


def _of_ladder(
    event: Ladder, anchor: str | None, also: Callable[[Summary], None] | None
) -> Standings:
    tally = Tally()
    names = {entrant.name for entrant in event.entrants()}
    disqualified = event.disqualified()
    for summary in rated(event.summaries(), left_out_of_fit(disqualified, event.settings.house)):
        add_match(tally, summary)
        if also:
            also(summary)
    every = event.under_its_names(Registry(event.database).versions())
    versions = [version for version in every if version.name in names]
    house = event.house_bots()
    return ladder_ratings(event.name, tally, house, versions, disqualified, anchor).standings


def _in_groups(by_elo: Sequence[Row], groups: Sequence[Group], overall: Fit) -> list[Row]:
    """The rows in the official order: group by group, and by each group's own order."""
    known = {row.bot: row for row in by_elo}
    scores: dict[str, float] = {}
    for group in groups:
        scores |= plain_scores(overall, group.bots) if group.fit is overall else group.scores
        if group.fit and group.scores:
            for own in group.fit.ratings:
                if own.bot in group.scores:
                    known[own.bot] = replace(known[own.bot], score_low=own.low, score_high=own.high)
    rows: list[Row] = []
    placed = [(bot, group) for group in groups for bot in group.bots]
    # The last bot has none below it, so it is paired with itself.
    for (bot, group), (below, next_group) in pairwise(placed + placed[-1:]):
        are_both_scored = group is next_group and bot in group.scores and below in group.scores
        fit = group.fit if group.fit and are_both_scored else overall
        rows.append(
            replace(
                known[bot],
                clear_of_next=fit.is_ahead(bot, below),
                stage=group.stage,
                reached=group.reached,
                score=scores.get(bot),
            )
        )
    return rows


def _with_ties_broken(
    rows: Sequence[Row], groups: Sequence[Group], unranked: Collection[str], prizes: int
) -> tuple[list[Row], dict[str, str]]:
    """The rows with their ranks, and each tie-break in words.

    Level bots share a rank, except at a knockout's tables, for a prize, and across a cut.
    """
    ties = {bot: tie for group in groups for bot, tie in group.ties.items()}
    contenders = [row for row in rows if row.bot not in unranked]
    unshared = {bot for group in groups if not group.fit for bot in group.bots}
    unshared.update(row.bot for row in contenders[:prizes])
    broken = {bot: ties[bot] for bot in (*unshared, above_cut(contenders)) if bot in ties}
    shared = ties.keys() - broken
    official = in_order(groups)  # which differs from that of the rows only among level bots
    ranks = ranks_with_ties(official, lambda above, _: above in shared)
    ranked = [
        replace(row, rank=rank, decided_by=broken[row.bot].by if row.bot in broken else None)
        for row, rank in zip(rows, ranks, strict=True)
    ]
    pairs = pairwise(row.bot for row in rows)
    return ranked, {bot: broken[bot].told(bot, below) for bot, below in pairs if bot in broken}


def _decided(groups: Sequence[Group]) -> frozenset[str]:
    """The bots whose place above the next one was settled by a cut or a table, and not by Elo."""
    decided: set[str] = set()
    for group in groups:
        decided.update(group.bots[-1:] if group.fit else group.bots)
    return frozenset(decided)


def _order_note(stages: Sequence[Stage], rows: Sequence[Row]) -> str:
    order = "A bot that got further ranks higher, whatever its Elo."
    scored = [row.stage for row in rows if row.stage and row.score is not None]
    if meanings := dict.fromkeys(_score_means(stages, number) for number in scored):
        order += f" Then Score decides: {', or '.join(meanings)}."
    if any(row.deciding() is not row for row in rows):
        order += " Where Score is an Elo over fewer matches, the range and the bar are of Score."
    return order


def _score_means(stages: Sequence[Stage], number: int) -> str:
    stage = stages[number - 1]
    if stage.by_tables:
        return "the share of rivals beaten at the bot's last table"
    if not stage.rated_from:
        return PLAIN_SCORE
    if stage.rated_from == number:
        return "Elo over its last stage alone"
    return f'Elo from "{stages[stage.rated_from - 1].name}" on'


def _play_on(top: Group, stage: Stage, unranked: Collection[str]) -> tuple[int, int] | None:
    """The rounds and the number of bots for an extension, if the top is too close to call.

    That is as many tables again as the leader has had, among the bots that it is not clear of.
    """
    if not top.fit or len(top.bots) < MIN_PLAYERS:
        return None
    ratings = {rating.bot: rating for rating in top.fit.ratings}
    if any(bot not in ratings for bot in top.bots):
        return None
    ranked = [bot for bot in top.bots if bot not in unranked]
    if len(ranked) < 2 or top.fit.is_ahead(ranked[0], ranked[1]):
        return None
    leader = ranked[0]
    rivals = max(n for n, bot in enumerate(ranked, 1) if not top.fit.is_ahead(leader, bot))
    rounds = min(_MOST_ROUNDS, max(_FEWEST_ROUNDS, ratings[leader].tables))
    return rounds, min(len(top.bots), max(rivals, stage.table_size))


def _with_points(rows: list[Row], scores: Mapping[str, Score], by_points: bool) -> list[Row]:
    if by_points:  # the sort is stable, so Elo is the last tie-break
        ordered = sorted(rows, key=lambda row: scores[row.bot], reverse=True)
        keys = [(scores[row.bot], row.rank) for row in ordered]
        ranks = ranks_with_ties(keys, operator.eq)
        rows = [replace(row, rank=rank) for row, rank in zip(ordered, ranks, strict=True)]
    return [
        replace(row, points=float(scores[row.bot][0]), opposition=float(scores[row.bot][1]))
        for row in rows
    ]
