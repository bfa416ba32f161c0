"""What an organiser sees and does in the browser. Every action is recorded with its effect."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from arena.competition.invitations import Invitation, invite_people, on_roster
from arena.competition.storage import Disk, disk
from arena.competition.visit import Visit
from arena.course.gradebook import gradebook
from arena.course.roster import load_roster
from arena.errors import BadInput, Conflict, Invalid, NotFound, printable
from arena.parsing.roster_csv import read_roster
from arena.results.csv_output import CsvTable
from arena.results.event_list import EventLine, event_line
from arena.store.accounts import Account, Accounts
from arena.store.authors import Author, Authors
from arena.store.challenges import Challenges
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


class Dashboard(NamedTuple):
    queue: list[tuple[Upload, str]]  # each with its bot
    challenges: int  # that are waiting
    disk: Disk
    refused: list[tuple[Upload, str]]  # where that is an author's last upload
    benched: set[str]
    disqualified: dict[str, str]
    final: EventLine | None


def dashboard(visit: Visit) -> Dashboard:
    database, uploads = visit.database, Uploads(visit.database)
    bots = {author.number: author.bot for author in Authors(database).all()}
    refused = [one for one in uploads.last_of_each() if one.status == "refused"]
    return Dashboard(
        [(one, bots.get(one.author, "")) for one in uploads.pending()],
        len(Challenges(database).queued()),
        disk(database.home),
        [(one, bots.get(one.author, "")) for one in refused],
        visit.ladder.benched(),
        visit.ladder.disqualified(),
        _final(visit),
    )


def people(visit: Visit) -> list[tuple[Author, Account | None]]:
    accounts = {account.author: account for account in Accounts(visit.database).all()}
    everyone = Authors(visit.database).all()
    return [(one, accounts.get(one.number)) for one in everyone if not one.is_team]


def recorded_actions(visit: Visit, skip: int, most: int) -> list[Action]:
    return actions(visit.database, skip, most)


def take_roster(visit: Visit, file: BinaryIO, encoding: str | None) -> list[str]:
    """Gives what there is to tell."""
    notes = list[str]()
    with tempfile.NamedTemporaryFile(prefix="arena-") as copy:
        shutil.copyfileobj(file, copy)
        copy.flush()
        try:
            students = read_roster(Path(copy.name), encoding, notes.append)
        except BadInput as error:
            raise Invalid(str(error).replace(copy.name, "The file")) from None
    with _acting(visit, f"loaded a roster of {len(students)}"):
        loaded = load_roster(students, visit.database)
    notes = [note.replace(copy.name, "The file") for note in notes]
    return [
        f"{plural(loaded.students, 'student')}, {loaded.new} of them new.",
        *notes,
        *loaded.warnings,
    ]


def invite_newcomers(visit: Visit) -> list[Invitation]:
    """Everyone on the roster who has no password yet."""
    joined = {one.author for one in Accounts(visit.database).all() if one.password}
    waiting = [one for one in on_roster(visit.database) if one.number not in joined]
    with _acting(visit, f"made {plural(len(waiting), 'invitation')}"):
        return invite_people(waiting, visit.database)


def invite_one(visit: Visit, number: int) -> Invitation:
    person, _ = _person(visit, number)
    with _acting(visit, "invited", person.name):
        return invite_people([person], visit.database)[0]


def shut_out(visit: Visit, number: int) -> None:
    """Their password, sessions, tokens, links and any admin's rights end. Their bot plays on."""
    person, account = _person(visit, number)
    with _acting(visit, "shut out", person.name):
        if account:
            Accounts(visit.database).shut_out(account)


def act_on_bot(visit: Visit, name: str, action: str, why: str) -> None:
    """A disqualification also holds in the final, whose site must not give its reason."""
    ladder, final = visit.ladder, visit.state.final
    events = [ladder, *([find_event(visit.database, final)] if final else [])]
    if action not in BOT_ACTIONS or all(one.name != name for one in ladder.entrants()):
        raise NotFound(f"Name a bot of the ladder, and one of: {some(list(BOT_ACTIONS))}.")
    reason = printable(" ".join(why.split()))[:300] or None
    with _acting(visit, BOT_ACTIONS[action], name):
        if action in ("bench", "unbench"):
            ladder.set_benched(name, action == "bench")
        for event in events:
            if action == "disqualify":
                event.disqualify(name, False, reason if event is ladder else None)
            elif action == "reinstate":
                event.reinstate(name)


def lift_freeze(visit: Visit) -> None:
    if not (visit.is_frozen and visit.spec.server.freeze):
        raise Conflict("The ladder is not frozen.")
    with _acting(visit, "lifted the freeze"):
        change_state(visit.database, lifted=visit.spec.server.freeze.timestamp())


def start_final(visit: Visit) -> None:
    deadline = visit.spec.server.deadline
    if deadline and not visit.is_closed:
        raise Conflict(f"The final can start after the deadline, {moment(deadline)}.")
    with _acting(visit, "started the final"):
        state = server_state(visit.database)
        if state.final or state.final_wanted:
            raise Conflict("There is a final already. To play another, delete that event first.")
        remove_final_site(visit.database)
        change_state(visit.database, final_wanted=True, final_problem=None)


def publish_final(visit: Visit, published: bool) -> None:
    if not (final := _final(visit)) or (published and not final.finished):
        raise Conflict("The final is not finished yet.")
    with _acting(visit, "published the final" if published else "hid the final"):
        change_state(visit.database, published=published)


def grades(visit: Visit) -> tuple[str, CsvTable]:
    """Of the final, once there is one; and else of the ladder. With the event's name."""
    event = find_event(visit.database, visit.state.final) if visit.state.final else visit.ladder
    table = gradebook(event).as_csv()
    with _acting(visit, "downloaded the gradebook"):
        return "final" if visit.state.final else "ladder", table


def _final(visit: Visit) -> EventLine | None:
    name = visit.state.final
    return event_line(find_event(visit.database, name)) if name else None


def _person(visit: Visit, number: int) -> tuple[Author, Account | None]:
    for person, account in people(visit):
        if person.number == number:
            return person, account
    raise NotFound("There is no such person. Load the page again.")


@contextmanager
def _acting(visit: Visit, what: str, whom: str | None = None) -> Iterator[None]:
    visit.require("admin")
    assert visit.account
    with visit.database.transaction():
        yield
        record_action(visit.database, visit.account.login, what, whom)
