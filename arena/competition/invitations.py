"""How the organiser lets people in: one-time links, and API tokens."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from arena.course.members import changing
from arena.errors import NotFound
from arena.naming import first_free_name
from arena.parsing.names import check_name, name_key, person_key
from arena.records import Notice
from arena.results.csv_output import CsvTable
from arena.store.accounts import Account, Accounts
from arena.store.authors import Author, Authors
from arena.store.database import Database
from arena.store.find_author import find_author_or_bot, require_present
from arena.store.server_state import record_action, server_state

DEFAULT_URL = "http://127.0.0.1:8000"
ORGANISER = "admin"  # the login of an admin who has no bot
_BY_COMMAND = "the command line"


class Invitation(NamedTuple):
    id: str
    name: str
    email: str
    link: str


def as_csv(invitations: Sequence[Invitation]) -> CsvTable:
    return CsvTable(Invitation._fields, invitations, [cell for one in invitations for cell in one])


def invite(
    words: Sequence[str], admin: bool, database: Database, notice: Notice
) -> list[Invitation]:
    """With no words, everyone on the roster; or, for `admin`, the organiser."""
    if not server_state(database).url:
        notice(f"No server has run here, so the links start with {DEFAULT_URL}.")
    with database.transaction():
        if admin and list(words) in ([], [ORGANISER]):
            record_action(database, _BY_COMMAND, "invited an admin", ORGANISER)
            return [invite_organiser(database)]
        if not words:
            return invite_people(on_roster(database), database, admin)
        people = _people([_author(word, database, notice) for word in words], database)
        what = "invited an admin" if admin else "invited"
        for person in people:
            record_action(database, _BY_COMMAND, what, person.name)
        return invite_people(people, database, admin)


def on_roster(database: Database) -> list[Author]:
    """Or everyone, if there is no roster. Nobody who was shut out or dropped."""
    people = [one for one in Authors(database).all() if not one.is_team]
    if not people:
        raise NotFound("The arena knows nobody to invite. Load a roster, or name an author.")
    listed = [person for person in people if person.listed]
    shut_out = {account.author for account in Accounts(database).all() if account.is_shut_out}
    return [
        person
        for person in listed or people
        if person.number not in shut_out and not person.dropped
    ]


def invite_people(
    people: Sequence[Author], database: Database, admin: bool = False
) -> list[Invitation]:
    accounts = Accounts(database)
    invitations = []
    with database.transaction():
        for person in people:
            account = account_of(person, accounts)
            if admin:
                accounts.make_admin(account)
            invitations.append(
                Invitation(person.id, person.name, person.email, _link(account, database))
            )
    return invitations


def invite_organiser(database: Database) -> Invitation:
    accounts = Accounts(database)
    with database.transaction():
        account = accounts.find("login", ORGANISER) or accounts.add(ORGANISER, None)
        accounts.make_admin(account)
        return Invitation(ORGANISER, ORGANISER, "", _link(account, database))


def first_link(database: Database) -> str | None:
    """One that makes an admin, until there is an admin who can sign in."""
    if any(one.admin and one.has_password for one in Accounts(database).all()):
        return None
    return invite_organiser(database).link


def issue_token(word: str, database: Database, notice: Notice) -> str:
    accounts = Accounts(database)
    with database.transaction():
        account = accounts.find("login", ORGANISER) if word == ORGANISER else None
        if not account:
            account = account_of(_author(word, database, notice), accounts)
        record_action(database, _BY_COMMAND, "made a token", account.login)
        return accounts.issue(account, "token", "from the organiser")


def account_of(author: Author, accounts: Accounts) -> Account:
    """It is made if need be. Its login is the author's id, unless that is taken."""

    def is_taken(login: str) -> bool:
        return login == ORGANISER or accounts.find("login", login) is not None

    if account := accounts.find("author", author.number):
        return account
    return accounts.add(first_free_name(person_key(author.id), is_taken), author.number)


def _link(account: Account, database: Database) -> str:
    secret = Accounts(database).issue(account, "invitation")
    return f"{server_state(database).url or DEFAULT_URL}/invite/{secret}"


def _author(word: str, database: Database, notice: Notice) -> Author:
    """A submitted bot of that name which has no owner becomes a new author's."""
    try:
        found: Author | None = find_author_or_bot(word, database)
    except NotFound:
        found = None
    if found and found.number:
        require_present(found)
        return found
    name = name_key(check_name(word))
    with changing(database) as members:
        roster = {key: one for one in members if one.listed for key in (one.id, one.name)}
        author = members.add(name, name)
        notice(f"{name} is a new author.")
        for key in get_close_matches(name, roster, n=1, cutoff=0):
            notice(
                f"Warning: they are not on the roster. The nearest there is {roster[key].name} "
                f"(id {roster[key].id}). If that was meant, erase the new one."
            )
        return members.change(author.number, bot=found.bot) if found else author


def _people(authors: Sequence[Author], database: Database) -> list[Author]:
    """A team stands for its members."""
    numbers = {number for one in authors for number in one.members or [one.number]}
    return [one for one in Authors(database).all() if one.number in numbers]
