"""The registry: every version of every submitted bot."""

from collections.abc import Iterable

import msgspec

from arena.records import Program
from arena.store.database import Database, to_json
from arena.store.frozen import FrozenCopies
from arena.store.home import BOTS

_NEWEST = "SELECT name, max(version) FROM submissions GROUP BY name"
_HASH = "json_extract(program, '$.hash')"


class BotVersion(msgspec.Struct, frozen=True):
    name: str
    version: int
    program: Program
    author: str
    submitted: str
    withdrawn: bool
    source: str | None  # the path that it came from, if that is known
    dropped: bool = False  # whether its code was deleted, to make room
    withdrawn_at: str | None = None


class Registry:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.copies = FrozenCopies(database.home / BOTS, durable=True)

    def versions(self) -> list[BotVersion]:
        """By name, and then oldest first."""
        return self._select("ORDER BY name, version")

    def versions_of(self, name: str) -> list[BotVersion]:
        return self._select("WHERE name = ? ORDER BY version", name)

    def names(self) -> list[str]:
        return [name for (name,) in self.database.rows("SELECT DISTINCT name FROM submissions")]

    def latest(self) -> dict[str, BotVersion]:
        """The newest version of each name, withdrawn or not."""
        newest = f"WHERE (name, version) IN ({_NEWEST}) ORDER BY name"
        return {version.name: version for version in self._select(newest)}

    def with_latest_code(self) -> list[BotVersion]:
        """The newest version of each name, and the earlier ones with its code. Oldest first."""
        codes = f"SELECT name, {_HASH} FROM submissions WHERE (name, version) IN ({_NEWEST})"
        return self._select(f"WHERE (name, {_HASH}) IN ({codes}) ORDER BY name, version")

    def add(
        self, name: str, program: Program, author: str, source: str, bring_back: bool = True
    ) -> BotVersion:
        """Make this the latest version, unless it already is."""
        newest = "WHERE name = ? ORDER BY version DESC LIMIT 1"
        with self.database.transaction():
            last = self._select(newest, name)
            if not last or last[0].program.hash != program.hash:
                self.database.insert(
                    "submissions",
                    name=name,
                    version=last[0].version + 1 if last else 1,
                    program=to_json(program),
                    author=author,
                    submitted=self.database.now(),
                    source=source,
                )
            elif last[0].program != program:  # what was built from it had been lost
                change = "UPDATE submissions SET program = ? WHERE name = ? AND version = ?"
                self.database.rows(change, to_json(program), name, last[0].version)
            self._set_dropped(name, program, None)
            was_withdrawn = bool(last) and last[0].withdrawn
            self.set_withdrawn(name, was_withdrawn and not bring_back)
            return self._select(newest, name)[0]

    def set_withdrawn(self, name: str, out: bool) -> None:
        """One that was withdrawn already keeps the time at which it was."""
        when = None
        if out:
            query = "SELECT min(withdrawn) FROM submissions WHERE name = ?"
            when = self.database.rows(query, name)[0][0] or self.database.now()
        self.database.rows("UPDATE submissions SET withdrawn = ? WHERE name = ?", when, name)

    def drop(self, version: BotVersion) -> None:
        """Note that the code of this version, and of any with its content, is no longer kept."""
        self._set_dropped(version.name, version.program, self.database.now())

    def rename(self, name: str, new: str, author: str) -> None:
        change = "UPDATE submissions SET name = ?, author = ?, source = NULL WHERE name = ?"
        self.database.rows(change, new, author, name)

    def remove(self, name: str) -> None:
        self.database.rows("DELETE FROM submissions WHERE name = ?", name)

    def _set_dropped(self, name: str, program: Program, when: str | None) -> None:
        change = f"UPDATE submissions SET dropped = ? WHERE name = ? AND {_HASH} = ?"
        self.database.rows(change, when, name, program.hash)

    def _select(self, rest: str, *values: object) -> list[BotVersion]:
        columns = "name, version, program, author, submitted, withdrawn, source, dropped"
        rows = self.database.rows(f"SELECT {columns} FROM submissions {rest}", *values)
        return [
            BotVersion(
                name=name,
                version=version,
                program=self.database.decode(program, Program),
                author=author,
                submitted=submitted,
                withdrawn=bool(withdrawn),
                source=source,
                dropped=bool(dropped),
                withdrawn_at=withdrawn,
            )
            for name, version, program, author, submitted, withdrawn, source, dropped in rows
        ]


def first_versions(versions: Iterable[BotVersion]) -> dict[tuple[str, str], int]:
    """By name and hash. An author's same code is one bot, however often it is handed in."""
    first = dict[tuple[str, str], int]()
    for one in versions:
        first.setdefault((one.name, one.program.hash), one.version)
    return first
