"""A milestone's event, as an admin starts, stops and publishes it, and takes its grades."""

import time
from datetime import datetime
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple, TypeVar

from arena.competition.access import Access
from arena.competition.sent_files import as_path
from arena.counting.deadlines import due_for, open_until
from arena.counting.effects import basis_of_mark
from arena.counting.facts import Milestone
from arena.counting.rule import Row
from arena.course.grade_sheet import Filled, Filling, fill_in
from arena.course.gradebook import Gradebook
from arena.errors import CheckFailed, Conflict, Invalid, MachineTrouble, NotFound
from arena.events.formats import format_named
from arena.events.schedule import outline
from arena.results.event_list import EventLine, event_line
from arena.results.show.story import Story, stage_story
from arena.store.events import scheduled_event
from arena.store.home import SITES
from arena.store.jobs import Job, Jobs, PaperRequest, RunRequest
from arena.store.match_log import MatchLog
from arena.store.milestones import Milestones
from arena.store.scheduled import ScheduledEvent
from arena.wording import moment, some

T = TypeVar("T")
_PATIENCE = 600  # seconds, for the worker's answer
_LOGGED_AS = {
    "start": "started {}",
    "again": "started {} again",
    "cancel": "called off the start of {}",
    "stop": "stopped {}",
    "resume": "went on with {}",
    "add": "added the late entries to {}",
    "publish": "published {}",
    "hide": "hid {}",
}
_STEPS = {
    "start": RunRequest("make"),
    "again": RunRequest("make"),
    "resume": RunRequest("play"),
    "add": RunRequest("add"),
}


class RunView(NamedTuple):
    milestone: Milestone
    event: EventLine | None
    job: Job[RunRequest] | None  # the last that was asked for
    is_published: bool
    is_due: bool  # whether its deadline has passed, or it has none
    open_until: datetime | None  # for late or extended hand-ins
    extensions: int
    late_entries: list[str]  # the names of authors whose code counts, and has not played
    unmarked: list[str]  # the names of all who have no mark
    takes_late_entries: bool
    has_site: bool

    @property
    def step(self) -> str | None:
        """What the worker is to do: "make" it, "add" the late entries, or "play" it."""
        return self.job.request.step if self.job and self.job.is_pending else None

    @property
    def problem(self) -> str | None:
        return self.job.reason if self.job else None

    @property
    def is_stopped(self) -> bool:
        return bool(self.event and not self.event.finished and not self.step)

    @property
    def is_finished(self) -> bool:
        return bool(self.event and self.event.finished and self.step in (None, "play"))

    @property
    def actions(self) -> list[str]:
        """Those that apply now."""
        if self.step in ("make", "add"):
            return ["cancel"]
        if not self.event:
            return ["start"] if self.is_due else []
        actions = ["hide"] if self.is_published else []
        if not self.event.finished:
            return [*actions, "resume", "again"] if self.is_stopped else [*actions, "stop"]
        if self.late_entries and self.takes_late_entries:
            actions.append("add")
        return [*actions, "again"] if self.is_published else [*actions, "publish", "again"]


def run_view(access: Access, name: str) -> RunView:
    database = access.database
    milestone = access.milestone(name)
    event = scheduled_event(database, milestone.run)
    jobs = Jobs(database, RunRequest).where("milestone = ? ORDER BY id DESC LIMIT 1", milestone.id)
    for_all = due_for((), milestone, milestone.terms, ())
    report = access.report.runs.get(milestone.run or 0)
    return RunView(
        milestone=milestone,
        event=event_line(event) if event else None,
        job=jobs[0] if jobs else None,
        is_published=bool(event and event.is_published),
        is_due=milestone.deadline is None or for_all.has_passed(access.now),
        open_until=open_until(access.facts, milestone, access.now),
        extensions=len({one.author for one in access.facts.extensions_for(milestone)}),
        late_entries=report.late_entries if report else [],
        unmarked=report.unmarked if report else [],
        takes_late_entries=bool(event and _takes_newcomers(event)),
        has_site=bool(event and _folder(event).exists()),
    )


def _takes_newcomers(event: ScheduledEvent) -> bool:
    return not event.settings.is_staged and format_named(event.settings.format).takes_newcomers


def act_on_run(access: Access, name: str, action: str, why: str, anyway: bool) -> None:
    """`anyway` publishes it though some may still hand in."""
    jobs = Jobs(access.database, RunRequest)
    with access.database.transaction():
        view = run_view(access, name)
        milestone = view.milestone
        if action not in _LOGGED_AS:
            raise Invalid(f"Choose one of these actions: {some(list(_LOGGED_AS), 8)}.")
        is_so_already = action == ("publish" if view.is_published else "hide")
        if is_so_already and view.event:
            return
        if action not in view.actions:
            raise Conflict(_why_not(view, action))
        if action == "publish" and view.open_until and not anyway:
            raise Conflict(
                f"Some may hand in until {moment(view.open_until)}, and could learn from its "
                "replays. Wait, or publish it from the overview."
            )
        event = scheduled_event(access.database, milestone.run)
        if action in _STEPS:
            jobs.add(_STEPS[action], milestone=milestone.id)
        elif action in ("cancel", "stop") and view.job:
            jobs.fail(view.job, None)
        elif event:
            event.set_published(action == "publish")
        details = some(view.late_entries, 30) if action == "add" else None
        access.log(_LOGGED_AS[action].format(milestone.title), details=details, why=why)


def _why_not(view: RunView, action: str) -> str:
    title = view.milestone.title
    if not view.is_due and view.milestone.deadline:
        return f"You can start {title} after its deadline, {moment(view.milestone.deadline)}."
    if action == "start":
        return (
            f"Someone has started {title} already. Once it ends or is stopped, it can play again."
        )
    if action in ("publish", "hide"):
        return f"Wait for {title} to finish."
    return f"That does not apply to {title} now, so nothing was done."


# Its results


def story(access: Access, name: str, stage: str | None, minutes: int) -> Story:
    """For the projector. A room is public, so it has public names."""
    milestone = access.milestone(name)
    event = scheduled_event(access.database, milestone.run)
    if not event:
        raise NotFound(f"There is nothing to show until {milestone.title} has been started.")
    event.note_cards_seen()
    stages = outline(event.settings, len(event.entrants()))
    return stage_story(event.as_public(), stages, stage, minutes)


def site(access: Access, name: str) -> Path:
    return _folder(_shown_event(access, name)) / "public"


def own_result(access: Access, name: str, person: int | None) -> str:
    """Their feedback, as HTML."""
    page = _folder(_shown_event(access, name)) / "own" / f"{person}.html"
    if person and page.exists():
        return page.read_text("utf-8")
    raise NotFound("You have no result there. If it has just been published, wait a little.")


def written_mark(event: ScheduledEvent, row: Row) -> str | None:
    """In words, or "" if they have no mark. None until the worker has written this row's result."""
    try:
        text = (_folder(event) / "own" / f"{row.person}.mark").read_text("utf-8")
    except FileNotFoundError:
        return None
    basis, _, mark = text.partition("\n")
    return mark if basis == basis_of_mark(row) else None


def _shown_event(access: Access, name: str) -> ScheduledEvent:
    """An address that was handed out under a milestone's earlier name still leads there."""
    stored = Milestones(access.database)
    milestone = stored.find(name) or stored.formerly_called(name)
    event = scheduled_event(access.database, milestone.run) if milestone else None
    if not (event and (event.is_published or access.is_admin)):
        raise NotFound("Those results have not been published.")
    return event


def _folder(event: ScheduledEvent) -> Path:
    return event.database.home / SITES / str(event.id)


# Its grades


def grades(access: Access, name: str) -> tuple[str, Gradebook]:
    """With no name, the latest milestone's that has begun, or else the ladder's. Gives which."""
    views = [
        run_view(access, one)
        for one in ([name] if name else [one.name for one in access.milestones])
    ]
    begun = [view for view in views if name or view.event or view.step]
    event = _finished_event(access, begun[-1]) if begun else access.ladder
    book = _ask(access, event, "gradebook", Gradebook)
    access.log(f"downloaded the gradebook of {event.name}")
    return begun[-1].milestone.name if begun else "ladder", book


def feedback_zip(access: Access, name: str) -> bytes:
    event = _finished_event(access, run_view(access, name))
    event.note_cards_seen()
    packed = _ask(access, event, "feedback", bytes)
    access.log(f"downloaded the feedback of {event.name}")
    return packed


def filled_sheet(access: Access, name: str, file: BinaryIO, filling: Filling) -> Filled:
    event = _finished_event(access, run_view(access, name))
    book = _ask(access, event, "gradebook", Gradebook)
    with as_path(file) as (path, _):
        try:
            filled = fill_in(book, path, filling)
        except CheckFailed as error:  # to a form, that is one more mistake in what was sent
            raise Invalid(str(error)) from None
    access.log(f"downloaded the gradebook of {event.name}", details="in the course site's file")
    return filled


def _finished_event(access: Access, view: RunView) -> ScheduledEvent:
    event = scheduled_event(access.database, view.milestone.run)
    if not (event and view.is_finished):
        raise Conflict(f"There are no grades until {view.milestone.title} has been played.")
    return event


def _ask(
    access: Access, event: MatchLog, paper: Literal["gradebook", "feedback"], kind: type[T]
) -> T:
    """Of the worker, and wait for its answer."""
    jobs = Jobs(access.database, PaperRequest)
    with access.database.transaction():
        jobs.delete("asked < ?", access.now - 2 * _PATIENCE)  # whose admins have gone
        job = jobs.add(PaperRequest(event.id, paper))
    try:
        give_up = time.monotonic() + _PATIENCE
        while jobs.is_pending(job) and time.monotonic() < give_up:
            time.sleep(0.05)
        made = jobs.kept(job, paper, kind)
        ended = jobs.again(job)
    finally:
        jobs.delete("id = ?", job.id)
    if made is not None:
        return made
    if ended and ended.reason:
        raise Invalid(ended.reason)
    raise MachineTrouble(f"The worker did not make the {paper}. Try `arena {paper}`.")
