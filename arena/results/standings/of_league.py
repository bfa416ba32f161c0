"""A league's standings: every version, fitted as on a ladder, with its note."""

from collections.abc import Callable

from msgspec.structs import replace

from arena.records import Summary
from arena.results.standings.of_ladder import PRIOR
from arena.results.standings.rows import Standings, rated_rows, without_ranks
from arena.results.standings.tally import Tally
from arena.store.league import League
from arena.wording import plural, some


def league_tally(league: League, also: Callable[[Summary], None] | None = None) -> Tally:
    tally = Tally()
    for summary in league.rated_summaries():
        tally.add_summary(summary)
        if also:
            also(summary)
    return tally


def league_standings(league: League, tally: Tally, anchor: str | None = None) -> Standings:
    """By default the first version is fixed, so that the figures last from one run to the next."""
    notes_of = {version.entrant.name: version.note for version in league.versions()}
    anchor = anchor or next((name for name in notes_of if name in tally.sums), None)
    bots = {entrant.name: entrant for entrant in league.entrants()}
    _, rows, notes = rated_rows(tally, bots, anchor, PRIOR)
    rows = [replace(row, stage=1, note=notes_of.get(row.bot)) for row in rows]
    left_out = league.disqualified()
    if waiting := [name for name in notes_of if name not in (*tally.sums, *left_out)]:
        notes.append(f"Yet to play: {some(waiting)}.")
    if left_out:
        notes.append(f"Disqualified: {some(list(left_out))}.")
    title = f"{league.name}: {plural(len(notes_of), 'version')}, {plural(tally.matches, 'match')}"
    return without_ranks(Standings(title, rows, notes), league.unranked())
