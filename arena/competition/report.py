"""What the worker process tells the web process."""

from typing import NamedTuple

from arena.results.standings.rows import Row, Standings


class RatedVersion(NamedTuple):
    version: int
    hash: str
    submitted: str
    first: int  # the first version with this content
    row: Row | None


class Board(NamedTuple):
    """The ladder at one moment."""

    standings: Standings
    versions: dict[str, list[RatedVersion]]  # for every bot, oldest first; a house bot has none
    last_match: int
    disqualified: set[str]


class Report(NamedTuple):
    live: Board | None = None
    frozen: Board | None = None  # None if `live` was made before any freeze
    workers: int = 0  # matches at once
    playing: int = 0  # tables
    is_resting: bool = False
    forfeiting: frozenset[str] = frozenset()  # benched for it, until they have other code
    trouble: tuple[float, str] | None = None  # the latest, with its time; only for admins
