"""Who may sign in to the server, and with what. Of a secret, only its hash is kept."""

import hashlib
import secrets
from typing import Literal, NamedTuple

from arena.parsing.names import person_key
from arena.store.database import Database

CredentialKind = Literal["invitation", "session", "token"]
DAYS: dict[CredentialKind, int] = {
    "invitation": 14,
    "session": 14,
    "token": 180,
}  # until it expires
_SHUT_OUT = "!"  # in place of a password's hash
_MOST_OF_A_KIND = 20  # for one account; the oldest goes


class Account(NamedTuple):
    id: int
    login: str
    author: int | None
    admin: bool
    password: str | None  # its hash
    author_id: str | None = None
    is_dropped: bool = False  # from the roster, which shuts out anyone but an admin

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


class Credential(NamedTuple):
    id: int
    label: str
    expires: float


class Accounts:
    def __init__(self, database: Database) -> None:
        self.database = database

    def all(self) -> list[Account]:
        return self._select("ORDER BY id")

    def find(self, column: Literal["id", "login", "author"], value: int | str) -> Account | None:
        return next(iter(self._select(f"WHERE {column} = ?", value)), None)

    def add(self, login: str, author: int | None) -> Account:
        self.database.insert("accounts", login=login, author=author)
        return self._select("WHERE login = ?", login)[0]

    def make_admin(self, account: Account) -> None:
        self.database.rows("UPDATE accounts SET admin = 1 WHERE id = ?", account.id)

    def set_password(self, account: Account, hashed: str) -> None:
        """Its sessions and invitations end; and its tokens too, if it had a password before."""
        spared = "" if account.has_password else "token"
        with self.database.transaction():
            self.database.rows("UPDATE accounts SET password = ? WHERE id = ?", hashed, account.id)
            ending = "DELETE FROM credentials WHERE account = ? AND kind != ?"
            self.database.rows(ending, account.id, spared)

    def shut_out(self, account: Account) -> None:
        change = "UPDATE accounts SET password = ?, admin = 0 WHERE id = ?"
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
            self.database.rows("DELETE FROM credentials WHERE expires < ?", now)
            for old in self.credentials(account, kind)[_MOST_OF_A_KIND:]:
                self.revoke(account, old.id)
        return secret

    def holder(self, kind: CredentialKind, secret: str) -> Account | None:
        valid = "SELECT account FROM credentials WHERE hash = ? AND kind = ? AND expires > ?"
        found = self._select(f"WHERE id = ({valid})", _hash(secret), kind, self.database.clock())
        return next((account for account in found if not account.is_dropped), None)

    def credentials(self, account: Account, kind: CredentialKind) -> list[Credential]:
        """Newest first."""
        query = (
            "SELECT id, label, expires FROM credentials"
            " WHERE account = ? AND kind = ? AND expires > ? ORDER BY id DESC"
        )
        return [
            Credential(*row)
            for row in self.database.rows(query, account.id, kind, self.database.clock())
        ]

    def revoke(self, account: Account, credential: int) -> None:
        query = "DELETE FROM credentials WHERE account = ? AND id = ?"
        self.database.rows(query, account.id, credential)

    def revoke_secret(self, secret: str) -> None:
        self.database.rows("DELETE FROM credentials WHERE hash = ?", _hash(secret))

    def _select(self, rest: str, *values: object) -> list[Account]:
        theirs = "(SELECT authors.{} FROM authors WHERE number = accounts.author)"
        columns = f"id, login, author, admin, password, {theirs.format('id')}"
        query = f"SELECT {columns}, {theirs.format('dropped')} FROM accounts {rest}"
        rows = self.database.rows(query, *values)
        return [
            Account(id, login, author, bool(admin), password, known_as, bool(dropped and not admin))
            for id, login, author, admin, password, known_as, dropped in rows
        ]


def _hash(secret: str) -> str:
    """A fast hash will do, since these secrets are random and long."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
