"""Hand-ins: each is a fact that never changes. And the milestones that they are for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from arena.errors import NotFound, suggest
from arena.parsing.names import check_name, name_key, person_key
from arena.store.database import Database
from arena.store.server_state import server_state
from arena.wording import some

# By "deadline", a server records what was active then. A store from before version 3 has none.
Route = Literal["submit", "import", "upload", "going back", "deadline", ""]


class HandIn(Struct, frozen=True, kw_only=True):
    number: int = 0  # a later one's is greater
    author: int | None = None  # None where the sender could not be told from another
    milestone: str | None = None
    sent: str | None = None  # if that is known. Some sites give no zone
    received: str = ""
    route: Route = ""
    late: bool = False  # by the site's word
    bot: str | None = None  # these three only if it was accepted
    version: int | None = None
    hash: str | None = None
    reason: str | None = None  # why it was refused
    name: str = ""  # the sender's, only if no author could be given it
    prefix: str = ""  # with which the site named its files

    @property
    def is_accepted(self) -> bool:
        return self.version is not None


class HandIns:
    def __init__(self, database: Database) -> None:
        self.database = database

    def all(self) -> list[HandIn]:
        """Oldest first, as every list of them is."""
        return self._select("")

    def by_author(self) -> defaultdict[int | None, list[HandIn]]:
        found = defaultdict[int | None, list[HandIn]](list)
        for hand_in in self.all():
            found[hand_in.author].append(hand_in)
        return found

    def of(self, author: int) -> list[HandIn]:
        return self._select("WHERE author = ?", author)

    def last_number(self) -> int:
        return int(self.database.rows("SELECT max(number) FROM hand_ins")[0][0] or 0)

    def closed_at(self, milestone: str) -> int | None:
        """The number of the first that a server recorded at this milestone's deadline."""
        query = "SELECT min(number) FROM hand_ins WHERE milestone = ? AND route = 'deadline'"
        [(number,)] = self.database.rows(query, milestone)
        return None if number is None else int(number)

    def of_upload(self, digest: str) -> list[HandIn]:
        """Those that a site's upload made, or was an earlier attempt of."""
        return self._select(
            "WHERE number IN (SELECT hand_in FROM imported WHERE digest = ?)", digest
        )

    def add(self, hand_in: HandIn, digests: Iterable[str] = ()) -> None:
        columns = asdict(replace(hand_in, received=self.database.now()))
        del columns["number"]
        with self.database.transaction():
            if hand_in.milestone:
                self.add_milestone(hand_in.milestone)
            self.database.insert("hand_ins", **columns)
            number = self.database.last_row()
            for digest in set(digests):
                self.database.insert("imported", digest=digest, hand_in=number)

    def erase(self, hand_in: HandIn) -> None:
        self.database.rows("DELETE FROM hand_ins WHERE number = ?", hand_in.number)
        self.database.rows("DELETE FROM imported WHERE hand_in = ?", hand_in.number)

    def erase_words(self, hand_in: HandIn, reason: str | None) -> None:
        """Its prefix goes, and it gets this reason."""
        change = "UPDATE hand_ins SET prefix = '', reason = ? WHERE number = ?"
        self.database.rows(change, reason, hand_in.number)

    # Milestones

    def milestones(self) -> list[str]:
        """The earliest first."""
        return [
            name for (name,) in self.database.rows("SELECT name FROM milestones ORDER BY position")
        ]

    def milestone_called(self, word: str) -> str:
        """As it was first spelt; or a new one's name."""
        word = name_key(check_name(word.strip()))
        return next((one for one in self.milestones() if person_key(one) == person_key(word)), word)

    def known_milestone(self, word: str) -> str:
        known = self.milestones()
        if (name := self.milestone_called(word)) in known:
            return name
        advice = suggest(word, known) if known else "Name it as you import its hand-ins."
        raise NotFound(f'Nothing was handed in for a milestone "{word}". {advice}')

    def milestones_with(self, name: str) -> list[str]:
        """A new one comes last, unless only its number differs from another's, and is lower."""
        known = self.milestones()
        if name in known:
            return known
        at = next((at for at, other in enumerate(known) if _is_lower(name, other)), len(known))
        return [*known[:at], name, *known[at:]]

    def remark_on(self, milestone: str | None) -> str | None:
        """So that a milestone which is mistyped, or forgotten, is noticed."""
        known = self.milestones()
        is_served = server_state(self.database).milestones  # and so its time says what it is for
        if known and not milestone and not is_served:
            return f"It is for no milestone, so it will not count for {some(known)}."
        if known and milestone and milestone not in known:
            order = ", ".join(self.milestones_with(milestone))
            return f"{milestone} is a new milestone. Their order is: {order}."
        return None

    def add_milestone(self, name: str) -> None:
        if name not in self.milestones():
            self.put_last(self.milestones_with(name))

    def put_last(self, milestones: Sequence[str]) -> None:
        """In this order. One that is known under another spelling takes this one."""
        keys = {person_key(name): name for name in milestones}
        others = []
        for old in self.milestones():
            new = keys.get(person_key(old))
            if new is None:
                others.append(old)
            elif new != old:
                self.database.rows(
                    "UPDATE hand_ins SET milestone = ? WHERE milestone = ?", new, old
                )
        self.database.rows("DELETE FROM milestones")
        for position, name in enumerate([*others, *milestones]):
            self.database.insert("milestones", name=name, position=position)

    def _select(self, where: str, *values: object) -> list[HandIn]:
        fields = HandIn.__struct_fields__
        query = f"SELECT {', '.join(fields)} FROM hand_ins {where} ORDER BY number"
        rows = (dict(zip(fields, row, strict=True)) for row in self.database.rows(query, *values))
        return [replace(HandIn(**row), late=bool(row["late"])) for row in rows]


def last_accepted(hand_ins: Iterable[HandIn], milestone: str) -> HandIn | None:
    """Of one author's: the one that counts for this milestone."""
    accepted = [one for one in hand_ins if one.is_accepted and one.milestone == milestone]
    return accepted[-1] if accepted else None


def _is_lower(name: str, other: str) -> bool:
    ours, theirs = (re.fullmatch(r"(.*?)(\d+)(\D*)", one.casefold()) for one in (name, other))
    if not (ours and theirs) or ours.group(1, 3) != theirs.group(1, 3):
        return False
    return int(ours[2]) < int(theirs[2])
