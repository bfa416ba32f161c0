"""A server's ladder and challenges. An entrant is an author's bot, in its active version."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from arena.errors import NotFound
from arena.records import Drawn, Entrant, EventKind, Outcome, Table
from arena.store.authors import Authors
from arena.store.database import Database, to_json
from arena.store.events import EVENT_ROWS, StoredEvent

_OPPONENT = """
    SELECT 1 FROM seats AS other
    WHERE other.event = seats.event AND other.name = ? AND other.match = seats.match
    AND other.seat != seats.seat
"""
# A summary is an array whose sixth item is its seats. Of a seat, 1 is its place and 4 its forfeit.
_OF_SEAT = "json_extract(CAST(summary AS TEXT), '$[5][' || seat || '][{}]')"
_LOST = f"""
    SELECT 1 FROM matches WHERE matches.event = seats.event AND number = seats.match
    AND ({_OF_SEAT.format(1)} > 1 OR {_OF_SEAT.format(4)})
"""


class Only(NamedTuple):
    """Which of a bot's matches to list."""

    faults: bool = False
    version: int | None = None
    opponent: str | None = None
    lost: bool = False  # it did not finish first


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
    versions: dict[int, int]  # by the bot's position: its latest version then
    withdrawn: frozenset[int]  # positions


class LadderEvent(StoredEvent):
    def activate(self, entrants: Iterable[Entrant]) -> None:
        """Add those that are new, and give the others these versions."""
        with self.database.transaction():
            names = {entrant.name for entrant in self.entrants()}
            for entrant in entrants:
                if entrant.name in names:
                    change = "program = ?, version = ?"
                    self._update_entrant(
                        entrant.name, change, to_json(entrant.program), entrant.version
                    )
                else:
                    self.add_entrant(entrant, len(names))
                    names.add(entrant.name)

    def positions(self) -> dict[str, int]:
        """By name. A name that was erased may go to another bot, but a position never does."""
        return dict(self._rows("name, position FROM entrants"))

    def benched(self) -> set[str]:
        return {name for (name,) in self._rows("name FROM entrants", "AND benched NOT NULL")}

    def left_out(self) -> set[str]:
        """The bots that an admin has benched or disqualified."""
        either = "AND (benched NOT NULL OR disqualified NOT NULL)"
        return {name for (name,) in self._rows("name FROM entrants", either)}

    def set_benched(self, name: str, benched: bool) -> None:
        self._update_entrant(name, "benched = ?", self.database.now() if benched else None)

    def add_played_table(self, drawn: Drawn, outcomes: Sequence[Outcome]) -> Table:
        """Number a table and its matches, and commit them together, so that none shows early."""
        seating = tuple(seat.name for seat in outcomes[0].record.seats)
        with self.database.transaction():
            last = self.last_table()
            played = self.last_match()
            number = last.number + 1 if last else 1
            table = Table(
                number, 1, played + 1, seating, drawn=replace(drawn, at=self.database.clock())
            )
            self.add_tables([table], played + len(outcomes))
            for match, outcome in enumerate(outcomes, table.first_match):
                record = replace(outcome.record, match=match, table=number)
                self.add_match(replace(outcome, record=record))
                for seat, one in enumerate(record.summary().seats):
                    self._insert(
                        "seats",
                        name=one.name,
                        match=match,
                        seat=seat,
                        version=one.version,
                        faults=one.faults,
                    )
        return table

    def last_match(self) -> int:
        return int(self._rows("max(number) FROM matches")[0][0] or 0)

    def last_match_before(self, moment: float) -> int:
        last = self.last_match()  # first, since more may be stored meanwhile
        later = "AND json_extract(drawn, '$.at') >= ?"
        [(first,)] = self._rows("min(first_match) FROM tables", later, moment)
        return last if first is None else int(first) - 1

    def freeze_at(self, moment: float) -> Freeze | None:
        rows = self._rows("facts FROM freezes", "AND moment = ?", moment)
        return self.database.decode(rows[0][0], Freeze) if rows else None

    def add_freeze(self, moment: float, freeze: Freeze) -> None:
        self._insert("freezes", moment=moment, facts=to_json(freeze))

    def latest(self, before: int, most: int, bot: str | None, only: Only = EVERY) -> list[int]:
        """Match numbers, newest first. `only` is about `bot`."""
        if bot is None:
            last = min(before - 1, self.last_match())
            return list(range(last, max(0, last - most), -1))
        rest = "AND name = ? AND match < ?"
        values: list[object] = [bot, before]
        if only.faults:
            rest += " AND faults > 0"
        if only.version is not None:
            rest += " AND version = ?"
            values.append(only.version)
        if only.opponent is not None:
            rest += f" AND EXISTS ({_OPPONENT})"
            values.append(only.opponent)
        if only.lost:
            rest += f" AND EXISTS ({_LOST})"
        rows = self._rows("match FROM seats", f"{rest} ORDER BY match DESC LIMIT ?", *values, most)
        return [match for (match,) in rows]

    def history(self, name: str, up_to: int, most: int) -> list[RatingPoint]:
        """The latest points that rest on no later match, oldest first."""
        rest = "AND name = ? AND match <= ? ORDER BY match DESC LIMIT ?"
        rows = self._rows("facts FROM rating_history", rest, name, up_to, most)
        return [self.database.decode(facts, RatingPoint) for (facts,) in reversed(rows)]

    def add_history(self, match: int, points: dict[str, RatingPoint]) -> None:
        with self.database.transaction():
            for name in points.keys() & {entrant.name for entrant in self.entrants()}:
                facts = to_json(points[name])
                self._insert("rating_history", if_new=True, name=name, match=match, facts=facts)

    def delete_logs(self, name: str, kept_versions: Iterable[int]) -> None:
        self.database.rows(
            "DELETE FROM logs WHERE (event, match, seat) IN (SELECT event, match, seat FROM seats"
            " WHERE event = ? AND name = ? AND version NOT IN (SELECT value FROM json_each(?)))",
            self.id,
            name,
            to_json(list(kept_versions)),
        )


def unranked_in(event: StoredEvent) -> set[str]:
    """An event fixes them. On a ladder, they follow who is on the staff."""
    settings = event.settings
    staff = Authors(event.database).staff_bots() if settings.has_unranked else set()
    return staff.union(settings.unranked)


def ladder_events(database: Database) -> dict[EventKind, LadderEvent]:
    """The ladder and its challenges, once a server has made them."""
    events = (LadderEvent(database, row) for row in database.rows(EVENT_ROWS))
    return {event.settings.kind: event for event in events if event.settings.kind.is_endless}


def ladder_event(database: Database, kind: EventKind = EventKind.LADDER) -> LadderEvent:
    if event := ladder_events(database).get(kind):
        return event
    raise NotFound(f"There is no {kind.value} here. Start the server.")
