"""What an organiser sees and does in the browser. Every action is recorded with its effect."""

import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from arena.competition.access import Access
from arena.competition.invitations import Invitation, invite_people, on_roster
from arena.competition.worker.report import Report
from arena.course.roster import load_roster
from arena.errors import (
    ArenaError,
    BadInput,
    Conflict,
    Invalid,
    MachineTrouble,
    NotFound,
    printable,
)
from arena.events.disqualifying import disqualify, reinstate
from arena.parsing.roster_csv import read_roster
from arena.results.csv_output import CsvTable
from arena.results.event_list import EventLine, event_line
from arena.store.accounts import Account, Accounts
from arena.store.authors import Author, Authors
from arena.store.challenges import Challenges
from arena.store.disk import DiskSpace, disk_space
from arena.store.events import find_event
from arena.store.removal import remove_final_site
from arena.store.server_state import Action, actions, change_state, record_action, server_state
from arena.store.uploads import Upload, Uploads
from arena.wording import moment, plural, some

BOT_ACTIONS = {
    "bench": "benched",
    "unbench": "took off the bench",
    "disqualify": "disqualified",
    "reinstate": "reinstated",
}

_GRADEBOOK_SECONDS = 600
_GIVEN_UP = (
    "The server could not check it, and the organiser has given up. That is not your bot's fault, "
    "and does not count towards your uploads."
)


class Dashboard(NamedTuple):
    queue: list[tuple[Upload, str]]  # each with its bot
    challenges: int  # that are waiting
    disk: DiskSpace
    refused: list[tuple[Upload, str]]  # where that is an author's last upload
    benched: set[str]
    disqualified: dict[str, str]
    final: EventLine | None
    ladder_matches: int
    ladder_name: str


def dashboard(access: Access) -> Dashboard:
    database = access.database
    uploads = Uploads(database)
    bots = {author.number: author.bot for author in Authors(database).all()}
    refused = [upload for upload in uploads.last_of_each() if upload.status == "refused"]
    return Dashboard(
        queue=[(upload, bots.get(upload.author, "")) for upload in uploads.pending()],
        challenges=len(Challenges(database).queued()),
        disk=disk_space(database.home),
        refused=[(upload, bots.get(upload.author, "")) for upload in refused],
        benched=access.ladder.benched(),
        disqualified=access.ladder.disqualified(),
        final=_final(access),
        ladder_name=access.ladder.name,
        ladder_matches=access.ladder.last_match(),
    )


def people(access: Access) -> list[tuple[Author, Account | None, str]]:
    """Each with their account, and their team on the roster."""
    accounts = {account.author: account for account in Accounts(access.database).all()}
    everyone = Authors(access.database).all()
    teams = {person: team.name for team in everyone if team.listed for person in team.members}
    return [
        (one, accounts.get(one.number), teams.get(one.number, ""))
        for one in everyone
        if not one.is_team
    ]


def recorded_actions(access: Access, skip: int, most: int) -> list[Action]:
    return actions(access.database, skip, most)


def take_roster(access: Access, file: BinaryIO, encoding: str | None) -> list[str]:
    """Gives what there is to tell."""
    notes = list[str]()
    with tempfile.NamedTemporaryFile(prefix="arena-") as copy:
        shutil.copyfileobj(file, copy)
        copy.flush()
        try:
            students = read_roster(Path(copy.name), encoding, notes.append)
        except BadInput as error:
            raise Invalid(str(error).replace(copy.name, "The file")) from None
    with _acting(access, f"loaded a roster of {len(students)}"):
        loaded = load_roster(students, access.database)
    notes = [note.replace(copy.name, "The file") for note in notes]
    return [
        f"{plural(loaded.students, 'student')}, {loaded.new} of them new.",
        *notes,
        *loaded.changes,
        *loaded.warnings,
    ]


def invite_newcomers(access: Access) -> list[Invitation]:
    """Everyone on the roster who has no password yet."""
    joined = {one.author for one in Accounts(access.database).all() if one.password}
    waiting = [one for one in on_roster(access.database) if one.number not in joined]
    with _acting(access, f"made {plural(len(waiting), 'invitation')}"):
        return invite_people(waiting, access.database)


def invite_one(access: Access, number: int) -> Invitation:
    person, _ = _person(access, number)
    with _acting(access, "invited", person.name):
        return invite_people([person], access.database)[0]


def shut_out(access: Access, number: int) -> None:
    """Their password, sessions, tokens, links and any admin's rights end. Their bot plays on."""
    person, account = _person(access, number)
    with _acting(access, "shut out", person.name):
        if account:
            Accounts(access.database).shut_out(account)


def act_on_bot(access: Access, name: str, action: str, why: str) -> None:
    """A disqualification also holds in the final, whose site must not give its reason."""
    ladder = access.ladder
    if action not in BOT_ACTIONS or name not in ladder.positions():
        raise NotFound(f"Name a bot of the ladder, and one of: {some(list(BOT_ACTIONS))}.")
    with _acting(access, BOT_ACTIONS[action], name):
        if action == "disqualify":
            disqualify(ladder, name, stop=False, why=printable(" ".join(why.split()))[:300] or None)
        elif action == "reinstate":
            reinstate(ladder, name)
        else:
            ladder.set_benched(name, action == "bench")


def lift_freeze(access: Access) -> None:
    if not (access.is_frozen and access.spec.server.freeze):
        raise Conflict("The ladder is not frozen.")
    with _acting(access, "lifted the freeze"):
        change_state(access.database, lifted=access.spec.server.freeze.timestamp())


def start_final(access: Access) -> None:
    deadline = access.spec.server.deadline
    if deadline and not access.is_closed:
        raise Conflict(f"The final can start after the deadline, {moment(deadline)}.")
    with _acting(access, "started the final"):
        state = server_state(access.database)
        if state.final or state.final_wanted:
            raise Conflict("There is a final already. To play another, delete that event first.")
        remove_final_site(access.database)
        change_state(access.database, final_wanted=True, final_problem=None)


def publish_final(access: Access, published: bool) -> None:
    final = _final(access)
    if not final or (published and not final.finished):
        raise Conflict("The final is not finished yet.")
    with _acting(access, "published the final" if published else "hid the final"):
        change_state(access.database, published=published)


def refuse_waiting_upload(access: Access, id: int) -> None:
    """One that the server cannot check, and that the final would wait for."""
    uploads = Uploads(access.database)
    with _acting(access, f"refused upload {id}, which could not be checked"):
        upload = uploads.find(id)
        if not upload or not upload.is_set_aside:
            raise Conflict("That upload is no longer waiting. Load the page again.")
        uploads.refuse(upload, _GIVEN_UP, counts=False)


def grades(access: Access, latest_report: Callable[[], Report]) -> tuple[str, CsvTable]:
    """Ask the worker for the gradebook, and wait for it. Gives its event too."""
    final = _final(access)
    if access.state.final_wanted or (final and not final.finished):
        raise Conflict("The final is being played, so there are no grades yet. Wait for it to end.")
    with _acting(access, "downloaded the gradebook"):
        asked = server_state(access.database).gradebooks_asked + 1
        change_state(access.database, gradebooks_asked=asked)
    give_up = time.monotonic() + _GRADEBOOK_SECONDS
    while time.monotonic() < give_up:
        made = latest_report().gradebook
        if made and made.asked >= asked:
            if isinstance(made.table, ArenaError):
                raise made.table
            return made.event, made.table
        time.sleep(0.05)
    raise MachineTrouble("The worker did not make the gradebook in time. Try `arena gradebook`.")


def _final(access: Access) -> EventLine | None:
    name = access.state.final
    return event_line(find_event(access.database, name)) if name else None


def _person(access: Access, number: int) -> tuple[Author, Account | None]:
    for person, account, _ in people(access):
        if person.number == number:
            return person, account
    raise NotFound("There is no such person. Load the page again.")


@contextmanager
def _acting(access: Access, what: str, whom: str | None = None) -> Iterator[None]:
    admin = access.require_admin()
    with access.database.transaction():
        yield
        record_action(access.database, admin.login, what, whom)
