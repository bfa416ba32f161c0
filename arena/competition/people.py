"""How each person is getting on, for admins and staff."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arena.competition.access import Access
from arena.competition.admin import BotControls, bot_controls, troubles
from arena.competition.own_bot import OwnMilestone, own_milestones
from arena.competition.uploads import Upload, as_uploads
from arena.counting.classes import Selection, split_sections
from arena.counting.facts import Extension, HandIn
from arena.errors import NotFound
from arena.results.csv_output import CsvTable
from arena.results.standings.rows import Row
from arena.store.accounts import Account, Accounts
from arena.store.actions import Action, Actions
from arena.store.authors import Author, Authors
from arena.store.drafts import Drafts
from arena.store.facts import read_facts_of
from arena.store.hand_ins import HandIns
from arena.store.jobs import Jobs, UploadRequest
from arena.store.registry import BotVersion, Registry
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
    has_draft: bool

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
        if self.has_draft and not self.version:
            return "draft not entered"
        if not self.version:
            return "no entry" if self.access == "joined" else self.access
        if self.version.withdrawn:
            return "withdrawn"
        return self.trouble or ("faults" if self.row and self.row.faults else None)


class PersonPage(NamedTuple):
    progress: Progress
    team_mates: list[Author]
    milestones: list[OwnMilestone]
    extensions: list[Extension]  # those that were given to this person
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
    people = {one.number for one in everyone if selection.takes(one.section) and not one.is_team}
    return {one.bot for one in everyone if not people.isdisjoint([one.number, *one.members])}


def progress(access: Access, section: str = "") -> list[Progress]:
    everyone = Authors(access.database).all()
    selection = Selection(section=section or None)
    people = [one for one in everyone if not one.is_team and selection.takes(one.section)]
    return _progress_of(access, people, everyone, HandIns(access.database).last_of_each())


def _progress_of(
    access: Access,
    people: Sequence[Author],
    teams: Sequence[Author],
    last_hand_ins: Mapping[int | None, tuple[HandIn, int]],
) -> list[Progress]:
    accounts = {account.author: account for account in Accounts(access.database).all()}
    least_first = sorted(teams, key=lambda team: (team.listed, team.number))
    team_of = {person: team for team in least_first for person in team.members}
    latest = Registry(access.database).latest()
    rows = {row.bot: row for row in access.board.standings.rows}
    trouble = troubles(access)
    drafting = Drafts(access.database).with_a_draft()
    found = []
    for person in people:
        author = team_of.get(person.number, person)
        last, attempts = last_hand_ins.get(author.number, (None, 0))
        found.append(
            Progress(
                person=person,
                account=accounts.get(person.number),
                author=author,
                version=latest.get(author.bot),
                attempts=attempts,
                last=last,
                row=rows.get(author.bot),
                trouble=trouble.get(author.bot),
                has_draft=author.number in drafting,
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
    facts = read_facts_of(database, number)
    theirs = {
        *(one.number for one in authors),
        *(teams.get(number) for teams in facts.teams.values()),
    }
    hand_ins = [one for one in HandIns(database).of(filter(None, theirs)) if not one.is_waiting]
    counts = Counter(one.author for one in hand_ins)
    lasts = {one.author: (one, counts[one.author]) for one in hand_ins}
    [found] = _progress_of(access, [person], authors, lasts)
    author = found.author
    mates = (Authors(database).find(member) for member in author.members if member != number)
    is_on_ladder = author.bot in access.ladder.bots()
    numbers = [one.number for one in authors]
    return PersonPage(
        progress=found,
        team_mates=list(filter(None, mates)),
        milestones=own_milestones(access, number),
        extensions=[one for one in facts.extensions if one.author == number],
        hand_ins=hand_ins[::-1][:_SHOWN],
        waiting=as_uploads(database, Jobs(database, UploadRequest).pending_of(author.number)),
        controls=bot_controls(access, author.bot) if is_on_ladder else None,
        actions=Actions(database).about(numbers, _SHOWN) if access.is_admin else [],
    )
