"""What an admin can do for one person. Each is recorded with its effect."""

import re
from datetime import datetime
from typing import BinaryIO, cast, get_args

from arena.competition import invitations, uploads
from arena.competition.access import Access
from arena.competition.invitations import Invitation, account_of
from arena.competition.people import find_person
from arena.course import roster
from arena.errors import Conflict, Invalid
from arena.parsing.moments import read_moment, write_moment
from arena.parsing.names import check_name, name_key
from arena.store.accounts import Account, AccountRole, Accounts
from arena.store.authors import Author, Authors
from arena.store.extensions import Extensions
from arena.store.find_author import require_present
from arena.wording import moment

# Their account


def invite(access: Access, number: int, why: str) -> Invitation:
    person = find_person(access, number)
    require_present(person)
    return invitations.invite_people([person], access.database, access.actor(why))[0]


def invite_newcomers(access: Access) -> list[Invitation]:
    """Everyone on the roster who cannot sign in yet."""
    joined = {one.author for one in Accounts(access.database).all() if one.can_sign_in}
    waiting = [one for one in invitations.on_roster(access.database) if one.number not in joined]
    return invitations.invite_people(waiting, access.database, access.actor())


def add_helper(access: Access, word: str, role: str) -> Invitation:
    """Staff or an admin, who need not be on the roster."""
    if role not in ("staff", "admin"):
        raise Invalid("Choose their role.")
    with access.database.transaction():
        found = invitations.invite(
            [check_name(word.strip())], _role(role), access.database, access.actor(), lambda _: None
        )
        if len(found) > 1:
            raise Invalid("That is a team. Name one person.")
        _require_an_admin(access)
        return found[0]


def shut_out(access: Access, number: int, why: str) -> None:
    """Their password, sessions, tokens, links and any role end. Their bot plays on."""
    with access.database.transaction():
        person, account = _with_account(access, number)
        Accounts(access.database).shut_out(account)
        _require_an_admin(access)
        access.log("shut out {}", person, why=why)


def set_role(access: Access, number: int, role: str, why: str) -> None:
    with access.database.transaction():
        person, account = _with_account(access, number)
        if account.role == _role(role):
            raise Conflict(f"That is the role of {person.name} already.")
        Accounts(access.database).set_role(account, _role(role))
        _require_an_admin(access)
        access.log(f"changed the role of {{}} to {role}", person, why=why)


def _role(word: str) -> AccountRole:
    if word not in get_args(AccountRole):
        raise Invalid("Choose their role.")
    return cast(AccountRole, word)


def _with_account(access: Access, number: int) -> tuple[Author, Account]:
    person = find_person(access, number)
    return person, account_of(person, Accounts(access.database))


def _require_an_admin(access: Access) -> None:
    """After a change, which this then undoes."""
    if not any(one.admin and one.can_sign_in for one in Accounts(access.database).all()):
        raise Conflict("That would leave no admin who can sign in. Make another one first.")


# Their place in the class


def set_dropped(access: Access, number: int, is_dropped: bool, why: str) -> None:
    with access.database.transaction():
        person = find_person(access, number)
        if bool(person.dropped) == is_dropped:
            raise Conflict(f"{person.name} is {'dropped' if is_dropped else 'back'} already.")
        roster.set_dropped(person, is_dropped, access.database, access.actor(why))
        access.log("dropped {}" if is_dropped else "brought back {}", person, why=why)


def set_team(access: Access, number: int, team: str, why: str) -> None:
    team = name_key(check_name(team.strip())) if team.strip() else ""
    with access.database.transaction():
        person = find_person(access, number)
        require_present(person)
        roster.set_team(person, team, access.database, access.actor(why))
        access.log("set the team of {}", person, team or "They are in none.", why)


def rename_bot(access: Access, number: int, name: str, why: str) -> None:
    name = name_key(check_name(name.strip()))
    with access.database.transaction():
        author = _author_for(access, number)
        if name == author.bot:
            raise Conflict("That is its name already.")
        roster.rename_bot(author, name, access.database)
        access.log("renamed the bot of {}", author, f"{author.bot} is now {name}.", why)


def _author_for(access: Access, number: int) -> Author:
    require_present(find_person(access, number))
    return Authors(access.database).standing_for(number)[0]


# Their hand-ins


def extend(access: Access, number: int, milestone_name: str, until: str, why: str) -> None:
    person = find_person(access, number)
    milestone = access.deadlines.named(milestone_name)
    deadline = _moment(access, until, "Their deadline")
    if not milestone.deadline:
        raise Conflict("There is no deadline, so nobody needs an extension.")
    if deadline <= milestone.deadline:
        raise Invalid(f"An extension must end after the deadline, {moment(milestone.deadline)}.")
    with access.database.transaction():
        Extensions(access.database).give(milestone.name, number, deadline)
        what = f"gave {{}} an extension for {milestone.title}"
        access.log(what, person, f"It ends at {moment(deadline)}.", why)


def end_extension(access: Access, number: int, milestone_name: str, why: str) -> None:
    person = find_person(access, number)
    milestone = access.deadlines.named(milestone_name)
    if number not in access.deadlines.extensions(milestone):
        raise Conflict(f"{person.name} has no extension for {milestone.title}.")
    with access.database.transaction():
        Extensions(access.database).take_back(milestone.name, number)
        access.log(f"took back the extension of {{}} for {milestone.title}", person, why=why)


def hand_in_for(
    access: Access, number: int, file: tuple[str, BinaryIO], milestone_name: str, at: str, why: str
) -> None:
    """`at` is when they sent it; by default, now."""
    milestone = access.deadlines.named(milestone_name)
    now = datetime.fromtimestamp(access.now, access.spec.server.zone)
    sent = _moment(access, at, "The time") if at else now
    if sent > now:
        raise Invalid(f"{moment(sent)} is still to come. Give the time at which it was sent.")
    with access.database.transaction():
        author = _author_for(access, number)
        upload = uploads.store_for(access, author, *file, milestone.name, sent)
        details = f"Upload {upload.id}, for {milestone.title}, sent at {moment(sent)}."
        access.log("handed in for {}", author, details, why)


def _moment(access: Access, text: str, what: str) -> datetime:
    """A browser's field for a date and a time gives no zone, and the page names the server's."""
    if re.fullmatch(r"[\d-]+[T ][\d:]+", text.strip()):
        zone = write_moment(datetime.now(access.spec.server.zone)).split()[-1]
        text = f"{text.strip()} {zone}"
    return read_moment(text, what)
