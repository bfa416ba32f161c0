"""The one way in which a word names a person or a team."""

from collections.abc import Callable, Iterable, Sequence

from arena.errors import Invalid, NotFound, suggest
from arena.parsing.names import person_key
from arena.store.authors import Author, Authors
from arena.store.database import Database
from arena.store.facts import read_facts_of
from arena.store.registry import Registry
from arena.wording import some


class Directory:
    """Every author, read once."""

    def __init__(self, database: Database) -> None:
        self.authors = Authors(database).all()
        self._database = database

    def look_up(self, word: str, also: Sequence[Author] = ()) -> Author | None:
        """By id or name; or else by bot, address, username or another id. It never guesses."""
        key = person_key(word)
        bot = Registry(self._database).name_now(word)

        def fitting(words: Callable[[Author], Iterable[str]], key: str) -> list[Author]:
            everyone = [*self.authors, *also]
            found = [one for one in everyone if key in map(person_key, filter(None, words(one)))]
            return [one for one in found if not (one.is_team and one.has_left)] or found

        candidates = (
            fitting(lambda one: (one.id, one.name), key)
            or fitting(lambda one: one.bots, person_key(bot))
            or fitting(lambda one: [one.public_name or ""], key)
            or fitting(lambda one: (one.email, one.username, *one.other_ids), key)
        )
        # Ids may differ only in case or in zeros, and one that is typed exactly is then meant.
        exact = [one for one in candidates if word in (one.id, one.name)]
        candidates = exact if any(word == one.id for one in exact) else candidates
        if len(candidates) > 1:
            listed = [_id_and_name(one, word) for one in candidates]
            raise Invalid(f'"{word}" could be any of these ids: {some(listed, 20)}. Give one.')
        return candidates[0] if candidates else None

    def find(self, word: str, also: Sequence[Author] = ()) -> Author:
        if author := self.look_up(word, also):
            return author
        names = [author.name for author in (*self.authors, *also)]
        advice = suggest(word, names) if names else "Nobody is known."
        raise NotFound(f'There is no author "{word}". {advice}')

    def author_for(self, named: Author, milestone: str | None = None) -> Author:
        """Their team for that milestone, or today's; or else whoever last handed in for them."""
        facts = read_facts_of(self._database, named.number)
        own = [named.number, *facts.groups.get(named.number, ())]

        def claim(author: int) -> tuple[bool, int]:
            hand_ins = facts.hand_ins.get(author, ())
            is_for_milestone = any(milestone and one.milestone == milestone for one in hand_ins)
            return is_for_milestone, hand_ins[-1].number if hand_ins else 0

        number = facts.teams_for(milestone).get(named.number) or max(own, key=claim)
        return next((one for one in self.authors if one.number == number), named)

    def bot_of(self, named: Author) -> str | None:
        """The submitted bot that stands for them, if any does."""
        registry = Registry(self._database)
        bots = (self.author_for(named).bot, named.bot)
        return next((bot for bot in bots if registry.versions_of(bot)), None)


def require_present(author: Author) -> None:
    if author.has_left:
        why = "has no members" if author.is_team else "was dropped"
        raise Invalid(f"{author.name} {why}. To undo that, load a roster that lists them.")


def _id_and_name(author: Author, word: str) -> str:
    is_plain = person_key(author.name) == person_key(word)
    return author.id if is_plain else f"{author.id} ({author.name})"


def find_author_or_bot(word: str, database: Database) -> Author:
    """A submitted bot with no owner stands for its author, whose number is 0."""
    directory = Directory(database)
    owned = {bot for author in directory.authors for bot in author.bots}
    ownerless = sorted(Registry(database).ids().keys() - owned)
    return directory.find(word, [Author(number=0, id=bot, name=bot, bot=bot) for bot in ownerless])
