"""The registry: every version of every submitted bot."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from arena.counting.facts import HandIn
from arena.counting.order import active
from arena.records import Entrant, Program
from arena.store.database import Database, to_json
from arena.store.frozen import FrozenCopies
from arena.store.home import BOTS

WithdrawnFor = Literal["team", "drop"]  # a team's bot took its place, or its author has left
_VERSIONS = """SELECT
    versions.id, bot, bots.name, version, program, coalesce(authors.name, signed_as) AS author,
    submitted, source, git_commit AS "commit", versions.dropped NOT NULL AS dropped,
    coalesce(bots.withdrawn, versions.withdrawn) AS withdrawn_at, withdrawn_for,
    coalesce(bots.withdrawn, versions.withdrawn) NOT NULL AS withdrawn,
    versions.withdrawn NOT NULL AS withdrawn_alone
    FROM versions JOIN bots ON bots.id = bot LEFT JOIN authors ON number = bots.author"""
_ACCEPTED = """SELECT
    number, versions.id AS version, sent, is_old, milestones.name AS milestone, bots.name AS bot,
    versions.withdrawn NOT NULL AS is_withdrawn
    FROM hand_ins JOIN versions ON versions.id = hand_ins.version JOIN bots ON bots.id = bot
    LEFT JOIN milestones ON milestones.id = milestone"""


class BotVersion(Struct, frozen=True):
    name: str
    version: int
    program: Program
    author: str
    submitted: str
    withdrawn: bool  # with its bot, or alone
    source: str | None  # the path or the URL that it came from, if that is known
    commit: str | None = None  # if it came from a repository
    withdrawn_alone: bool = False
    dropped: bool = False  # whether its code was deleted, to make room
    withdrawn_at: str | None = None
    withdrawn_for: WithdrawnFor | None = None  # None if that was by hand
    id: int = 0
    bot: int = 0  # its bot's id

    def entrant(self, name: str | None = None) -> Entrant:
        return Entrant(name or self.name, self.program, version=self.version, bot=self.bot)


class Registry:
    """A bot's latest version is its author's active one; or, if it has no author, its newest.

    One that was withdrawn alone is the latest only if every other was too.
    """

    def __init__(self, database: Database) -> None:
        self.database = database
        self.copies = FrozenCopies(database.home / BOTS, durable=True)

    def versions(self) -> list[BotVersion]:
        """By name, and then oldest first; but each name's latest version comes last."""
        with self.database.snapshot():
            return _latest_last(self._select(""), self._latest_ids())

    def versions_of(self, name: str) -> list[BotVersion]:
        with self.database.snapshot():
            versions = self._select("WHERE bots.name = ?", name)
            if len(versions) < 2:
                return versions
            return _latest_last(versions, self._find_latest_ids("WHERE bots.name = ?", name))

    def latest(self) -> dict[str, BotVersion]:
        """Of each name, withdrawn or not."""

        def read() -> dict[str, BotVersion]:
            ids = to_json(self._latest_ids())
            found = self._select("WHERE versions.id IN (SELECT value FROM json_each(?))", ids)
            return {version.name: version for version in found}

        return dict(self.database.kept("latest versions", read))

    def ids(self) -> dict[str, int]:
        """Of each bot that has a version, by its name."""
        query = (
            "SELECT name, id FROM bots WHERE EXISTS (SELECT 1 FROM versions WHERE bot = bots.id)"
        )
        return dict(self.database.rows(query))

    def withdrawn(self) -> list[str]:
        query = "SELECT name FROM bots WHERE withdrawn NOT NULL ORDER BY name"
        return [name for (name,) in self.database.rows(query)]

    def first_versions(self) -> dict[tuple[str, str], int]:
        """As the function of that name gives for every version."""
        query = """SELECT name, hash, min(version) FROM versions JOIN bots ON bots.id = bot
            GROUP BY bot, hash"""
        return self.database.kept(
            "first versions",
            lambda: {(name, hash): first for name, hash, first in self.database.rows(query)},
        )

    def name_now(self, name: str) -> str:
        """A link or a script may hold one that a bot once had."""
        query = (
            "SELECT bots.name FROM former_names JOIN bots ON id = bot WHERE former_names.name = ?"
        )
        return self.database.value(query, name) or name

    def former_names(self, bot: int | None = None) -> list[str]:
        """Of one bot, or of all."""
        query = "SELECT name FROM former_names WHERE bot = coalesce(?, bot)"
        return [name for (name,) in self.database.rows(query, bot)]

    def public_names(self) -> list[str]:
        """Even while a server shows the real ones."""
        query = "SELECT public_name FROM bots WHERE public_name NOT NULL"
        return [name for (name,) in self.database.rows(query)]

    def add(
        self,
        name: str,
        number: int,
        program: Program,
        signed_as: str,
        source: str,
        commit: str | None = None,
    ) -> int:
        """That version may be there already. Gives its id."""
        database = self.database
        with database.transaction():
            bot = database.value("SELECT id FROM bots WHERE name = ?", name)
            if not bot:
                database.rows("DELETE FROM former_names WHERE name = ?", name)
                bot = database.insert("bots", name=name)
            id = database.value(
                "SELECT id FROM versions WHERE bot = ? AND version = ?", bot, number
            )
            if id:  # what was built from it may have been lost
                database.update("versions", id, program=to_json(program))
            else:
                id = database.insert(
                    "versions",
                    bot=bot,
                    version=number,
                    hash=program.hash,
                    program=to_json(program),
                    signed_as=signed_as,
                    submitted=database.now(),
                    source=source,
                )
            first_commit = "UPDATE versions SET git_commit = coalesce(git_commit, ?) WHERE id = ?"
            database.rows(first_commit, commit, id)
            self._set_dropped(bot, program, None)
        return int(id)

    def version(self, name: str, number: int) -> BotVersion:
        return self._select("WHERE bots.name = ? AND version = ?", name, number)[0]

    def set_withdrawn(self, name: str, out: bool, cause: WithdrawnFor | None = None) -> None:
        """One that was withdrawn already keeps the time at which it was."""
        when = "coalesce(withdrawn, ?)" if out else "?"
        change = f"UPDATE bots SET withdrawn = {when}, withdrawn_for = ? WHERE name = ?"
        self.database.rows(change, self.database.now() if out else None, cause, name)

    def set_version_withdrawn(self, version: BotVersion, out: bool) -> None:
        self.database.update("versions", version.id, withdrawn=self.database.now() if out else None)

    def drop(self, version: BotVersion) -> None:
        """Note that the code of this version, and of any with its content, is no longer kept."""
        self._set_dropped(version.bot, version.program, self.database.now())

    def give(self, bot: int, author: int, is_former: bool = False) -> None:
        self.database.update("bots", bot, author=author, is_former=is_former)

    def forget_origins(self, bot: int) -> None:
        """Its former names, and where its versions came from."""
        self.database.rows("DELETE FROM former_names WHERE bot = ?", bot)
        nowhere = "source = NULL, git_commit = NULL, signed_as = ''"
        self.database.rows(f"UPDATE versions SET {nowhere} WHERE bot = ?", bot)

    def remove(self, bot: int) -> None:
        self.database.rows("DELETE FROM bots WHERE id = ?", bot)

    def _set_dropped(self, bot: int, program: Program, when: str | None) -> None:
        change = "UPDATE versions SET dropped = ? WHERE bot = ? AND hash = ?"
        self.database.rows(change, when, bot, program.hash)

    def _latest_ids(self) -> list[int]:
        return self.database.kept("latest ids", lambda: self._find_latest_ids(""))

    def _find_latest_ids(self, where: str, *values: object) -> list[int]:
        database = self.database
        order = dict(database.rows("SELECT name, position FROM milestones"))
        newest_last = f"""SELECT name, versions.id FROM versions JOIN bots ON bots.id = bot {where}
            ORDER BY versions.withdrawn IS NULL, version"""
        latest = dict(database.rows(newest_last, *values))
        accepted = defaultdict[str | None, list[HandIn]](list)
        for one in database.select(HandIn, f"{_ACCEPTED} {where}", *values):
            accepted[one.bot].append(one)
        for bot, hand_ins in accepted.items():
            if hand_in := active(hand_ins, order):
                latest[bot] = hand_in.version
        return list(latest.values())

    def _select(self, where: str, *values: object) -> list[BotVersion]:
        query = f"{_VERSIONS} {where} ORDER BY bots.name, version"
        return self.database.select(BotVersion, query, *values)


def _latest_last(versions: list[BotVersion], latest_ids: Iterable[int]) -> list[BotVersion]:
    latest = set(latest_ids)
    return sorted(versions, key=lambda version: (version.name, version.id in latest))


def version_for(content: str, versions: Sequence[BotVersion], becomes_latest: bool) -> int:
    """The number that this code has, or would get, among one bot's versions.

    The code of a version that was withdrawn stays that version, and so stays out.
    """
    withdrawn = [one for one in versions if one.withdrawn_alone]
    alike = [*withdrawn, *versions[-1:]] if becomes_latest else versions
    same = [one for one in alike if one.program.hash == content]
    return same[-1].version if same else 1 + max((one.version for one in versions), default=0)


def first_versions(versions: Iterable[BotVersion]) -> dict[tuple[str, str], int]:
    """By name and hash. An author's same code is one bot, however often it is handed in."""
    first = dict[tuple[str, str], int]()
    for one in sorted(versions, key=lambda one: one.version):
        first.setdefault((one.name, one.program.hash), one.version)
    return first
