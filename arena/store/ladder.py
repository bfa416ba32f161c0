"""A server's ladder, or its challenges: a log with no schedule and no end.

Its field is the house bots and every submitted bot's latest version. A bot becomes an entrant only
when something is first stored of it.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from arena.errors import Conflict, NotFound
from arena.naming import first_free_name
from arena.records import Drawn, Entrant, Outcome, Table
from arena.store.authors import Authors
from arena.store.database import to_json
from arena.store.match_log import MatchLog
from arena.store.registry import BotVersion, Registry

_OPPONENT = """SELECT 1 FROM seats AS other
    WHERE other.entrant = ? AND other.match = seats.match AND other.seat != seats.seat"""


class Only(NamedTuple):
    """Which of a bot's matches to list."""

    faults: bool = False
    version: int | None = None
    opponent: str | None = None
    lost: bool = False  # it finished behind the opponent; or, if there is none, was not first


EVERY = Only()


class RatingPoint(Struct, frozen=True):
    at: float
    version: int
    tables: int
    elo: float
    low: float | None
    high: float | None


class Freeze(Struct, frozen=True):
    """What a ladder held when it froze. It names nobody, so an erasure need not change it."""

    last_match: int
    versions: dict[int, int]  # by the bot's id: its latest version then
    withdrawn: frozenset[int]


class Ladder(MatchLog):
    is_endless = True

    def as_played(self) -> Self:
        """It has no digest to keep, so its bots always go by the names that they have now."""
        return self

    # Who is on it

    def house_bots(self) -> list[Entrant]:
        stored = {entrant.name: entrant for entrant in super().entrants()}
        return [stored[name] for name in self.settings.house]

    def entrants(self) -> list[Entrant]:
        """With those that were erased, and the withdrawn that have played."""
        rows = self.entrant_rows()
        latest = self.under_its_names(Registry(self.database).latest().values())
        submitted = [one.entrant() for one in latest if one.name in rows or not one.withdrawn]
        return [*super().entrants(), *submitted]

    def under_its_names(self, versions: Iterable[BotVersion]) -> list[BotVersion]:
        """In the order of those names too, since that of the real ones would tell whose each is."""
        public, aliases = self._public_names().by_id, self.aliases
        shown = []
        for one in versions:
            name = public.get(one.bot) or aliases.get(one.name)
            shown.append(replace(one, name=name) if name else one)
        return sorted(shown, key=lambda one: one.name)

    def bots(self) -> dict[str, int]:
        """Each one's id, by its name; 0 for a house bot. A name may go to another, but no id."""
        return self._shown(Registry(self.database).ids()) | dict.fromkeys(self.settings.house, 0)

    def unranked(self) -> set[str]:
        return {*self._shown(Authors(self.database).staff_bots()), *self.settings.unranked}

    def _shown(self, bots: dict[str, int]) -> dict[str, int]:
        public, aliases = self._public_names().by_id, self.aliases
        return {public.get(id) or aliases.get(name, name): id for name, id in bots.items()}

    def benched(self) -> set[str]:
        return {name for name, row in self.entrant_rows().items() if row.benched}

    def left_out(self) -> set[str]:
        """The bots that an admin has benched or disqualified."""
        return self.benched().union(self.disqualified())

    def pardons(self) -> dict[str, int]:
        return {name: row.pardons for name, row in self.entrant_rows().items() if row.pardons}

    def _id_of(self, name: str) -> int:
        """The caller holds a transaction, if it may not be an entrant yet."""
        if row := self.entrant_rows().get(name):
            return row.id
        bot = self.database.value("SELECT id FROM bots WHERE name = ?", name)
        if not bot:
            raise NotFound(f"{name} is no longer on the ladder.")
        taken = {row.name for row in self.entrant_rows().values()}
        free = first_free_name(name, lambda one: one in taken)
        return self.database.insert("entrants", event=self.id, name=free, bot=bot, suffix="")

    def _busy(self) -> Conflict:
        return Conflict(f"A server is playing {self.name}. Stop it first.")

    # Its matches

    def add_played_table(self, drawn: Drawn, outcomes: Sequence[Outcome]) -> Table:
        """Number a table and its matches, and commit them together, so that none shows early."""
        database = self.database
        seating = tuple(seat.name for seat in outcomes[0].record.seats)
        with database.transaction():
            ids = {name: self._id_of(name) for name in seating}
            stored_names = {name: self.entrant_rows()[name].name for name in seating}
            last = self.last_table()
            played = self.last_match()
            number = last.number + 1 if last else 1
            table = Table(number, 1, played + 1, seating, drawn=replace(drawn, at=database.clock()))
            self.add_tables([table], played + len(outcomes))
            for match, outcome in enumerate(outcomes, table.first_match):
                record = replace(outcome.record, match=match, table=number)
                self.add_match(replace(outcome, record=record.renamed(stored_names)))
                summary = record.summary()
                for seat, one in enumerate(summary.seats):
                    database.insert(
                        "seats",
                        entrant=ids[one.name],
                        match=match,
                        seat=seat,
                        version=one.version,
                        faults=one.faults,
                        place=summary.shown_place(one),
                    )
        return table

    def table_of(self, match: int) -> Table | None:
        if not self.has(min(match, 1 << 62)):
            return None
        return self.table(self.summary(match).table)

    def last_match(self) -> int:
        return int(self._rows("max(number) FROM matches")[0][0] or 0)

    def last_match_before(self, moment: float) -> int:
        last = self.last_match()  # first, since more may be stored meanwhile
        later = "AND json_extract(drawn, '$.at') >= ?"
        [(first,)] = self._rows("min(first_match) FROM tables", later, moment)
        return last if first is None else int(first) - 1

    def latest(self, before: int, most: int, bot: str | None, only: Only = EVERY) -> list[int]:
        """Match numbers, newest first. `only` is about `bot`."""
        if bot is None:
            last = min(before - 1, self.last_match())
            return list(range(last, max(0, last - most), -1))
        query = "SELECT match FROM seats WHERE entrant = ? AND match < ?"
        values: list[object] = [self._stored_id(bot), before]
        if only.faults:
            query += " AND faults > 0"
        if only.lost:
            query += " AND place > 1"
        if only.version is not None:
            query += " AND version = ?"
            values.append(only.version)
        if only.opponent is not None:
            ahead = " AND other.place < seats.place" if only.lost else ""
            query += f" AND EXISTS ({_OPPONENT}{ahead})"
            values.append(self._stored_id(only.opponent))
        rows = self.database.rows(f"{query} ORDER BY match DESC LIMIT ?", *values, most)
        return [match for (match,) in rows]

    def delete_logs(self, name: str, kept_versions: Iterable[int]) -> None:
        theirs = """SELECT match, seat FROM seats
            WHERE entrant = ? AND version NOT IN (SELECT value FROM json_each(?))"""
        self.database.rows(
            f"DELETE FROM logs WHERE event = ? AND (match, seat) IN ({theirs})",
            self.id,
            self._stored_id(name),
            to_json(list(kept_versions)),
        )

    def _stored_id(self, name: str) -> int | None:
        row = self.entrant_rows().get(name)
        return row.id if row else None

    # Its ratings

    def freeze_at(self, moment: float) -> Freeze | None:
        rows = self._rows("board FROM freezes", "AND moment = ?", moment)
        return self.database.decode(rows[0][0], Freeze) if rows else None

    def add_freeze(self, moment: float, freeze: Freeze) -> None:
        self._insert("freezes", moment=moment, board=to_json(freeze))

    def history(self, name: str, up_to: int, most: int) -> list[RatingPoint]:
        """The latest points that rest on no later match, oldest first."""
        query = """SELECT point FROM rating_history WHERE entrant = ? AND match <= ?
            ORDER BY match DESC LIMIT ?"""
        rows = self.database.rows(query, self._stored_id(name), up_to, most)
        return [self.database.decode(point, RatingPoint) for (point,) in reversed(rows)]

    def add_history(self, match: int, points: dict[str, RatingPoint]) -> None:
        with self.database.transaction():
            for name, row in self.entrant_rows().items():
                if name in points:
                    point = to_json(points[name])
                    self.database.insert(
                        "rating_history", if_new=True, entrant=row.id, match=match, point=point
                    )
