"""A ladder's standings. Every version that ever played is fitted, and the active ones are shown."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from arena.errors import NotFound
from arena.rating.ratings import is_level, ranks_with_ties
from arena.records import Entrant, Summary
from arena.results.standings.rows import Row, Standings, rated_rows
from arena.results.standings.tally import Tally
from arena.store.registry import BotVersion, first_versions
from arena.wording import plural, some

SETTLED_AFTER = 20  # tables; until then a rating is provisional
# Weaker than an event's. Bots meet only their neighbours, so a thousand versions' priors would
# together squeeze the scale.
_PRIOR = 0.05


def label(name: str, version: int | None) -> str:
    """What one content of one owner is fitted as. No name holds a newline."""
    return f"{name}\n{version or 0}"


def add_match(tally: Tally, summary: Summary) -> None:
    tally.add_summary(summary.renamed({s.name: label(s.name, s.version) for s in summary.seats}))


def as_players(entrants: Iterable[Entrant], versions: Iterable[BotVersion]) -> list[Entrant]:
    """Each under the first version that had its content, so that the same code keeps its record."""
    first = first_versions(versions)
    return [
        replace(one, version=one.version and first.get((one.name, one.program.hash), one.version))
        for one in entrants
    ]


def active_entrants(house: Sequence[Entrant], versions: Iterable[BotVersion]) -> list[Entrant]:
    """The house bots, and the latest version of every other bot that has not withdrawn."""
    taken = {entrant.name for entrant in house}
    latest = {one.name: one for one in versions if not (one.withdrawn or one.name in taken)}
    return [*house, *(Entrant(n, one.program, version=one.version) for n, one in latest.items())]


class RatedLadder(NamedTuple):
    standings: Standings
    by_label: dict[str, Row]  # every version that has played


def ladder_ratings(
    name: str,
    tally: Tally,
    house: Sequence[Entrant],
    versions: Sequence[BotVersion],
    disqualified: Collection[str],
    anchor: str | None = None,
) -> RatedLadder:
    active = active_entrants(house, versions)
    labels = {one.name: label(one.name, one.version) for one in as_players(active, versions)}
    labels = {bot: key for bot, key in labels.items() if key in tally.sums}
    if anchor is not None and anchor not in labels:
        raise NotFound(f'The anchor "{anchor}" has no results here.')
    anchor = anchor or next((one.name for one in house if one.name in labels), None)
    fit, every, _ = rated_rows(tally, {}, anchor and labels[anchor], _PRIOR)
    every = [replace(row, provisional=row.tables < SETTLED_AFTER) for row in every]
    entrants = {labels[one.name]: one for one in active if one.name in labels}
    shown, rows = [row for row in every if row.bot in entrants], list[Row]()
    ranks = ranks_with_ties([row.elo for row in shown], is_level)
    for rank, row, below in zip(ranks, shown, shown[1:] + shown[-1:], strict=True):
        entrant = entrants[row.bot]
        rows.append(
            replace(
                row,
                rank=rank,
                bot=entrant.name,
                clear_of_next=fit.is_ahead(row.bot, below.bot),
                hash=entrant.program.hash,
                version=entrant.version or None,
                stage=1,
            )
        )
    waiting = [one.name for one in active if one.name not in (*labels, *disqualified)]
    notes = _notes(rows, anchor, {"Yet to play": waiting, "Disqualified": sorted(disqualified)})
    title = f"{name}: {plural(len(rows), 'bot')}, {plural(tally.matches, 'match')}"
    return RatedLadder(Standings(title, rows, notes, finished=False), {r.bot: r for r in every})


def _notes(rows: Sequence[Row], anchor: str | None, lists: Mapping[str, list[str]]) -> list[str]:
    notes = [f"{heading}: {some(names)}." for heading, names in lists.items() if names]
    if anchor:
        notes.append(f"{anchor} is fixed at 1500, and the ranges are of the difference from it.")
    if any(row.provisional for row in rows):
        notes.append(f"? marks a provisional rating, from fewer than {SETTLED_AFTER} tables.")
    return notes
