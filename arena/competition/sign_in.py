"""Passwords, sessions and a person's own tokens. Each function that signs in gives a session."""

import re
import threading
from contextlib import suppress
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from arena.competition.invitations import ORGANISER, account_of
from arena.competition.visit import Visit
from arena.course.members import changing
from arena.errors import Conflict, Forbidden, Invalid, NotFound, NotSignedIn, printable
from arena.parsing.names import check_name, name_key, person_key
from arena.store.accounts import Account, Accounts, Credential
from arena.store.authors import Authors

SHORTEST_PASSWORD, _LONGEST_PASSWORD = 8, 500
_hasher = PasswordHasher()
_hashing = threading.Semaphore(2)  # each takes 64 MB


def find_account(visit: Visit, word: str) -> Account | None:
    """By its login, or by its author's address or username."""
    accounts, key = Accounts(visit.database), person_key(word)
    known = [
        one.number
        for one in Authors(visit.database).all()
        if key and key in (person_key(one.email), person_key(one.username))
    ]
    return accounts.find("login", key) or (
        accounts.find("author", known[0]) if len(known) == 1 else None
    )


def sign_in(visit: Visit, account: Account | None, password: str) -> str:
    if not _is_password(account, password) or not account:
        raise NotSignedIn(
            "That name and password do not match. The organiser can send you a new link."
        )
    return Accounts(visit.database).issue(account, "session")


def sign_out(visit: Visit, session: str) -> None:
    Accounts(visit.database).revoke_secret(session)


def invited(visit: Visit, secret: str) -> Account:
    if account := Accounts(visit.database).holder("invitation", secret):
        return account
    raise NotFound("This link has been used, or has expired. Ask the organiser for a new one.")


def accept_invitation(visit: Visit, secret: str, password: str) -> tuple[Account, str]:
    invited(visit, secret)
    hashed = _hash(password)
    with visit.database.transaction():
        account = invited(visit, secret)
        return account, _begin(visit, account, hashed)


def require_open_signup(visit: Visit) -> None:
    if visit.spec.server.signup != "open":
        raise Forbidden("Entry is by invitation. Ask the organiser for a link.")


def sign_up(visit: Visit, login: str, name: str, password: str) -> str:
    require_open_signup(visit)
    login, name = person_key(login), name_key(check_name(name.strip() or login))
    if not re.fullmatch(r"[\w.@+-]{2,64}", login):
        raise Invalid("A username has from 2 to 64 letters and digits, and no spaces.")
    hashed, accounts = _hash(password), Accounts(visit.database)
    with changing(visit.database) as members:
        keys = {person_key(key) for one in members for key in (one.id, one.email, one.username)}
        if login in {*keys, ORGANISER} or accounts.find("login", login):
            raise Conflict("That username is taken. Choose another.")
        author = members.add(login, name, signed_up=True)
        if author.bot != name:
            raise Conflict(
                "That name is taken, or is kept for the arena's own use. Choose another."
            )
        return _begin(visit, account_of(author, accounts), hashed)


def change_password(visit: Visit, old: str, new: str) -> str:
    """Every other session ends."""
    assert visit.account
    if not _is_password(visit.account, old):
        raise Forbidden("That is not your present password.")
    return _begin(visit, visit.account, _hash(new))


def tokens(visit: Visit) -> list[Credential]:
    assert visit.account
    return Accounts(visit.database).credentials(visit.account, "token")


def new_token(visit: Visit, label: str) -> str:
    assert visit.account
    label = printable(" ".join(label.split()))[:60] or "unnamed"
    return Accounts(visit.database).issue(visit.account, "token", label)


def revoke_token(visit: Visit, id: int) -> None:
    assert visit.account
    Accounts(visit.database).revoke(visit.account, id)


def _begin(visit: Visit, account: Account, hashed: str) -> str:
    accounts = Accounts(visit.database)
    with visit.database.transaction():
        accounts.set_password(account, hashed)
        return accounts.issue(account, "session")


def _hash(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= _LONGEST_PASSWORD:
        raise Invalid(f"A password has from {SHORTEST_PASSWORD} to {_LONGEST_PASSWORD} characters.")
    with _hashing:
        return _hasher.hash(name_key(password))


def _is_password(account: Account | None, password: str) -> bool:
    """It takes as long for an account that does not exist."""
    hashed = account and account.has_password and account.password
    with _hashing, suppress(VerificationError):
        return _hasher.verify(hashed or _nobodys(), name_key(password)) and bool(hashed)
    return False


@cache
def _nobodys() -> str:
    return _hasher.hash("")
