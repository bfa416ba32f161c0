"""Every author of a home, while they are being changed."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any

from msgspec.structs import replace

from arena.bots.samples import SAMPLE, sample_names
from arena.naming import first_free_name
from arena.parsing.names import MAX_NAME, as_name, person_key, split_version
from arena.store.authors import Author, Authors, Sender
from arena.store.database import Database
from arena.store.erasures import Erasures
from arena.store.events import list_events
from arena.store.ladder import Ladder
from arena.store.registry import Registry


class Members:
    def __init__(self, authors: Sequence[Author], taken: Iterable[str], next_number: int) -> None:
        """`taken` holds the names of bots that are already there."""
        self.by_number = {author.number: author for author in authors}
        self._numbers = count(next_number)
        owned = (bot for author in authors for bot in author.bots)
        self._taken = {person_key(name) for name in (*taken, *owned, *sample_names(), "submitted")}

    def __iter__(self) -> Iterator[Author]:
        return iter(list(self.by_number.values()))

    def add(self, id: str, name: str, is_personal: bool = True, **facts: Any) -> Author:
        """A name that was given to a team or a bot is not personal, and so is published."""
        number, bot = next(self._numbers), self.new_name(name)
        author = Author(number=number, id=id, name=name, bot=bot, is_personal=is_personal, **facts)
        self.by_number[number] = author
        return author

    def change(self, number: int, **facts: Any) -> Author:
        self.by_number[number] = replace(self.by_number[number], **facts)
        return self.by_number[number]

    def new_name(self, wanted: str, own: Collection[str] = ()) -> str:
        """For a bot, which may take back any of its `own` names.

        A namesake's gets a number, since an id is not for publishing.
        """
        taken = self._taken.difference(map(person_key, own)) if own else self._taken
        plain = as_name(wanted.replace(SAMPLE, "sample ")) or "student"
        if split_version(plain)[1]:  # it would pass for a version, such as ada@2
            plain = plain.replace("@", " ").strip()
        shortened = f"{{name:.{MAX_NAME - 8}}} ({{number}})"  # to leave room for the number
        name = first_free_name(plain, lambda name: person_key(name) in taken, shortened)
        self._taken.add(person_key(name))
        return name

    def person_for(self, sender: Sender, known: Author | None) -> Author:
        """The author that the sender was found to be, or else a new one."""
        if known:
            seen = self.by_number[known.number].senders
            return self.change(known.number, senders=tuple(dict.fromkeys([*seen, sender])))
        name = sender.name or next(iter(sender.keys), f"anon {sender.ticket}")
        id = sender.keys[0] if sender.keys else name
        namesakes = [author for author in self if id in (author.id, author.name)]
        for other in namesakes:
            # An id that is only a name no longer tells them apart, so it gets their ticket.
            if other.id == other.name and other.senders and other.senders[0].ticket:
                self.change(other.number, id=f"{other.id}_{other.senders[0].ticket}")
        if namesakes:
            id = f"{id}_{sender.ticket or sender.site}"
        return self.add(id, name, senders=(sender,))

    def author_for(self, people: Sequence[Author], teams: Mapping[int, int]) -> Author:
        """Who owns what these hand in together. `teams` has the roster's, by person."""
        numbers = tuple(sorted({person.number for person in people}))
        [owner, *others] = {teams.get(number, number) for number in numbers}
        if not others:  # any of a roster's team may hand in for it
            return self.by_number[owner]
        for group in self:  # which is exactly who sent it
            if group.is_team and not group.listed and numbers == tuple(sorted(group.members)):
                return group
        id, name = self.team_words(numbers)
        return self.add(id, name, is_team=True, members=numbers)

    def team_words(self, numbers: Sequence[int]) -> tuple[str, str]:
        """The id and the name of a team that the roster does not name."""
        people = [self.by_number[number] for number in numbers]
        id = "+".join(person.id for person in people)
        name = " & ".join(person.name for person in people)
        return id, name


def read_members(database: Database) -> Members:
    """No change to them is stored."""
    authors = Authors(database)
    return Members(authors.all(), _names_in_use(database), authors.next_number())


@contextmanager
def changing(database: Database) -> Iterator[Members]:
    """All of the changes are stored, or none."""
    authors = Authors(database)
    with database.transaction():
        members = read_members(database)
        before = dict(members.by_number)
        yield members
        for number in before.keys() - members.by_number.keys():
            authors.remove(number)
        for author in sorted(members, key=lambda author: author.is_team):
            if author != before.get(author.number):
                authors.save(author)
            if (old := before.get(author.number)) and not author.is_team:
                Erasures(database).keep_former_words(author.number, old.words - author.words)


def add_person(database: Database, id: str, name: str) -> Author | None:
    """One who signs up, with no others read. None if their bot could not have that very name."""
    authors = Authors(database)
    with database.transaction():
        members = Members(
            authors.with_key("bot", name), _names_in_use(database), authors.next_number()
        )
        person = members.add(id, name, is_personal=False, signed_up=True)
        if person.bot != name:
            return None
        authors.save(person)
        return authors.find(person.number)


def own_names(author: Author, database: Database) -> list[str]:
    """Those that their bot has, or had, and so may take."""
    former = Registry(database).former_names(author.bot_id)
    return [author.bot, author.public_name or author.bot, *former]


def _names_in_use(database: Database) -> set[str]:
    """By submitted bots, now or before, as public names, and by house bots."""
    house = (name for event in list_events(database, Ladder) for name in event.settings.house)
    registry = Registry(database)
    return {*registry.ids(), *registry.former_names(), *registry.public_names(), *house}
