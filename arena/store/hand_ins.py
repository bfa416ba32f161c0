"""Hand-ins. Once one has its verdict, only a correction of whose it is can change it."""

from collections.abc import Iterable

from arena.counting.facts import HandIn
from arena.store.database import Database, to_json
from arena.store.milestones import Milestones

_AS_GIVEN = (
    *("author", "sender", "is_named", "route", "sent", "late", "batch", "is_old"),
    *("reason", "is_unclear", "name", "prefix"),
)
_HAND_INS = f"""SELECT
    number, received, {", ".join(f"hand_ins.{column}" for column in _AS_GIVEN)},
    milestones.name AS milestone, bots.name AS bot, versions.version, hash,
    versions.dropped NOT NULL AS is_gone, versions.withdrawn NOT NULL AS is_withdrawn
    FROM hand_ins LEFT JOIN milestones ON milestones.id = milestone
    LEFT JOIN versions ON versions.id = hand_ins.version LEFT JOIN bots ON bots.id = bot"""
# It was nobody's, until the same upload came again and could be given to someone.
_IS_CLAIMED = """hand_ins.author IS NULL AND EXISTS (
    SELECT 1 FROM imported AS first JOIN imported AS again USING (digest)
    JOIN hand_ins AS claimed ON claimed.number = again.hand_in
    WHERE first.hand_in = hand_ins.number AND claimed.author NOT NULL)"""


class HandIns:
    """Every list of them is in the order in which they were taken in."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def all(self) -> list[HandIn]:
        return self._select(f"WHERE NOT ({_IS_CLAIMED})")

    def of(self, authors: Iterable[int]) -> list[HandIn]:
        theirs = "WHERE hand_ins.author IN (SELECT value FROM json_each(?))"
        return self._select(theirs, to_json(list(authors)))

    def of_nobody(self, claimed_too: bool = False) -> list[HandIn]:
        return self._select(
            f"WHERE hand_ins.author IS NULL AND (? OR NOT ({_IS_CLAIMED}))", claimed_too
        )

    def of_job(self, job: int) -> HandIn | None:
        return next(iter(self._select("WHERE job = ?", job)), None)

    def of_upload(self, digest: str) -> list[HandIn]:
        """Those that a site's upload made, or was an earlier attempt of."""
        made = "WHERE number IN (SELECT hand_in FROM imported WHERE digest = ?)"
        return self._select(made, digest)

    def with_prefix(self, prefix: str) -> list[HandIn]:
        return self._select("WHERE prefix = ? AND prefix != ''", prefix)

    def last_of_each(self) -> dict[int | None, tuple[HandIn, int]]:
        """By author: their last that has a verdict, and how many have."""
        query = """SELECT max(number), count(*) FROM hand_ins
            WHERE version NOT NULL OR reason NOT NULL GROUP BY author"""
        counts = dict(self.database.rows(query))
        lasts = self._select("WHERE number IN (SELECT value FROM json_each(?))", to_json([*counts]))
        return {last.author: (last, counts[last.number]) for last in lasts}

    def last_number(self) -> int:
        return int(self.database.value("SELECT max(number) FROM hand_ins") or 0)

    def add(
        self,
        hand_in: HandIn,
        version: int | None = None,
        digests: Iterable[str] = (),
        job: int | None = None,
    ) -> int:
        """`version` is the id of the one that it was accepted as. Gives its number."""
        database = self.database
        with database.transaction():
            milestone = hand_in.milestone and Milestones(database).add(hand_in.milestone).id
            number = database.insert(
                "hand_ins",
                milestone=milestone,
                received=hand_in.received or database.now(),
                version=version,
                job=job,
                **{column: getattr(hand_in, column) for column in _AS_GIVEN},
            )
            for digest in set(digests):
                database.insert("imported", digest=digest, hand_in=number)
        return number

    def give_verdict(self, number: int, version: int | None, reason: str | None) -> None:
        self.database.update("hand_ins", number, version=version, reason=reason)

    def give_to(self, hand_in: HandIn, author: int, version: int | None) -> None:
        self.database.update("hand_ins", hand_in.number, author=author, version=version)
        its_job = "id = (SELECT job FROM hand_ins WHERE number = ?)"
        self.database.rows(f"UPDATE jobs SET author = ? WHERE {its_job}", author, hand_in.number)

    def erase(self, hand_in: HandIn) -> None:
        self.database.rows("DELETE FROM hand_ins WHERE number = ?", hand_in.number)

    def erase_words(self, hand_in: HandIn, reason: str | None, name: str = "") -> None:
        """Its prefix goes, and it gets this reason and sender's name."""
        self.database.update("hand_ins", hand_in.number, prefix="", reason=reason, name=name)

    def _select(self, where: str, *values: object) -> list[HandIn]:
        return self.database.select(HandIn, f"{_HAND_INS} {where} ORDER BY number", *values)
