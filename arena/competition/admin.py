"""An organiser's overview, and what they can do to the ladder. Every action is recorded."""

from typing import NamedTuple

from arena.competition.access import Access
from arena.competition.uploads import Upload, as_uploads, find_upload
from arena.errors import Conflict, NotFound
from arena.events.disqualifying import (
    disqualify,
    is_out_of,
    reinstate,
    run_that_follows,
    set_out_of,
)
from arena.results import action_log
from arena.results.csv_output import CsvTable
from arena.store.actions import Action, Actions, as_reason
from arena.store.authors import Authors
from arena.store.disk import DiskSpace, disk_space
from arena.store.hand_ins import HandIns
from arena.store.jobs import ChallengeRequest, Jobs, UploadRequest
from arena.store.registry import Registry
from arena.store.server import change_server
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
    queue: list[Upload]
    challenges: int  # that are waiting
    disk: DiskSpace
    refused: list[Upload]  # where that is an author's last upload
    troubles: dict[str, str]  # by bot: why it is not playing
    ladder_name: str
    ladder_matches: int


class BotControls(NamedTuple):
    name: str
    trouble: str | None
    actions: list[str]  # those that apply, on the ladder
    also_in: str | None  # the event in which a disqualification would hold too
    runs: dict[str, bool]  # by milestone: whether it is disqualified there


def dashboard(access: Access) -> Dashboard:
    database = access.database
    jobs = Jobs(database, UploadRequest)
    last_refused = """id IN (SELECT job FROM hand_ins WHERE reason NOT NULL AND job IN
        (SELECT max(id) FROM jobs WHERE kind = 'upload' GROUP BY author)) ORDER BY id"""
    return Dashboard(
        queue=as_uploads(database, jobs.pending()),
        challenges=len(Jobs(database, ChallengeRequest).pending()),
        disk=disk_space(database.home),
        refused=as_uploads(database, jobs.where(last_refused)),
        troubles=troubles(access) | dict.fromkeys(Registry(database).withdrawn(), "withdrawn"),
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
    if name not in access.ladder.bots():
        raise NotFound("Name a bot of the ladder.")
    trouble = troubles(access).get(name)
    if trouble == "disqualified":
        actions = ["reinstate"]
    else:
        actions = ["unbench" if trouble else "bench", "disqualify"]
    if not trouble and name in Registry(access.database).withdrawn():
        trouble = "withdrawn"
    barred = {one.name: is_out_of(access.database, name, one) for one in access.milestones}
    follows = run_that_follows(access.database)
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
            ladder.change_entrant(name, benched=access.database.now())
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
    ladder.change_entrant(name, benched=None, pardons=ladder.pardons().get(name, 0) + 1)


def act_on_entrant(access: Access, name: str, milestone: str, action: str, why: str) -> None:
    """Disqualify a bot from one milestone alone, or put it back there."""
    with access.database.transaction():
        is_out = bot_controls(access, name).runs.get(milestone)
        if is_out is None or action != ("reinstate" if is_out else "disqualify"):
            raise Conflict("That does not apply to it now, so nothing was done.")
        set_out_of(access.database, name, access.milestone(milestone), not is_out, as_reason(why))
        what = "reinstated {} in" if is_out else "disqualified {} from"
        access.log_of_bot(f"{what} {milestone}", name, why=why)


# The ladder and its queue


def lift_freeze(access: Access) -> None:
    if not (access.is_frozen and access.spec.server.freeze):
        raise Conflict("The ladder is not frozen.")
    with access.database.transaction():
        change_server(access.database, lifted=access.spec.server.freeze.timestamp())
        access.log("lifted the freeze")


def refuse_waiting_upload(access: Access, id: int) -> None:
    """One that the server cannot check, and that a milestone would wait for."""
    with access.database.transaction():
        upload = find_upload(access, id)
        if not upload.is_set_aside:
            raise Conflict("That upload is no longer waiting. Load the page again.")
        Jobs(access.database, UploadRequest).fail(upload.job, _GIVEN_UP)
        HandIns(access.database).give_verdict(upload.hand_in.number, None, _GIVEN_UP)
        author = Authors(access.database).find(upload.job.author or 0)
        access.log(f"refused upload {id} of {{}}, which could not be checked", author)


# The log


def recorded_actions(access: Access, skip: int, most: int) -> list[Action]:
    return Actions(access.database).latest(skip, most)


def actions_as_csv(access: Access) -> CsvTable:
    return action_log.as_csv(action_log.action_lines(access.database))


def last_action(access: Access) -> int:
    """Of theirs, so that the next page can say what was done."""
    own = (one for one in Actions(access.database).latest(0, 50) if one.who == access.actor().who)
    return next((action.number for action in own), 0)


def own_action(access: Access, number: int) -> Action | None:
    action = Actions(access.database).find(number)
    return action if action and action.who == access.actor().who else None
