"""Who may sign in to the server, and with what. Of a secret, only its hash is kept."""

import hashlib
import secrets
from typing import Literal, NamedTuple

from arena.parsing.names import person_key
from arena.store.database import Database

CredentialKind = Literal["invitation", "session", "token"]
AccountRole = Literal["student", "staff", "admin"]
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
        return self.has_password or self.is_linked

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

    def find(
        self, column: Literal["id", "login", "author", "subject"], value: int | str
    ) -> Account | None:
        return next(iter(self._select(f"WHERE {column} = ?", value)), None)

    def add(self, login: str, author: int | None) -> Account:
        self.database.insert("accounts", login=login, author=author)
        return self._select("WHERE login = ?", login)[0]

    def set_role(self, account: Account, role: AccountRole) -> None:
        change = "UPDATE accounts SET admin = ?, staff = ? WHERE id = ?"
        self.database.rows(change, role == "admin", role == "staff", account.id)

    def link(self, account: Account, subject: str) -> None:
        self.database.rows("UPDATE accounts SET subject = ? WHERE id = ?", subject, account.id)

    def set_password(self, account: Account, hashed: str) -> None:
        """Its sessions and invitations end; and its tokens too, if it had a password before."""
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
        columns = {
            **{column: column for column in ("id", "login", "author", "password", "signed_in")},
            "author_id": theirs.format("id"),
        }
        flags = {
            "admin": "admin",
            "staff": "staff",
            "is_linked": "subject NOT NULL",
            "is_dropped": f"{theirs.format('dropped')} NOT NULL AND NOT admin",
        }
        query = f"SELECT {', '.join((columns | flags).values())} FROM accounts {rest}"
        accounts = []
        for row in self.database.rows(query, *values):
            fields = dict(zip(columns | flags, row, strict=True))
            fields |= {flag: bool(fields[flag]) for flag in flags}
            accounts.append(Account(**fields))
        return accounts


def _hash(secret: str) -> str:
    """A fast hash will do, since these secrets are random and long."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
