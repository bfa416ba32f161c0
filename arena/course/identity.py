"""Tell which author a course site means. No I/O, and no guess."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from arena.parsing.names import name_forms, name_words, person_key
from arena.store.authors import Author, Sender
from arena.store.erasures import Erasure, Mark

Party = Sequence[Sender]  # one person, as each download has named them
_LISTED = ("listed", "")  # the mark of one who is on the roster


@dataclass(frozen=True)
class Unclear:
    reason: str


def identify(
    parties: Sequence[Party], authors: Iterable[Author], maybe_erased: Collection[Sender] = ()
) -> list[Author | Unclear | None]:
    """For each party, who it is; or None if it is nobody who is known.

    A name alone does not settle one who is `maybe_erased`.
    """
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
        if any(sender in maybe_erased for sender in parties[at]):
            identities[at] = _unclear(parties[at], "it could be someone who was erased")
        elif len(candidates) == 1 and (free[0].is_team or claims[free[0].number] == 1):
            identities[at] = free[0]
        else:
            identities[at] = _unclear(parties[at], "more than one student has that name")
    return identities


def erased_among(
    senders: Sequence[Sender], authors: Sequence[Author], erasures: Sequence[Erasure]
) -> list[Sender]:
    """A key counts before a name; and on the same evidence, one who is here before one who went."""
    index = _Index(authors)

    def is_erased_by_key(sender: Sender) -> bool:
        for marks in _sought_keys([sender]):
            if index.get(marks):
                return False
            if any(erasure.has(marks) for erasure in erasures):
                return True
        return False

    def is_erased_by_name(sender: Sender) -> bool:
        names = [mark for marks in _sought_names([sender]) for mark in marks]
        other_key = [("keyed", site) for site in _keyed_sites([sender])]
        return any(erasure.has(names) and not erasure.has(other_key) for erasure in erasures)

    by_key = list(filter(is_erased_by_key, senders))
    rest = [sender for sender in senders if sender not in by_key]
    known = identify([[sender] for sender in rest], authors)
    unknown = (sender for sender, who in zip(rest, known, strict=True) if who is None)
    return [*by_key, *filter(is_erased_by_name, unknown)]


def was_erased_as(newcomer: Author, erasure: Erasure) -> bool:
    """For one who is new on the roster. One who was on it before is known only by a key."""
    marks = list(marks_of(newcomer))
    keys = [("key", text) for kind, text in marks if kind in ("key", "alias")]
    if erasure.has([_LISTED]):
        return erasure.has(keys)
    mailboxes = [("key", text) for kind, text in marks if kind == "mailbox"]
    return erasure.has([*keys, *mailboxes, *(mark for mark in marks if mark[0] == "loose")])


def marks_of(author: Author) -> Iterator[Mark]:
    """All by which they can be known. A group is known through its members."""
    if author.is_team and not author.listed:
        return
    names = [author.name, *author.aliases, *(sender.name for sender in author.senders)]
    site_keys = [key for sender in author.senders for key in shared_keys(sender)]
    # An id that the arena made from a name says no more than that name.
    ids = [author.id] if author.listed else site_keys
    addresses = [key for key in (author.email, *ids) if "@" in key]
    if author.listed:
        yield _LISTED
    yield from _as("alias", author.aliases)
    for sender in author.senders:
        yield from _as(sender.site, _marks(sender))
    yield from _as("keyed", [sender.site for sender in author.senders if sender.keys])
    yield from _as("key", [*ids, *author.other_ids, author.username, author.email])
    yield from _as("mailbox", [address.partition("@")[0] for address in addresses])
    yield from _as("name", names)
    yield from _as("loose", [form for name in names for form in name_forms(name)])


def _sought_keys(party: Party) -> list[list[Mark]]:
    """The surest first: an alias; how the same site has named them; a key; a mailbox."""
    keys = [key for sender in party for key in shared_keys(sender)]
    return [
        _as("alias", [mark for sender in party for mark in (*_marks(sender), sender.ticket)]),
        [mark for sender in party for mark in _as(sender.site, _marks(sender))],
        _as("key", keys),
        _as("mailbox", keys),
    ]


def _sought_names(party: Party) -> list[list[Mark]]:
    names = [sender.name or next(iter(sender.keys), "") for sender in party]
    return [_as("name", names), _as("loose", ["".join(name_words(name)) for name in names])]


def _as(kind: str, texts: Iterable[str]) -> list[Mark]:
    return [(kind, text) for text in texts if text]


def how_to_settle(sender: Sender) -> str:
    mark = sender.keys[0] if sender.keys else (sender.ticket or sender.name)
    return f'add "{mark}" to the right student\'s `alias` in the roster, and load that'


def _unclear(party: Party, why: str) -> Unclear:
    return Unclear(
        f"cannot tell who {party[-1]} is: {why}. To settle it, {how_to_settle(party[-1])}."
    )


def _is_another(author: Author, party: Party) -> bool:
    """Whether the same site knows the author by another key, since none matched."""
    sites = _keyed_sites(party)
    return any(sender.site in sites and sender.keys for sender in author.senders)


def _keyed_sites(party: Party) -> set[str]:
    return {sender.site for sender in party if sender.keys and sender.name not in sender.keys}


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
            for kind, text in marks_of(author):
                self._authors[kind, person_key(text)][author.number] = author

    def by_key(self, party: Party) -> Author | Unclear | None:
        by_alias, seen_before, by_key, by_mailbox = map(self.get, _sought_keys(party))
        settled = by_alias or seen_before
        candidates = settled or by_key or by_mailbox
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
        exact, loose = map(self.get, _sought_names(party))
        return exact or loose

    def get(self, marks: Iterable[Mark]) -> list[Author]:
        authors = dict[int, Author]()
        for kind, text in marks:
            authors |= self._authors.get((kind, person_key(text)), {})
        return list(authors.values())
