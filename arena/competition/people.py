"""How each person is getting on, for admins and staff."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from arena.competition.access import Access
from arena.competition.admin import BotControls, bot_controls, troubles
from arena.competition.own_bot import OwnMilestone, own_milestones
from arena.errors import NotFound
from arena.events.selection import is_in_section, split_sections
from arena.results.csv_output import CsvTable
from arena.results.standings.rows import Row
from arena.store.accounts import Account, Accounts
from arena.store.actions import Action, Actions
from arena.store.authors import Author, Authors
from arena.store.event_class import Selection
from arena.store.hand_ins import HandIn, HandIns
from arena.store.registry import BotVersion, Registry
from arena.store.uploads import Upload, Uploads
from arena.wording import last_line

_SHOWN = 100  # of one person's hand-ins, and of the actions that concern them


class Progress(NamedTuple):
    person: Author
    account: Account | None
    author: Author  # their team, or else they
    version: BotVersion | None
    attempts: int
    last: HandIn | None
    row: Row | None
    trouble: str | None  # why their bot is not playing

    @property
    def access(self) -> str:
        account = self.account
        if self.person.dropped:
            return "dropped"
        if account and account.is_shut_out:
            return "shut out"
        if account and (account.signed_in or account.has_password):
            return "joined"
        return "never signed in"

    @property
    def last_error(self) -> str | None:
        return last_line(self.last.reason) if self.last and self.last.reason else None

    @property
    def stuck(self) -> str | None:
        """What a student needs help with first."""
        if self.person.dropped or (self.account and self.account.role != "student"):
            return None
        if self.last_error:
            return "refused"
        if not self.version:
            return "no entry" if self.access == "joined" else self.access
        if self.version.withdrawn:
            return "withdrawn"
        return self.trouble or ("faults" if self.row and self.row.faults else None)


class PersonPage(NamedTuple):
    progress: Progress
    team_mates: list[Author]
    milestones: list[OwnMilestone]
    extended: set[str]  # the milestones for which this person has an extension
    hand_ins: list[HandIn]  # newest first
    waiting: list[Upload]
    controls: BotControls | None
    actions: list[Action]  # none for staff


def sections(access: Access) -> list[str]:
    listed = Authors(access.database).sections()
    return sorted({section for text in listed for section in split_sections(text)})


def bots_of_section(access: Access, section: str) -> set[str]:
    everyone = Authors(access.database).all()
    selection = Selection(section=section)
    people = {one.number for one in everyone if is_in_section(one, selection) and not one.is_team}
    return {one.bot for one in everyone if not people.isdisjoint([one.number, *one.members])}


def progress(access: Access, section: str = "") -> list[Progress]:
    everyone = Authors(access.database).all()
    selection = Selection(section=section or None)
    people = [one for one in everyone if not one.is_team and is_in_section(one, selection)]
    return _progress_of(access, people, everyone, HandIns(access.database).by_author())


def _progress_of(
    access: Access,
    people: Sequence[Author],
    teams: Sequence[Author],
    hand_ins: defaultdict[int | None, list[HandIn]],
) -> list[Progress]:
    accounts = {account.author: account for account in Accounts(access.database).all()}
    least_first = sorted(teams, key=lambda team: (team.listed, team.number))
    team_of = {person: team for team in least_first for person in team.members}
    latest = Registry(access.database).latest()
    rows = {row.bot: row for row in access.board.standings.rows}
    trouble = troubles(access)
    found = []
    for person in people:
        author = team_of.get(person.number, person)
        sent = [one for one in hand_ins[author.number] if one.route != "deadline"]
        found.append(
            Progress(
                person=person,
                account=accounts.get(person.number),
                author=author,
                version=latest.get(author.bot),
                attempts=len(sent),
                last=sent[-1] if sent else None,
                row=rows.get(author.bot),
                trouble=trouble.get(author.bot),
            )
        )
    return found


def as_csv(people: Sequence[Progress]) -> CsvTable:
    headings = (
        *("id", "name", "email", "section", "team", "role", "account", "stuck", "bot", "version"),
        *("last_upload", "attempts", "last_error", "faults", "elo"),
    )
    rows = [
        (
            *(one.person.id, one.person.name, one.person.email, one.person.section),
            one.author.name if one.author.is_team else None,
            one.account.role if one.account else "student",
            *(one.access, one.stuck, one.author.bot),
            one.version.version if one.version else None,
            (one.last.sent or one.last.received) if one.last else None,
            *(one.attempts, one.last_error),
            one.row.faults if one.row else None,
            round(one.row.elo) if one.row else None,
        )
        for one in people
    ]
    return CsvTable(headings, rows, [cell for row in rows for cell in row if isinstance(cell, str)])


def find_person(access: Access, number: int) -> Author:
    person = Authors(access.database).find(number)
    if not person or person.is_team:
        raise NotFound("There is no such person. Load the page again.")
    return person


def person_page(access: Access, number: int) -> PersonPage:
    database = access.database
    person = find_person(access, number)
    authors = Authors(database).standing_for(number)
    hand_ins = defaultdict[int | None, list[HandIn]](list)
    hand_ins.update({one.number: HandIns(database).of(one.number) for one in authors})
    [found] = _progress_of(access, [person], authors, hand_ins)
    author = found.author
    mates = (Authors(database).find(member) for member in author.members if member != number)
    every_hand_in = (hand_in for own in hand_ins.values() for hand_in in own)
    is_on_ladder = author.bot in access.ladder.positions()
    numbers = [one.number for one in authors]
    return PersonPage(
        progress=found,
        team_mates=list(filter(None, mates)),
        milestones=own_milestones(access, author),
        extended={
            one.name
            for one in access.deadlines.milestones
            if number in access.deadlines.extensions(one)
        },
        hand_ins=sorted(every_hand_in, key=lambda hand_in: -hand_in.number)[:_SHOWN],
        waiting=Uploads(database).pending_of(author.number),
        controls=bot_controls(access, author.bot) if is_on_ladder else None,
        actions=Actions(database).about(numbers, _SHOWN) if access.is_admin else [],
    )
