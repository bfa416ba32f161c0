"""Who may sign in to the server, and with what. Of a secret, only its hash is kept."""

import hashlib
import secrets
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from arena.parsing.names import person_key
from arena.store.database import Database

CredentialKind = Literal["invitation", "session", "token", "browser"]
AccountRole = Literal["student", "staff", "admin"]
DAYS: dict[CredentialKind, int] = {
    "invitation": 14,
    "session": 14,
    "token": 180,
    "browser": 180,  # it opens nothing, and only shows that they have signed in there
}  # until it expires
ORGANISER = "admin"  # the login of an admin who has no bot
_SHUT_OUT = "!"  # in place of a password's hash
_MOST_OF_A_KIND = 20  # for one account; the oldest goes
_ACCOUNTS = """SELECT
    accounts.id, login, author, admin, staff, password, signed_in, authors.id AS author_id,
    subject NOT NULL AS is_linked, dropped NOT NULL AS is_dropped
    FROM accounts LEFT JOIN authors ON number = author"""


class Account(Struct, frozen=True):
    id: int
    login: str
    author: int | None
    admin: bool
    password: str | None  # its hash
    author_id: str | None = None
    is_dropped: bool = False  # from the roster
    staff: bool = False
    is_linked: bool = False  # to a campus sign-in
    signed_in: float | None = None  # when, last; if that is known

    @property
    def role(self) -> AccountRole:
        if self.admin:
            return "admin"
        return "staff" if self.staff else "student"

    @property
    def can_sign_in(self) -> bool:
        return (self.has_password or self.is_linked) and not self.is_dropped

    @property
    def shown_login(self) -> str:
        """A login is kept without case or leading zeros, and shown with them."""
        id = self.author_id or ""
        return id if person_key(id) == self.login else self.login

    @property
    def is_shut_out(self) -> bool:
        return self.password == _SHUT_OUT

    @property
    def has_password(self) -> bool:
        return self.password not in (None, _SHUT_OUT)


class Credential(Struct, frozen=True):
    id: int
    label: str
    expires: float


class Accounts:
    def __init__(self, database: Database) -> None:
        self.database = database

    def all(self) -> list[Account]:
        return self._select("ORDER BY accounts.id")

    def find(
        self, column: Literal["id", "login", "author", "subject"], value: int | str
    ) -> Account | None:
        return next(iter(self._select(f"WHERE accounts.{column} = ?", value)), None)

    def add(self, login: str, author: int | None) -> Account:
        self.database.insert("accounts", login=login, author=author)
        return self._select("WHERE login = ?", login)[0]

    def admins(self) -> list[Account]:
        """Those who can sign in."""
        return [account for account in self._select("WHERE admin") if account.can_sign_in]

    def is_taken(self, login: str) -> bool:
        return login == ORGANISER or self.find("login", login) is not None

    def follow_ids(self, before: Iterable[Account]) -> None:
        """An id that has been corrected since becomes its author's login, if that is free."""
        old_ids = {account.id: account.author_id for account in before}
        for account in self.all():
            login = person_key(account.author_id or "")
            if account.author_id != old_ids.get(account.id) and not self.is_taken(login):
                self.database.update("accounts", account.id, login=login)

    def set_role(self, account: Account, role: AccountRole) -> None:
        change = "UPDATE accounts SET admin = ?, staff = ? WHERE id = ?"
        self.database.rows(change, role == "admin", role == "staff", account.id)

    def link(self, account: Account, subject: str) -> None:
        self.database.rows("UPDATE accounts SET subject = ? WHERE id = ?", subject, account.id)

    def set_password(self, account: Account, hashed: str) -> None:
        """All of its credentials end; but not its tokens, if this is its first password."""
        spared = "" if account.has_password else "token"
        with self.database.transaction():
            self.database.rows("UPDATE accounts SET password = ? WHERE id = ?", hashed, account.id)
            ending = "DELETE FROM credentials WHERE account = ? AND kind != ?"
            self.database.rows(ending, account.id, spared)

    def shut_out(self, account: Account) -> None:
        change = (
            "UPDATE accounts SET password = ?, admin = 0, staff = 0, subject = NULL WHERE id = ?"
        )
        with self.database.transaction():
            self.database.rows(change, _SHUT_OUT, account.id)
            self.database.rows("DELETE FROM credentials WHERE account = ?", account.id)

    def issue(self, account: Account, kind: CredentialKind, label: str = "") -> str:
        """Gives the secret, which cannot be had again."""
        secret = f"sw{secrets.token_urlsafe(32)}"
        now = self.database.clock()
        with self.database.transaction():
            self.database.insert(
                "credentials",
                hash=_hash(secret),
                account=account.id,
                kind=kind,
                label=label,
                expires=now + DAYS[kind] * 86_400,
            )
            if kind == "session":
                change = "UPDATE accounts SET signed_in = ? WHERE id = ?"
                self.database.rows(change, now, account.id)
            self.database.rows("DELETE FROM credentials WHERE expires < ?", now)
            for old in self.credentials(account, kind)[_MOST_OF_A_KIND:]:
                self.revoke(account, old.id)
        return secret

    def holder(self, kind: CredentialKind, secret: str) -> Account | None:
        valid = "SELECT account FROM credentials WHERE hash = ? AND kind = ? AND expires > ?"
        found = self._select(
            f"WHERE accounts.id = ({valid})", _hash(secret), kind, self.database.clock()
        )
        return next((account for account in found if not account.is_dropped), None)

    def credentials(self, account: Account, kind: CredentialKind) -> list[Credential]:
        """Newest first."""
        query = (
            "SELECT id, label, expires FROM credentials"
            " WHERE account = ? AND kind = ? AND expires > ? ORDER BY id DESC"
        )
        return self.database.select(Credential, query, account.id, kind, self.database.clock())

    def revoke(self, account: Account, credential: int) -> None:
        query = "DELETE FROM credentials WHERE account = ? AND id = ?"
        self.database.rows(query, account.id, credential)

    def revoke_secret(self, secret: str) -> None:
        self.database.rows("DELETE FROM credentials WHERE hash = ?", _hash(secret))

    def _select(self, rest: str, *values: object) -> list[Account]:
        return self.database.select(Account, f"{_ACCOUNTS} {rest}", *values)


def _hash(secret: str) -> str:
    """A fast hash will do, since these secrets are random and long."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
