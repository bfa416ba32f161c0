"""The registry: every version of every submitted bot."""

from collections.abc import Iterable, Sequence
from typing import Literal

import msgspec

from arena.records import Program
from arena.store.database import Database, to_json
from arena.store.frozen import FrozenCopies
from arena.store.home import BOTS

WithdrawnFor = Literal["team", "drop"]  # a team's bot took its place, or its author has left
_NEWEST = "SELECT name, max(version) FROM submissions WHERE behind IS NULL GROUP BY name"
_LATEST_LAST = "coalesce(behind, version), behind IS NULL, version"
_COLUMNS = (
    *("name", "version", "program", "author", "submitted", "source"),
    *("withdrawn", "withdrawn_for", "dropped", "behind"),
)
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
    withdrawn_for: WithdrawnFor | None = None  # None if that was by hand
    behind: int | None = None  # the version that stayed the latest when this one came


class Registry:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.copies = FrozenCopies(database.home / BOTS, durable=True)

    def versions(self) -> list[BotVersion]:
        """By name, and then oldest first; but each name's latest version comes last."""
        return self._select(f"ORDER BY name, {_LATEST_LAST}")

    def versions_of(self, name: str) -> list[BotVersion]:
        return self._select(f"WHERE name = ? ORDER BY {_LATEST_LAST}", name)

    def names(self) -> list[str]:
        return [name for (name,) in self.database.rows("SELECT DISTINCT name FROM submissions")]

    def latest(self) -> dict[str, BotVersion]:
        """The newest version of each name, withdrawn or not."""
        newest = f"WHERE (name, version) IN ({_NEWEST}) ORDER BY name"
        return {version.name: version for version in self._select(newest)}

    def with_latest_code(self) -> list[BotVersion]:
        """The newest version of each name, and the earlier ones with its code. Oldest first."""
        codes = f"SELECT name, {_HASH} FROM submissions WHERE (name, version) IN ({_NEWEST})"
        return self._select(f"WHERE (name, {_HASH}) IN ({codes}) ORDER BY name, {_LATEST_LAST}")

    def former_names(self) -> dict[str, str]:
        """For each name that a bot once had, the one that it has now."""
        return dict(self.database.rows("SELECT name, bot FROM former_names"))

    def add(
        self, name: str, program: Program, author: str, source: str, behind: bool = False
    ) -> BotVersion:
        """Make this the latest version, unless it already is; or keep it `behind` that one."""
        with self.database.transaction():
            versions = self.versions_of(name)
            version = version_for(program.hash, versions, behind)
            known = next((one for one in versions if one.version == version), None)
            if not known:
                latest = versions[-1] if versions else None
                self.database.insert(
                    "submissions",
                    name=name,
                    version=version,
                    program=to_json(program),
                    author=author,
                    submitted=self.database.now(),
                    source=source,
                    behind=latest.version if latest and behind else None,
                    withdrawn=latest.withdrawn_at if latest else None,
                    withdrawn_for=latest.withdrawn_for if latest else None,
                )
            elif known.program != program:  # what was built from it had been lost
                change = "UPDATE submissions SET program = ? WHERE name = ? AND version = ?"
                self.database.rows(change, to_json(program), name, version)
            self._set_dropped(name, program, None)
            return self.version(name, version)

    def version(self, name: str, number: int) -> BotVersion:
        return self._select("WHERE name = ? AND version = ?", name, number)[0]

    def set_withdrawn(self, name: str, out: bool, cause: WithdrawnFor | None = None) -> None:
        """One that was withdrawn already keeps the time at which it was."""
        when = None
        if out:
            query = "SELECT min(withdrawn) FROM submissions WHERE name = ?"
            when = self.database.rows(query, name)[0][0] or self.database.now()
        change = "UPDATE submissions SET withdrawn = ?, withdrawn_for = ? WHERE name = ?"
        self.database.rows(change, when, cause, name)

    def drop(self, version: BotVersion) -> None:
        """Note that the code of this version, and of any with its content, is no longer kept."""
        self._set_dropped(version.name, version.program, self.database.now())

    def rename(self, name: str, new: str, author: str) -> None:
        """The old name is remembered, and still finds it."""
        change = "UPDATE submissions SET name = ?, author = ? WHERE name = ?"
        self.database.rows(change, new, author, name)
        for table in ("hand_ins", "event_entries", "former_names"):
            self.database.rows(f"UPDATE {table} SET bot = ? WHERE bot = ?", new, name)
        self.database.rows("DELETE FROM former_names WHERE name = ?", new)
        if self.versions_of(new):
            self.database.insert("former_names", name=name, bot=new)

    def forget_origins(self, name: str) -> None:
        """Its former names, and the paths that its versions came from."""
        self.database.rows("DELETE FROM former_names WHERE bot = ?", name)
        self.database.rows("UPDATE submissions SET source = NULL WHERE name = ?", name)

    def remove(self, name: str) -> None:
        self.forget_origins(name)
        self.database.rows("DELETE FROM submissions WHERE name = ?", name)

    def _set_dropped(self, name: str, program: Program, when: str | None) -> None:
        change = f"UPDATE submissions SET dropped = ? WHERE name = ? AND {_HASH} = ?"
        self.database.rows(change, when, name, program.hash)

    def _select(self, rest: str, *values: object) -> list[BotVersion]:
        query = f"SELECT {', '.join(_COLUMNS)} FROM submissions {rest}"
        versions = []
        for row in self.database.rows(query, *values):
            fields = dict(zip(_COLUMNS, row, strict=True))
            fields["program"] = self.database.decode(fields["program"], Program)
            fields["withdrawn_at"] = fields["withdrawn"]
            fields |= {flag: bool(fields[flag]) for flag in ("withdrawn", "dropped")}
            versions.append(BotVersion(**fields))
        return versions


def version_for(content: str, versions: Sequence[BotVersion], behind: bool) -> int:
    """The number that this code has, or would get, among one bot's versions."""
    same = [one for one in (versions if behind else versions[-1:]) if one.program.hash == content]
    return same[-1].version if same else 1 + max((one.version for one in versions), default=0)


def first_versions(versions: Iterable[BotVersion]) -> dict[tuple[str, str], int]:
    """By name and hash. An author's same code is one bot, however often it is handed in."""
    first = dict[tuple[str, str], int]()
    for one in versions:
        first.setdefault((one.name, one.program.hash), one.version)
    return first
