"""One event's standings, in its official order."""

import operator
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from msgspec.structs import replace

from arena.errors import Invalid, Remedy
from arena.rating.ratings import Fit, ranks_with_ties
from arena.records import Entrant, Stage, Summary, rated
from arena.results.entrant_versions import with_versions
from arena.results.standings.of_ladder import add_match, ladder_ratings, left_out_of_fit
from arena.results.standings.ranking import Group, Ranking
from arena.results.standings.rows import Row, Standings, rated_rows, without_ranks
from arena.results.standings.tally import Tally
from arena.scheduling.points import Score, SwissPoints
from arena.store.events import StoredEvent
from arena.store.ladder import unranked_in
from arena.store.registry import Registry
from arena.wording import plural, some
from swoop.rules import MIN_PLAYERS

_FEWEST_ROUNDS, _MOST_ROUNDS = 6, 1000  # to suggest


def event_standings(
    event: StoredEvent,
    has_points: bool = False,
    anchor: str | None = None,
    by_points: bool = False,
    aliases: Mapping[str, str] | None = None,
    also: Callable[[Summary], None] | None = None,
    ranking: Ranking | None = None,
) -> Standings:
    """`also` and `ranking` are shown each match that counts, so that they agree with the table."""
    if by_points and not has_points:
        raise Invalid("Only a Swiss event has points to sort by.", Remedy.SORT_BY_ELO)
    aliases = aliases or {}
    unranked = {aliases.get(name, name) for name in unranked_in(event)}
    if event.settings.kind.is_endless:
        return without_ranks(_of_ladder(event, anchor, aliases, also), unranked)
    ranking = ranking or Ranking(event, aliases=aliases)
    points = SwissPoints()
    for summary in _counted(event, aliases):
        ranking.add(summary)
        if has_points:
            points.add(summary.finish())
        if also:
            also(summary)

    entrants = with_versions(event)
    bots = {aliases.get(entrant.name, entrant.name): entrant for entrant in entrants}
    fit, rows, notes = rated_rows(ranking.tally, bots, anchor, selected=ranking.is_narrowed())
    groups = list(ranking.groups(fit))
    if event.settings.is_staged or ranking.stages[0].by_tables:
        rows = _in_groups(rows, groups, fit)
        decided = _decided(groups)
        notes = [*_order_notes(ranking.stages, groups), *notes]
    else:
        rows = [replace(row, stage=1) for row in rows]
        decided = frozenset()
    if has_points:
        rows = _with_points(rows, points.scores(), by_points)

    played = event.played()
    finished = played >= event.planned
    has_rivals = sum(row.forfeits != row.matches and row.bot not in unranked for row in rows) > 1
    play_on = None
    if finished and has_rivals and not event.settings.is_benchmark:
        play_on = _play_on(groups[0], ranking.stages[-1], unranked)
    standings = Standings(
        title=_title(event, len(entrants) - len(event.replaced()), played),
        rows=rows,
        notes=[*notes, *_event_notes(event, entrants, rows, aliases)],
        by_points=by_points,
        finished=finished,
        decided=decided,
        play_on=play_on,
    )
    return without_ranks(standings, unranked)


def _counted(event: StoredEvent, aliases: Mapping[str, str]) -> Iterator[Summary]:
    """The matches that count, under the names that are shown."""
    return (summary.renamed(aliases) for summary in event.rated_summaries())


def _title(event: StoredEvent, bots: int, played: int) -> str:
    settings = event.settings
    kind = plural(len(settings.stages), "stage") if settings.is_staged else settings.format
    progress = plural(event.planned, "match")
    if played < event.planned:
        progress = f"{played:,} of {progress} played"
    return f"{event.name}: {kind}, {plural(bots, 'bot')}, {progress}"


def _event_notes(
    event: StoredEvent, entrants: Sequence[Entrant], rows: Sequence[Row], aliases: Mapping[str, str]
) -> Iterator[str]:
    def listed(names: Iterable[str]) -> str:
        return some(sorted(aliases.get(name, name) for name in names))

    disqualified = event.disqualified()
    if disqualified:
        yield f"Disqualified, and left out of every figure: {listed(disqualified)}."
    for name, why in sorted(disqualified.items()):
        if why and not aliases:  # a reason may hold a real name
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
    event: StoredEvent,
    anchor: str | None,
    aliases: Mapping[str, str],
    also: Callable[[Summary], None] | None,
) -> Standings:
    def shown(name: str) -> str:
        return aliases.get(name, name)

    tally = Tally()
    entrants = {entrant.name: entrant for entrant in event.entrants()}
    left_out = left_out_of_fit(event.disqualified(), event.settings.house)
    for stored in rated(event.summaries(), left_out):
        summary = stored.renamed(aliases)
        add_match(tally, summary)
        if also:
            also(summary)
    house = [replace(entrants[name], name=shown(name)) for name in event.settings.house]
    versions = Registry(event.database).versions()
    versions = [
        replace(version, name=shown(version.name))
        for version in versions
        if version.name in entrants
    ]
    disqualified = list(map(shown, event.disqualified()))
    return ladder_ratings(event.name, tally, house, versions, disqualified, anchor).standings


def _in_groups(by_elo: Sequence[Row], groups: Sequence[Group], overall: Fit) -> list[Row]:
    """The rows in the official order: group by group, and by each group's own order."""
    known = {row.bot: row for row in by_elo}
    rows: list[Row] = []
    placed = [(bot, group) for group in groups for bot in group.bots]
    # The last bot has none below it, so it is paired with itself.
    for (bot, group), (below, next_group) in pairwise(placed + placed[-1:]):
        are_both_scored = group is next_group and bot in group.scores and below in group.scores
        fit = group.fit if group.fit and are_both_scored else overall
        rows.append(
            replace(
                known[bot],
                rank=rows[-1].rank if bot in group.level else len(rows) + 1,
                clear_of_next=fit.is_ahead(bot, below),
                stage=group.stage,
                reached=group.reached,
                score=group.scores.get(bot),
            )
        )
    return rows


def _decided(groups: Sequence[Group]) -> frozenset[str]:
    """The bots whose place above the next one was settled by a cut or a table, and not by Elo."""
    decided: set[str] = set()
    for group in groups:
        decided.update(group.bots[-1:] if group.fit else group.bots)
    return frozenset(decided)


def _order_notes(stages: Sequence[Stage], groups: Sequence[Group]) -> Iterator[str]:
    """Two at most, so that they are read: what decides the order, and what not to trust."""
    order = "A bot that got further ranks higher, whatever its Elo."
    meanings = [_score_means(stages, group.stage) for group in groups if group.scores]
    if meanings:
        order += f" Then Score decides: {', or '.join(dict.fromkeys(meanings))}."
    yield order
    if len(groups) > 1:
        yield "Luck helps a bot through a cut, so the Elo of those that got far runs high."


def _score_means(stages: Sequence[Stage], number: int) -> str:
    stage = stages[number - 1]
    if stage.by_tables:
        return "the share of rivals beaten at the bot's last table"
    if stage.rated_from in (None, number):
        return "Elo over its last stage alone"
    return f'Elo from "{stages[(stage.rated_from or 1) - 1].name}" on'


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
