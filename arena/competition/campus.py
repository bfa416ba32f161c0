"""Whose account a campus sign-in opens. The provider has vouched for the identity already."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from arena.competition.access import Access
from arena.competition.accounts import DROPPED, log_own
from arena.competition.invitations import account_of
from arena.course.members import changing
from arena.errors import Conflict, Forbidden, printable
from arena.parsing.names import MAX_NAME, person_key
from arena.store.accounts import Account, Accounts
from arena.store.authors import Author, Authors

_BY_INVITATION = (
    "Ask the organiser for a link, sign in with that, and link it on your account's page."
)


class Identity(NamedTuple):
    subject: str  # the issuer, a space, and the provider's lasting name for them
    claims: Sequence[str]  # their address, username or id; or several of those
    is_unverified: bool  # whether the provider says that the address may not be theirs
    name: str
    offered: Sequence[str]  # the names of all the claims that the provider gave

    @property
    def shown(self) -> str:
        return printable(", ".join(self.claims))[:100]


def sign_in(access: Access, identity: Identity) -> tuple[Account, str]:
    """Gives a session too."""
    accounts = Accounts(access.database)
    with access.database.transaction():
        account = accounts.find("subject", identity.subject)
        if not account:
            account = _first_account(access, identity)
            accounts.link(account, identity.subject)
            log_own(access, account, "first signed in from campus")
        if account.is_dropped:
            raise Forbidden(DROPPED)
        return account, accounts.issue(account, "session")


def link(access: Access, identity: Identity) -> None:
    """To the account that is signed in."""
    account = access.require_account()
    accounts = Accounts(access.database)
    with access.database.transaction():
        other = accounts.find("subject", identity.subject)
        if other and other.id != account.id:
            raise Conflict("That campus account opens another account here. Tell the organiser.")
        accounts.link(account, identity.subject)
        log_own(access, account, "linked a campus account")


def _first_account(access: Access, identity: Identity) -> Account:
    shown = identity.shown
    if not identity.claims:
        raise Forbidden(f"Your campus did not say who you are. {_BY_INVITATION}")
    if identity.is_unverified:
        raise Forbidden(f"Your campus has not verified the address {shown}. {_BY_INVITATION}")
    everyone = Authors(access.database).all()
    people = [one for one in everyone if any(_is_theirs(claim, one) for claim in identity.claims)]
    if len(people) > 1:
        raise Forbidden(f"More than one person here goes by {shown}. {_BY_INVITATION}")
    if not people and access.spec.server.signup != "open":
        raise Forbidden(f"{shown} is not on the roster. If you should be, tell the organiser.")
    person = people[0] if people else _newcomer(access, identity)
    account = account_of(person, Accounts(access.database))
    if account.role != "student" or account.is_linked or account.is_shut_out:
        raise Forbidden(f"The account of {shown} cannot be opened in this way. {_BY_INVITATION}")
    return account


def _is_theirs(claim: str, person: Author) -> bool:
    """Whole, and not as loosely as a roster matches. Anyone can choose an id by signing up."""
    if person.is_team or person.signed_up:
        return False
    logins = (_ascii_lower(person.email), _ascii_lower(person.username))
    return claim == person.id or _ascii_lower(claim) in logins


def _ascii_lower(text: str) -> bytes:
    """Unicode's rules would make some different addresses equal."""
    return text.encode(errors="replace").lower()


def _newcomer(access: Access, identity: Identity) -> Author:
    """Their bot's name is public, so it is never their address."""
    claim = printable(identity.claims[0])[:200]
    name = " ".join(printable(identity.name).split())[:MAX_NAME] or "student"
    with changing(access.database) as members:
        is_taken = any(person_key(claim) == person_key(one.id) for one in members)
        id = hashlib.sha256(identity.subject.encode()).hexdigest()[:12] if is_taken else claim
        return members.add(id, name, email=claim if "@" in claim else "")
