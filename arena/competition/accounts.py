"""Passwords, sessions and a person's own tokens. Each function that signs in gives a session."""

import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from arena.competition.access import Access
from arena.competition.invitations import account_of
from arena.course.members import add_person
from arena.errors import Conflict, Forbidden, Invalid, NotFound, NotSignedIn, printable
from arena.parsing.names import check_name, name_key, person_key
from arena.store.accounts import Account, Accounts, Credential
from arena.store.actions import Actions, Actor
from arena.store.authors import Authors

if TYPE_CHECKING:
    from argon2 import PasswordHasher

DROPPED = "You are no longer on the roster. If you should be, tell the organiser."
_SHORTEST_PASSWORD = 8
_LONGEST_PASSWORD = 500
_hashing = threading.Semaphore(2)  # each takes 64 MB


def find_account(access: Access, word: str) -> Account | None:
    """By its login, or by its author's address, username or id."""
    accounts = Accounts(access.database)
    key = person_key(word)
    if account := accounts.find("login", key):
        return account
    authors = Authors(access.database)
    known = authors.with_key("login", word) or authors.with_key("id", word)
    return accounts.find("author", known[0].number) if len(known) == 1 else None


def sign_in(access: Access, account: Account | None, password: str) -> tuple[Account, str]:
    if not _is_password(account, password) or not account:
        raise NotSignedIn(
            "That name and password do not match. The organiser can send you a new link."
        )
    if account.is_dropped:
        raise Forbidden(DROPPED)
    return account, Accounts(access.database).issue(account, "session")


def browser_mark(access: Access, account: Account, marks: Sequence[str]) -> str | None:
    """Of the marks that a browser has, the one that shows that they have signed in there."""
    accounts = Accounts(access.database)
    holders = {mark: accounts.holder("browser", mark) for mark in marks}
    return next((mark for mark, one in holders.items() if one and one.id == account.id), None)


def mark_browser(access: Access, account: Account, marks: Sequence[str]) -> list[str]:
    """In which they have just signed in. Gives its marks: theirs anew, and then anyone else's."""
    accounts = Accounts(access.database)
    with access.database.transaction():
        if old := browser_mark(access, account, marks):
            accounts.revoke_secret(old)
        others = [mark for mark in marks if accounts.holder("browser", mark)]
        return [accounts.issue(account, "browser"), *others]


def sign_out(access: Access, session: str) -> None:
    Accounts(access.database).revoke_secret(session)


def invited(access: Access, secret: str) -> Account:
    if account := Accounts(access.database).holder("invitation", secret):
        return account
    raise NotFound("This link has been used, or has expired. Ask the organiser for a new one.")


def accept_invitation(access: Access, secret: str, password: str) -> tuple[Account, str]:
    invited(access, secret)  # first, so that a stranger cannot make us hash
    hashed = _hash(password)
    with access.database.transaction():
        account = invited(access, secret)
        return account, _set_password_and_sign_in(access, account, hashed)


def require_open_signup(access: Access) -> None:
    if access.spec.server.signup != "open":
        raise Forbidden("Entry is by invitation. Ask the organiser for a link.")
    if access.spec.server.sso:
        raise Forbidden("Join with your campus account, from the page for signing in.")


def sign_up(access: Access, login: str, name: str, password: str) -> tuple[Account, str]:
    require_open_signup(access)
    name = name_key(check_name(name.strip() or login))
    login = person_key(login)
    if not re.fullmatch(r"[\w.@+-]{2,64}", login):
        raise Invalid("A username has from 2 to 64 letters and digits, and no spaces.")
    hashed = _hash(password)
    accounts = Accounts(access.database)
    authors = Authors(access.database)
    with access.database.transaction():
        is_an_authors = authors.with_key("id", login) or authors.with_key("login", login)
        if is_an_authors or accounts.is_taken(login):
            raise Conflict("That username is taken. Choose another.")
        author = add_person(access.database, login, name)
        if not author:
            raise Conflict(
                "That name is taken, or is kept for the arena's own use. Choose another."
            )
        account = account_of(author, accounts)
        return account, _set_password_and_sign_in(access, account, hashed)


def change_password(access: Access, old: str, new: str) -> str:
    """Every other session ends, and every token."""
    account = access.require_account()
    if not _is_password(account, old):
        raise Forbidden("That is not your present password.")
    return _set_password_and_sign_in(access, account, _hash(new))


def tokens(access: Access) -> list[Credential]:
    return Accounts(access.database).credentials(access.require_account(), "token")


def new_token(access: Access, label: str) -> str:
    label = printable(" ".join(label.split()))[:60] or "unnamed"
    with access.database.transaction():
        log_own(access, access.require_account(), "made a token")
        return Accounts(access.database).issue(access.require_account(), "token", label)


def revoke_token(access: Access, id: int) -> None:
    with access.database.transaction():
        if any(token.id == id for token in tokens(access)):
            log_own(access, access.require_account(), "revoked a token")
        Accounts(access.database).revoke(access.require_account(), id)


def log_own(access: Access, account: Account, what: str) -> None:
    """They may not be signed in yet."""
    Actions(access.database).add(Actor(account.shown_login), what, author=account.author)


def _set_password_and_sign_in(access: Access, account: Account, hashed: str) -> str:
    accounts = Accounts(access.database)
    with access.database.transaction():
        accounts.set_password(account, hashed)
        log_own(access, account, "set a password")
        return accounts.issue(account, "session")


def _hash(password: str) -> str:
    if not _SHORTEST_PASSWORD <= len(password) <= _LONGEST_PASSWORD:
        raise Invalid(
            f"A password has from {_SHORTEST_PASSWORD} to {_LONGEST_PASSWORD} characters."
        )
    with _hashing:
        return _hasher().hash(name_key(password))


def _is_password(account: Account | None, password: str) -> bool:
    """It takes as long for an account that does not exist."""
    hashed = account.password if account and account.has_password else None
    from argon2.exceptions import VerificationError

    with _hashing, suppress(VerificationError):
        _hasher().verify(hashed or _stand_in_hash(), name_key(password))
        return hashed is not None
    return False


@cache
def _stand_in_hash() -> str:
    return _hasher().hash("")


@cache
def _hasher() -> "PasswordHasher":
    """argon2 is installed only on Linux, and a table on one's own machine has no passwords."""
    from argon2 import PasswordHasher

    return PasswordHasher()
