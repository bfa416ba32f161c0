"""How the organiser lets people in: one-time links, and API tokens."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from msgspec.structs import replace

from arena.counting.facts import HandIn
from arena.course.members import changing
from arena.errors import NotFound
from arena.naming import first_free_name
from arena.parsing.names import check_name, name_key, person_key
from arena.records import Notice
from arena.results.csv_output import CsvTable
from arena.store.accounts import ORGANISER, Account, AccountRole, Accounts
from arena.store.actions import Actions, Actor
from arena.store.authors import Author, Authors
from arena.store.database import Database
from arena.store.find_author import find_author_or_bot, require_present
from arena.store.hand_ins import HandIns
from arena.store.registry import Registry
from arena.store.server import server_state

DEFAULT_URL = "http://127.0.0.1:8000"


class Invitation(NamedTuple):
    id: str
    name: str
    email: str
    link: str


def as_csv(invitations: Sequence[Invitation]) -> CsvTable:
    return CsvTable(Invitation._fields, invitations, [cell for one in invitations for cell in one])


def invite(
    words: Sequence[str], role: AccountRole | None, database: Database, actor: Actor, notice: Notice
) -> list[Invitation]:
    """With no words, everyone on the roster; or, for an admin's role, the organiser."""
    if not server_state(database).url:
        notice(f"No server has run here, so the links start with {DEFAULT_URL}.")
    with database.transaction():
        if role == "admin" and list(words) in ([], [ORGANISER]):
            Actions(database).add(actor, "invited an admin", ORGANISER)
            return [invite_organiser(database)]
        if not words:
            return invite_people(on_roster(database), database, actor, role)
        authors = [_author(word, database, notice, is_student=not role) for word in words]
        return invite_people(_people(authors, database), database, actor, role)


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
    people: Sequence[Author], database: Database, actor: Actor, role: AccountRole | None = None
) -> list[Invitation]:
    accounts = Accounts(database)
    invitations = []
    with database.transaction():
        for person in people:
            account = account_of(person, accounts)
            if role:
                accounts.set_role(account, role)
            what = f"invited {{}} as {role}" if role else "made a link for {}"
            Actions(database).add(actor, what, person.name, person.number)
            invitations.append(
                Invitation(person.id, person.name, person.email, _link(account, database))
            )
    return invitations


def invite_organiser(database: Database) -> Invitation:
    accounts = Accounts(database)
    with database.transaction():
        account = accounts.find("login", ORGANISER) or accounts.add(ORGANISER, None)
        accounts.set_role(account, "admin")
        return Invitation(ORGANISER, ORGANISER, "", _link(account, database))


def first_link(database: Database) -> str | None:
    """One that makes an admin, until there is an admin who can sign in."""
    if Accounts(database).admins():
        return None
    return invite_organiser(database).link


def issue_token(word: str, database: Database, actor: Actor, notice: Notice) -> str:
    accounts = Accounts(database)
    with database.transaction():
        account = accounts.find("login", ORGANISER) if word == ORGANISER else None
        if not account:
            account = account_of(_author(word, database, notice), accounts)
        Actions(database).add(actor, "made a token for {}", account.shown_login, account.author)
        return accounts.issue(account, "token", "from the organiser")


def account_of(author: Author, accounts: Accounts) -> Account:
    """It is made if need be. Its login is the author's id, unless that is taken."""
    if account := accounts.find("author", author.number):
        return account
    return accounts.add(first_free_name(person_key(author.id), accounts.is_taken), author.number)


def _link(account: Account, database: Database) -> str:
    secret = Accounts(database).issue(account, "invitation")
    return f"{server_state(database).url or DEFAULT_URL}/invite/{secret}"


def _author(word: str, database: Database, notice: Notice, is_student: bool = True) -> Author:
    """A submitted bot of that name which has no owner becomes a new author's."""
    try:
        found: Author | None = find_author_or_bot(word, database)
    except NotFound:
        found = None
    if found and found.number:
        require_present(found)
        return found
    name = name_key(check_name(word))
    with database.transaction():
        author = _new_author(name, database, notice, is_student)
        return _adopt(author, found.bot, database) if found else author


def _new_author(name: str, database: Database, notice: Notice, is_student: bool) -> Author:
    with changing(database) as members:
        roster = {key: one for one in members if one.listed for key in (one.id, one.name)}
        author = members.add(name, name, is_personal=False)
        notice(f"{name} is a new author.")
        for key in get_close_matches(name, roster, n=1, cutoff=0 if is_student else 0.8):
            notice(
                f"Warning: they are not on the roster. The nearest there is {roster[key].name} "
                f"(id {roster[key].id}). If that was meant, erase the new one."
            )
    return Authors(database).find(author.number) or author


def _adopt(author: Author, bot: str, database: Database) -> Author:
    """Each of its versions becomes a hand-in of theirs."""
    registry = Registry(database)
    versions = registry.versions_of(bot)
    registry.remove(author.bot_id)
    registry.give(versions[0].bot, author.number)
    for version in versions:
        when = version.submitted
        hand_in = HandIn(author=author.number, sender=author.number, sent=when, received=when)
        HandIns(database).add(hand_in, version.id)
    adopted = replace(author, bot=bot, bot_id=versions[0].bot)
    Authors(database).save(adopted)
    return adopted


def _people(authors: Sequence[Author], database: Database) -> list[Author]:
    """A team stands for its members."""
    numbers = {number for one in authors for number in one.members or [one.number]}
    return [one for one in Authors(database).all() if one.number in numbers]
