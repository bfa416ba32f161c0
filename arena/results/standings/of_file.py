"""The standings of a file of results, which need no home."""

from collections.abc import Iterable, Sequence

from arena.parsing.names import look_alikes
from arena.records import Finish
from arena.results.standings.rows import Standings, rated_rows
from arena.results.standings.tally import Tally
from arena.wording import plural, some


def file_standings(
    name: str, finishes: Iterable[Finish], remarks: Sequence[str], anchor: str | None, prior: bool
) -> Standings:
    """`remarks` say how the file was read."""
    tally = Tally()
    for finish in finishes:
        tally.add_finish(finish)
    _, rows, notes = rated_rows(tally, {}, anchor, prior)
    notes += remarks
    if alike := look_alikes(tally.sums):
        notes.append(f"Rated as different bots, though their names look alike: {some(alike)}.")
    title = f"{name}: {plural(len(rows), 'bot')}, {plural(tally.matches, 'match')}"
    return Standings(title, rows, notes)
