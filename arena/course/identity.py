"""Tell which author a course site means. No I/O, and no guess."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from arena.parsing.names import name_forms, name_words, person_key
from arena.store.authors import Author, Sender

Party = Sequence[Sender]  # one person, as each download has named them


@dataclass(frozen=True)
class Unclear:
    reason: str


def identify(parties: Sequence[Party], authors: Iterable[Author]) -> list[Author | Unclear | None]:
    """For each party, who it is; or None if it is nobody who is known."""
    index = _Index(authors)
    identities = [index.by_key(party) for party in parties]
    claimed = {identity.number for identity in identities if isinstance(identity, Author)}
    # Those whom no key settles are looked for by name.
    named = {at: index.by_name(party) for at, party in enumerate(parties) if identities[at] is None}
    claims = Counter(author.number for candidates in named.values() for author in candidates)
    for at, candidates in named.items():
        free = [
            author
            for author in candidates
            if author.is_team or not (author.number in claimed or _is_another(author, parties[at]))
        ]
        if not free:
            continue
        if len(candidates) == 1 and (free[0].is_team or claims[free[0].number] == 1):
            identities[at] = free[0]
        else:
            identities[at] = _unclear(parties[at], "more than one student has that name")
    return identities


def how_to_settle(sender: Sender) -> str:
    mark = sender.keys[0] if sender.keys else (sender.ticket or sender.name)
    return f'add "{mark}" to the right student\'s `alias` in the roster, and load that'


def _unclear(party: Party, why: str) -> Unclear:
    return Unclear(
        f"cannot tell who {party[-1]} is: {why}. To settle it, {how_to_settle(party[-1])}."
    )


def _is_another(author: Author, party: Party) -> bool:
    """Whether the same site knows the author by another key, since none matched."""
    sites = {sender.site for sender in party if sender.keys and sender.name not in sender.keys}
    return any(sender.site in sites and sender.keys for sender in author.senders)


def shared_keys(sender: Sender) -> tuple[str, ...]:
    """Those that a roster or another site may have too. Brightspace's could be another's id."""
    return () if sender.site == "brightspace" else sender.keys


def _marks(sender: Sender) -> list[str]:
    """What tells a sender from all others on their site."""
    marks = list(sender.keys)
    if sender.ticket:
        marks.append(f"{sender.name}_{sender.ticket}")
    return marks


class _Index:
    def __init__(self, authors: Iterable[Author]) -> None:
        self._authors = defaultdict[tuple[str, str], dict[int, Author]](dict)
        for author in authors:
            if author.is_team and not author.listed:
                continue  # it is found through its members
            names = [author.name, *author.aliases, *(sender.name for sender in author.senders)]
            site_keys = [key for sender in author.senders for key in shared_keys(sender)]
            # An id that the arena made from a name says no more than that name.
            ids = [author.id] if author.listed else site_keys
            self._add(author, "alias", author.aliases)
            for sender in author.senders:
                self._add(author, sender.site, _marks(sender))
            self._add(author, "key", [*ids, *author.other_ids, author.username, author.email])
            addresses = [key for key in (author.email, *ids) if "@" in key]
            self._add(author, "mailbox", [address.partition("@")[0] for address in addresses])
            self._add(author, "name", names)
            self._add(author, "loose", [form for name in names for form in name_forms(name)])

    def by_key(self, party: Party) -> Author | Unclear | None:
        keys = [key for sender in party for key in shared_keys(sender)]
        settled = self._by_alias(party) or self._seen_before(party)
        candidates = settled or self._get("key", keys) or self._get("mailbox", keys)
        if not candidates:
            return None
        if len(candidates) > 1:
            return _unclear(party, "that fits more than one student")
        with_names = [sender for sender in party if sender.name and sender.name not in sender.keys]
        namesakes = self.by_name(with_names)
        if not settled and namesakes and candidates[0] not in namesakes:
            return _unclear(party, "the id is one student's, and the name another's")
        return candidates[0]

    def by_name(self, party: Party) -> list[Author]:
        names = [sender.name or next(iter(sender.keys), "") for sender in party]
        loose_names = ["".join(name_words(name)) for name in names]
        return self._get("name", names) or self._get("loose", loose_names)

    def _by_alias(self, party: Party) -> list[Author]:
        marks = [mark for sender in party for mark in (*_marks(sender), sender.ticket)]
        return self._get("alias", marks)

    def _seen_before(self, party: Party) -> list[Author]:
        """Those whom the same site has named in the same way."""
        authors = {}
        for sender in party:
            for author in self._get(sender.site, _marks(sender)):
                authors[author.number] = author
        return list(authors.values())

    def _add(self, author: Author, kind: str, texts: Iterable[str]) -> None:
        for text in filter(None, texts):
            self._authors[kind, person_key(text)][author.number] = author

    def _get(self, kind: str, texts: Iterable[str]) -> list[Author]:
        authors = dict[int, Author]()
        for text in texts:
            authors |= self._authors.get((kind, person_key(text)), {})
        return list(authors.values())
