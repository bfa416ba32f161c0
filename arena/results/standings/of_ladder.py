"""A ladder's standings. Every version that ever played is fitted, and the active ones are shown."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from arena.errors import NotFound
from arena.rating.ratings import is_level, ranks_with_ties
from arena.records import Entrant, Summary, rated
from arena.results.standings.rows import Row, Standings, rated_rows
from arena.results.standings.tally import Tally
from arena.store.registry import BotVersion, first_versions
from arena.wording import plural, some

SETTLED_AFTER = 20  # tables; until then a rating is provisional
# Weaker than an event's. Bots meet only their neighbours, so a thousand versions' priors would
# together squeeze the scale.
PRIOR = 0.05
MOST_RANGES = 1000  # versions; past this, only the active ones and the ones before have ranges


def label(name: str, version: int | None) -> str:
    """What one version's code is fitted as. No name holds a newline."""
    return f"{name}\n{version or 0}"


def add_match(tally: Tally, summary: Summary, left_out: Collection[str] = ()) -> None:
    for counted in rated([summary], left_out):
        labels = {seat.name: label(seat.name, seat.version) for seat in counted.seats}
        tally.add_summary(counted.renamed(labels))


def left_out_of_fit(disqualified: Iterable[str], house: Sequence[str]) -> set[str]:
    """The first house bot's results count even if it is disqualified. The scale rests on them."""
    return set(disqualified).difference(house[:1])


def as_players(entrants: Iterable[Entrant], first: Mapping[tuple[str, str], int]) -> list[Entrant]:
    """Each under the first version that had its content, so that the same code keeps its record."""
    return [
        replace(one, version=one.version and first.get((one.name, one.program.hash), one.version))
        for one in entrants
    ]


def active_entrants(house: Sequence[Entrant], versions: Iterable[BotVersion]) -> list[Entrant]:
    """The house bots, and the latest version of every other bot that has not withdrawn."""
    taken = {entrant.name for entrant in house}
    latest = {one.name: one for one in versions if not (one.withdrawn or one.name in taken)}
    return [*house, *(one.entrant() for one in latest.values())]


class RatedLadder(NamedTuple):
    title: str
    rows: list[Row]
    anchor: str | None
    waiting: list[str]
    disqualified: list[str]
    by_label: dict[str, Row]  # every version that has played

    @property
    def standings(self) -> Standings:
        lists = {"Yet to play": self.waiting, "Disqualified": self.disqualified}
        return Standings(
            self.title, self.rows, _notes(self.rows, self.anchor, lists), finished=False
        )


def ladder_ratings(
    name: str,
    tally: Tally,
    house: Sequence[Entrant],
    versions: Sequence[BotVersion],
    disqualified: Collection[str],
    anchor: str | None = None,
) -> RatedLadder:
    """`tally` has none of the results of those that are `left_out_of_fit`."""
    active = active_entrants(house, versions)
    labels = {
        one.name: label(one.name, one.version)
        for one in as_players(active, first_versions(versions))
    }
    labels = {bot: player for bot, player in labels.items() if player in tally.sums}
    if anchor is not None and anchor not in labels:
        raise NotFound(f'The anchor "{anchor}" has no results here.')
    if anchor is None:
        anchor = next((bot.name for bot in house if bot.name in labels), None)
    ranged = None
    if len(tally.sums) > MOST_RANGES:
        ranged = {*labels.values(), *_earlier_players(versions)}
    fixed = labels[anchor] if anchor else None
    fit, every, _ = rated_rows(tally, {}, fixed, PRIOR, ranged=ranged)
    every = [replace(row, provisional=row.tables < SETTLED_AFTER) for row in every]
    entrants = {
        labels[bot.name]: bot
        for bot in active
        if bot.name in labels and bot.name not in disqualified
    }
    shown = [row for row in every if row.bot in entrants]
    rows = list[Row]()
    ranks = ranks_with_ties([row.elo for row in shown], is_level)
    for rank, row, below in zip(ranks, shown, shown[1:] + shown[-1:], strict=True):
        entrant = entrants[row.bot]
        rows.append(
            replace(
                row,
                rank=rank,
                bot=entrant.name,
                clear_of_next=fit.is_ahead(row.bot, below.bot),
                hash=entrant.program.identity,
                version=entrant.version or None,
                stage=1,
            )
        )
    waiting = [one.name for one in active if one.name not in (*labels, *disqualified)]
    title = f"{name}: {plural(len(rows), 'bot')}, {plural(tally.matches, 'match')}"
    return RatedLadder(
        title, rows, anchor, waiting, sorted(disqualified), {r.bot: r for r in every}
    )


def _earlier_players(versions: Sequence[BotVersion]) -> set[str]:
    """Of each bot, the version before the active one, which its author will compare with it."""
    firsts = first_versions(versions)
    latest = {version.name: version.version for version in versions}
    return {
        label(version.name, firsts[version.name, version.program.hash])
        for version in versions
        if version.version == latest[version.name] - 1
    }


def _notes(rows: Sequence[Row], anchor: str | None, lists: Mapping[str, list[str]]) -> list[str]:
    notes = [f"{heading}: {some(names)}." for heading, names in lists.items() if names]
    if anchor:
        notes.append(f"{anchor} is fixed at 1500, and the ranges are of the difference from it.")
    if any(row.provisional for row in rows):
        notes.append(f"? marks a provisional rating, from fewer than {SETTLED_AFTER} tables.")
    return notes
