"""An organiser's overview, and what they can do to the ladder. Every action is recorded."""

from typing import NamedTuple

from arena.competition.access import Access
from arena.errors import Conflict, NotFound
from arena.events.disqualifying import (
    bar,
    disqualify,
    is_barred,
    let_back,
    reinstate,
    run_that_follows,
)
from arena.results.csv_output import CsvTable
from arena.store.actions import Action, Actions, as_reason
from arena.store.authors import Authors
from arena.store.challenges import Challenges
from arena.store.database import as_stored_time
from arena.store.disk import DiskSpace, disk_space
from arena.store.events import find_event
from arena.store.registry import Registry
from arena.store.server_state import change_state, server_state
from arena.store.uploads import Upload, Uploads
from arena.wording import some

_BOT_ACTIONS = {
    "bench": "benched {}",
    "unbench": "took {} off the bench",
    "disqualify": "disqualified {}",
    "reinstate": "reinstated {}",
}
_GIVEN_UP = (
    "The server could not check it, and the organiser has given up. That is not your bot's fault, "
    "and does not count towards your uploads."
)


class Dashboard(NamedTuple):
    queue: list[tuple[Upload, str]]  # each with its bot
    challenges: int  # that are waiting
    disk: DiskSpace
    refused: list[tuple[Upload, str]]  # where that is an author's last upload
    troubles: dict[str, str]  # by bot: why it is not playing
    ladder_name: str
    ladder_matches: int


class BotControls(NamedTuple):
    name: str
    trouble: str | None
    actions: list[str]  # those that apply, on the ladder
    also_in: str | None  # the event in which a disqualification would hold too
    runs: dict[str, bool]  # by milestone in which it played: whether it is disqualified there


def dashboard(access: Access) -> Dashboard:
    database = access.database
    uploads = Uploads(database)
    bots = {author.number: author.bot for author in Authors(database).all()}
    refused = [upload for upload in uploads.last_of_each() if upload.status == "refused"]
    withdrawn = [name for name, one in Registry(database).latest().items() if one.withdrawn]
    return Dashboard(
        queue=[(upload, bots.get(upload.author, "")) for upload in uploads.pending()],
        challenges=len(Challenges(database).queued()),
        disk=disk_space(database.home),
        refused=[(upload, bots.get(upload.author, "")) for upload in refused],
        troubles=troubles(access) | dict.fromkeys(withdrawn, "withdrawn"),
        ladder_name=access.ladder.name,
        ladder_matches=access.ladder.last_match(),
    )


def troubles(access: Access) -> dict[str, str]:
    """By bot: why it is not playing. Of several reasons, the weightiest."""
    return (
        dict.fromkeys(access.report.unplayable, "its tables fail")
        | dict.fromkeys(access.report.forfeiting, "benched for forfeits")
        | dict.fromkeys(access.ladder.benched(), "benched")
        | dict.fromkeys(access.ladder.disqualified(), "disqualified")
    )


# Bots


def bot_controls(access: Access, name: str) -> BotControls:
    if name not in access.ladder.positions():
        raise NotFound("Name a bot of the ladder.")
    trouble = troubles(access).get(name)
    if trouble == "disqualified":
        actions = ["reinstate"]
    else:
        actions = ["unbench" if trouble else "bench", "disqualify"]
    barred = {
        milestone: is_barred(find_event(access.database, run.event), name)
        for milestone, run in access.state.runs.items()
        if run.event
    }
    follows = run_that_follows(access.ladder)
    runs = {milestone: is_out for milestone, is_out in barred.items() if is_out is not None}
    return BotControls(name, trouble, actions, follows.name if follows else None, runs)


def act_on_bot(access: Access, name: str, action: str, why: str) -> None:
    ladder = access.ladder
    with access.database.transaction():
        controls = bot_controls(access, name)
        if action not in _BOT_ACTIONS:
            raise NotFound(f"Choose one of these actions: {some(controls.actions)}.")
        if action == "reinstate" and "unbench" in controls.actions:
            action = "unbench"
        if action not in controls.actions:
            raise Conflict(f"{name} is {controls.trouble or 'playing'}, so nothing was done.")
        if action == "disqualify":
            disqualify(ladder, name, stop=False, why=as_reason(why))
        elif action == "bench":
            ladder.set_benched(name, True)
        else:
            _let_play(access, name)
        details = None
        if action in ("disqualify", "reinstate") and controls.also_in:
            details = f"That holds in {controls.also_in} too."
        access.log_of_bot(_BOT_ACTIONS[action], name, details, why)


def _let_play(access: Access, name: str) -> None:
    """Whatever kept it from that."""
    ladder = access.ladder
    if name in ladder.disqualified():
        reinstate(ladder, name)
    ladder.set_benched(name, False)
    pardons = server_state(access.database).pardons
    position = ladder.positions()[name]
    change_state(access.database, pardons=pardons | {position: pardons.get(position, 0) + 1})


def act_on_entrant(access: Access, name: str, milestone: str, action: str, why: str) -> None:
    """Disqualify a bot from one milestone alone, or put it back there."""
    with access.database.transaction():
        is_out = bot_controls(access, name).runs.get(milestone)
        if is_out is None or action != ("reinstate" if is_out else "disqualify"):
            raise Conflict("That does not apply to it now, so nothing was done.")
        event = find_event(access.database, access.state.run(milestone).event)
        if is_out:
            let_back(event, name)
            access.log_of_bot(f"reinstated {{}} in {event.name}", name, why=why)
        else:
            bar(event, name, stop=False, why=as_reason(why))
            access.log_of_bot(f"disqualified {{}} from {event.name}", name, why=why)


# The ladder and its queue


def lift_freeze(access: Access) -> None:
    if not (access.is_frozen and access.spec.server.freeze):
        raise Conflict("The ladder is not frozen.")
    with access.database.transaction():
        change_state(access.database, lifted=access.spec.server.freeze.timestamp())
        access.log("lifted the freeze")


def refuse_waiting_upload(access: Access, id: int) -> None:
    """One that the server cannot check, and that a milestone would wait for."""
    uploads = Uploads(access.database)
    with access.database.transaction():
        upload = uploads.find(id)
        if not upload or not upload.is_set_aside:
            raise Conflict("That upload is no longer waiting. Load the page again.")
        uploads.refuse(upload, _GIVEN_UP, counts=False)
        author = Authors(access.database).find(upload.author)
        access.log(f"refused upload {id} of {{}}, which could not be checked", author)


# The log


def recorded_actions(access: Access, skip: int, most: int) -> list[Action]:
    return Actions(access.database).latest(skip, most)


def actions_as_csv(access: Access) -> CsvTable:
    """Oldest first."""
    rows = [
        (as_stored_time(one.at), one.who, one.words, one.whom, one.details, one.why)
        for one in reversed(Actions(access.database).latest())
    ]
    texts = [cell for row in rows for cell in row if cell]
    return CsvTable(("when", "who", "what", "whom", "details", "why"), rows, texts)


def last_action(access: Access) -> int:
    """Of theirs, so that the next page can say what was done."""
    own = (one for one in Actions(access.database).latest(0, 50) if one.who == access.actor().who)
    return next((action.number for action in own), 0)


def own_action(access: Access, number: int) -> Action | None:
    action = Actions(access.database).find(number)
    return action if action and action.who == access.actor().who else None
