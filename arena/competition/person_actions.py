"""What an admin can do for one person. Each is recorded with its effect."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import BinaryIO, cast, get_args

from arena.competition import invitations, uploads
from arena.competition.access import Access
from arena.competition.invitations import Invitation, account_of
from arena.competition.people import find_person
from arena.counting.rule import what_counts
from arena.course import renaming, roster
from arena.errors import Conflict, Invalid
from arena.parsing.moments import read_deadline, read_moment, write_moment
from arena.parsing.names import check_name, name_key
from arena.store.accounts import Account, AccountRole, Accounts
from arena.store.authors import Author, Authors
from arena.store.facts import read_facts_of
from arena.store.find_author import Directory, require_present
from arena.store.milestones import Milestones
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


def who_has_name(access: Access, word: str, role: str) -> list[str]:
    """What an admin must know before `add_helper` gives a role to someone who is here already."""
    person = Directory(access.database).look_up(word.strip())
    if not person or person.is_team:
        return []
    account = Accounts(access.database).find("author", person.number)
    roles = {"student": "a student", "staff": "staff", "admin": "an admin"}
    return [
        f"{person.name} (id {person.id}) is here already, as "
        f"{roles[account.role if account else 'student']}. They will be {roles[_role(role)]} at "
        "once, and the link will open their account.",
        "If you mean someone else, leave it, and give a name that nobody here has.",
    ]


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
    if not Accounts(access.database).admins():
        raise Conflict("That would leave no admin who can sign in. Make another one first.")


# Their place in the class


def set_dropped(access: Access, number: int, is_dropped: bool, why: str) -> None:
    with access.database.transaction():
        person = find_person(access, number)
        if bool(person.dropped) == is_dropped:
            raise Conflict(f"{person.name} is {'dropped' if is_dropped else 'back'} already.")
        roster.set_dropped(person, is_dropped, access.database, access.actor(why))
        access.log("dropped {}" if is_dropped else "brought back {}", person, why=why)


def set_team(access: Access, number: int, team: str, why: str, since: str = "") -> list[str]:
    """Gives what there is to tell."""
    team = name_key(check_name(team.strip())) if team.strip() else ""
    with access.database.transaction():
        person = find_person(access, number)
        require_present(person)
        notes = roster.set_team(person, team, access.database, access.actor(why), since or None)
        said = [f"Their team is {team}." if team else "They are in no team.", *notes]
        if since:
            said.append(f"That holds since {since}.")
        access.log("set the team of {}", person, " ".join(said), why)
    return said


def rename_bot(access: Access, number: int, name: str, why: str) -> None:
    with access.database.transaction():
        author = _author_for(access, number)
        name = renaming.rename_bot(author.bot, name, access.database)
        access.log("renamed the bot of {}", author, f"{author.bot} is now {name}.", why)


def _author_for(access: Access, number: int) -> Author:
    require_present(find_person(access, number))
    return Authors(access.database).standing_for(number)[0]


# Their hand-ins


def extend(access: Access, number: int, milestone_name: str, until: str, why: str) -> None:
    person = find_person(access, number)
    milestone = access.milestone(milestone_name)
    deadline = _moment(access, until, "Their deadline", read_deadline)
    if not milestone.deadline:
        raise Conflict("There is no deadline, so nobody needs an extension.")
    if deadline <= milestone.deadline:
        raise Invalid(f"An extension must end after the deadline, {moment(milestone.deadline)}.")
    with access.database.transaction():
        Milestones(access.database).extend(milestone, number, deadline, from_file=False)
        what = f"gave {{}} an extension for {milestone.title}"
        access.log(what, person, f"It ends at {moment(deadline)}.", why)


def end_extension(access: Access, number: int, milestone_name: str, why: str) -> None:
    person = find_person(access, number)
    milestone = access.milestone(milestone_name)
    theirs = [one for one in access.facts.extensions_for(milestone) if one.author == number]
    if not theirs:
        raise Conflict(f"{person.name} has no extension for {milestone.title}.")
    if all(extension.from_file for extension in theirs):
        raise Conflict(
            f"The server's file gives {person.name} that extension, so it cannot be taken back "
            "here. Delete it there, and start the server again."
        )
    with access.database.transaction():
        Milestones(access.database).take_back_extension(milestone, number)
        access.log(f"took back the extension of {{}} for {milestone.title}", person, why=why)


def hand_in_for(
    access: Access, number: int, file: tuple[str, BinaryIO], milestone_name: str, at: str, why: str
) -> None:
    """`at` is when they sent it; by default, now."""
    milestone = access.milestone(milestone_name)
    now = datetime.fromtimestamp(access.now, access.spec.server.zone)
    sent = _moment(access, at, "The time", read_moment) if at else now
    if sent > now:
        raise Invalid(f"{moment(sent)} is still to come. Give the time at which it was sent.")
    with access.database.transaction():
        require_present(find_person(access, number))
        upload, author = uploads.store_for(access, number, file, milestone.name, sent)
        details = f"Upload {upload.id}, for {milestone.title}, sent at {moment(sent)}."
        facts = read_facts_of(access.database, number)
        row = what_counts(facts, milestone, access.now)[number]
        if row.hand_in and not row.is_awaiting_a_check:
            details += f" It will not count, as version {row.hand_in.version} was sent later."
        access.log("handed in for {}", author, details, why)


def _moment(access: Access, text: str, what: str, read: Callable[[str, str], datetime]) -> datetime:
    """A browser's field for a date and a time gives no zone, and the page names the server's."""
    if re.fullmatch(r"[\d-]+[T ][\d:]+", text.strip()):
        zone = write_moment(datetime.now(access.spec.server.zone)).split()[-1]
        text = f"{text.strip()} {zone}"
    return read(text, what)
