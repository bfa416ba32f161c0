"""One event's standings, in its official order."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise

from msgspec.structs import replace

from arena.errors import Invalid, Remedy
from arena.rating.ratings import Fit, ranks_with_ties
from arena.records import Stage, Summary
from arena.results.entrant_versions import with_versions
from arena.results.standings.of_ladder import add_match, ladder_ratings
from arena.results.standings.ranking import Group, Ranking
from arena.results.standings.rows import Row, Standings, rated_rows
from arena.results.standings.tally import Tally
from arena.scheduling.points import Score, SwissPoints
from arena.store.events import StoredEvent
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
    board, alias = SwissPoints(), aliases or {}
    if event.settings.kind.is_endless:
        return _of_ladder(event, anchor, alias, also)
    ranking = ranking or Ranking(event, aliases=alias)
    for summary in (summary.renamed(alias) for summary in event.rated_summaries()):
        ranking.add(summary)
        if has_points:
            board.add(summary.finish())
        if also:
            also(summary)
    entrants = with_versions(event)
    bots = {alias.get(one.name, one.name): one for one in entrants}
    fit, rows, notes = rated_rows(ranking.tally, bots, anchor, selected=ranking.is_narrowed())
    groups, decided = list(ranking.groups(fit)), frozenset[str]()
    if event.settings.is_staged or ranking.stages[0].by_tables:
        rows, decided = _in_groups(rows, groups, fit), _decided(groups)
        notes[:0] = _order_notes(ranking.stages, groups)
    else:
        rows = [replace(row, stage=1) for row in rows]
    if has_points:
        rows = _with_points(rows, board.scores(), by_points)

    progress, played = plural(event.planned, "match"), event.played()
    if played < event.planned:
        progress = f"{played:,} of {progress} played"
    if out := [alias.get(name, name) for name in event.disqualified()]:
        notes.append(f"Disqualified, and left out of every figure: {some(sorted(out))}.")
    for name, why in sorted(event.disqualified().items()):
        if why and not alias:  # a reason may hold a real name
            notes.append(f"{name} was disqualified: {why}")
    if any(row.forfeits for row in rows):
        notes.append("A forfeit counts as last, and is left out of the points a deal.")
    if broken := sorted(
        alias.get(one.name, one.name) for one in entrants if one.broken is not None
    ):
        notes.append(f"Could not start, and forfeited every match: {some(broken)}.")
    notes += [f"Protection: {protection}." for protection in event.protections()]
    stages = event.settings.stages
    kind = plural(len(stages), "stage") if event.settings.is_staged else event.settings.format
    title = f"{event.name}: {kind}, {plural(len(entrants), 'bot')}, {progress}"
    finished = played >= event.planned
    has_rivals = sum(row.forfeits != row.matches for row in rows) > 1
    play_on = _play_on(groups[0], ranking.stages[-1]) if finished and has_rivals else None
    return Standings(title, rows, notes, by_points, finished, decided, play_on)


def _of_ladder(
    event: StoredEvent,
    anchor: str | None,
    alias: Mapping[str, str],
    also: Callable[[Summary], None] | None,
) -> Standings:
    def shown(name: str) -> str:
        return alias.get(name, name)

    tally, entrants = Tally(), {one.name: one for one in event.entrants()}
    for summary in (summary.renamed(alias) for summary in event.rated_summaries()):
        add_match(tally, summary)
        if also:
            also(summary)
    house = [replace(entrants[name], name=shown(name)) for name in event.settings.house]
    versions = Registry(event.database).versions()
    versions = [replace(one, name=shown(one.name)) for one in versions if one.name in entrants]
    out = list(map(shown, event.disqualified()))
    return ladder_ratings(event.name, tally, house, versions, out, anchor).standings


def _in_groups(by_elo: Sequence[Row], groups: Sequence[Group], overall: Fit) -> list[Row]:
    known, rows = {row.bot: row for row in by_elo}, list[Row]()
    placed = [(bot, group) for group in groups for bot in group.bots]
    for (bot, group), (below, next_group) in pairwise(placed + placed[-1:]):
        is_own = group is next_group and group.scores.keys() >= {bot, below}
        fit = group.fit if group.fit and is_own else overall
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
    return frozenset(bot for one in groups for bot in (one.bots[-1:] if one.fit else one.bots))


def _order_notes(stages: Sequence[Stage], groups: Sequence[Group]) -> Iterator[str]:
    yield "A bot that got further ranks higher, whatever its Elo. Elo is over all of the matches."
    if len(groups) > 1:
        yield (
            "Luck helps a bot through a cut, so the Elo of those that got far runs high. The "
            "ranges are widened for that, but still run high if the bots are nearly equal."
        )
    for number in sorted({group.stage for group in groups if group.scores}):
        stage = stages[number - 1]
        where = f'In "{stage.name}"' if len(stages) > 1 else "Within a round"
        if stage.by_tables:
            score = "the share of rivals beaten at the bot's last table"
        elif stage.rated_from in (None, number):
            score = "Elo over that stage alone"
        else:
            score = f'Elo from "{stages[(stage.rated_from or 1) - 1].name}" on'
        yield f"{where}, the order is by Score: {score}."


def _play_on(top: Group, stage: Stage) -> tuple[int, int] | None:
    """As many tables again as the leader has had, among those that it is not clear of."""
    ratings = {one.bot: one for one in top.fit.ratings} if top.fit else {}
    if not top.fit or len(top.bots) < MIN_PLAYERS or not ratings.keys() >= set(top.bots):
        return None
    leader = top.bots[0]
    if top.fit.is_ahead(leader, top.bots[1]):
        return None
    rivals = max(n for n, bot in enumerate(top.bots, 1) if not top.fit.is_ahead(leader, bot))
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
