"""A milestone's event, as an admin starts, stops and publishes it, and takes its grades."""

import secrets
import time
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import BinaryIO, NamedTuple

from arena.competition.access import Access
from arena.competition.sent_files import as_path
from arena.competition.worker.report import Report
from arena.course.grade_sheet import Filled, fill_in
from arena.course.gradebook import Gradebook
from arena.errors import ArenaError, Conflict, Invalid, MachineTrouble, NotFound
from arena.events.formats import format_named
from arena.events.spec import Milestone
from arena.results.event_list import EventLine, event_line
from arena.results.standings.rows import Standings
from arena.store.event_class import read_class
from arena.store.events import StoredEvent, find_event
from arena.store.home import SITES
from arena.store.server_state import Ask, Paper, Run, change_run, change_state, server_state
from arena.wording import moment, some

LatestReport = Callable[[], Report]
_PATIENCE = 600  # seconds, for the worker's answer
# By action: what it changes in the run, and what the log says.
_ACTIONS: dict[str, tuple[dict[str, object], str]] = {
    "start": ({"wanted": True}, "started {}"),
    "again": ({"wanted": True}, "started {} again"),
    "cancel": ({"wanted": False, "wants_late_entries": False}, "called off the start of {}"),
    "stop": ({"stopped": True}, "stopped {}"),
    "resume": ({"stopped": False}, "went on with {}"),
    "add": ({"wants_late_entries": True}, "added the late entries to {}"),
    "publish": ({"published": True}, "published {}"),
    "hide": ({"published": False}, "hid {}"),
}


class RunView(NamedTuple):
    milestone: Milestone
    run: Run
    event: EventLine | None
    is_due: bool  # whether its deadline has passed, or it has none
    open_until: datetime | None  # for late or extended hand-ins
    extensions: int
    late_entries: list[str]  # the names of authors who have handed in since it was made
    takes_late_entries: bool
    has_site: bool

    @property
    def is_finished(self) -> bool:
        is_changing = self.run.wanted or self.run.wants_late_entries
        return self.event is not None and self.event.finished and not is_changing

    @property
    def actions(self) -> list[str]:
        """Those that apply now."""
        run = self.run
        if run.wanted or run.wants_late_entries:
            return ["cancel"]
        if not self.event:
            return ["start"] if self.is_due else []
        actions = ["hide"] if run.published else []
        if not self.event.finished:
            return [*actions, "resume", "again"] if run.stopped else [*actions, "stop"]
        if self.late_entries and self.takes_late_entries:
            actions.append("add")
        return [*actions, "again"] if run.published else [*actions, "publish", "again"]


def run_view(access: Access, name: str) -> RunView:
    """With no name, the final's."""
    milestone = access.deadlines.named(name or access.final)
    run = server_state(access.database).run(milestone.name)
    event = find_event(access.database, run.event) if run.event else None
    general = access.deadlines.due(milestone, None)
    return RunView(
        milestone=milestone,
        run=run,
        event=event_line(event) if event else None,
        is_due=milestone.deadline is None or general.has_passed(access.now),
        open_until=access.deadlines.open_until(milestone, access.now),
        extensions=len(access.deadlines.extensions(milestone)),
        late_entries=access.report.late_entries.get(milestone.name, []),
        takes_late_entries=bool(event and _takes_newcomers(event)),
        has_site=bool(event and _folder(event).exists()),
    )


def _takes_newcomers(event: StoredEvent) -> bool:
    return not event.settings.is_staged and format_named(event.settings.format).takes_newcomers


def act_on_run(access: Access, name: str, action: str, why: str, anyway: bool) -> None:
    """`anyway` publishes it though some may still hand in."""
    with access.database.transaction():
        view = run_view(access, name)
        milestone = view.milestone
        if action not in _ACTIONS:
            raise Invalid(f"Choose one of these actions: {some(list(_ACTIONS), 8)}.")
        is_so_already = action == ("publish" if view.run.published else "hide")
        if is_so_already and view.event:
            return
        if action not in view.actions:
            raise Conflict(_why_not(view, action))
        if action == "publish" and view.open_until and not anyway:
            raise Conflict(
                f"Some may hand in until {moment(view.open_until)}, and the replays would show "
                "them its cards. Wait, or publish it from the overview."
            )
        changes, what = _ACTIONS[action]
        change_run(access.database, milestone.name, **changes, problem=None)
        details = some(view.late_entries, 30) if action == "add" else None
        access.log(what.format(milestone.title), details=details, why=why)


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


def live_standings(access: Access, name: str) -> tuple[RunView, Standings | None]:
    view = run_view(access, name)
    return view, access.report.runs.get(view.run.event or "")


def published(access: Access) -> list[str]:
    """The milestones whose sites anyone may open."""
    runs = access.state.runs
    return [name for name in access.state.milestones if name in runs and runs[name].published]


def site(access: Access, name: str) -> Path:
    return _folder(_shown_event(access, name)) / "public"


def own_result(access: Access, name: str) -> str:
    """Their feedback, as HTML."""
    person = access.require_account().author
    event = _shown_event(access, name)
    for member in read_class(access.database, event.id).members:
        page = _folder(event) / "own" / f"{member.entry}.html"
        if person and member.person == person and page.exists():
            return page.read_text("utf-8")
    raise NotFound("You have no result there. If it has just been published, wait a little.")


def _shown_event(access: Access, name: str) -> StoredEvent:
    name = name or access.final
    if not access.sees_run(name):
        raise NotFound("Those results have not been published.")
    return find_event(access.database, access.state.run(name).event)


def _folder(event: StoredEvent) -> Path:
    return event.database.home / SITES / str(event.id)


# Its grades


def grades(access: Access, name: str, latest_report: LatestReport) -> tuple[str, Gradebook]:
    """With no name, the latest milestone's that has begun, or else the ladder's. Gives which."""
    runs = {one: access.state.run(one) for one in access.state.milestones}
    begun = [one for one, run in runs.items() if run.event or run.wanted]
    if name or begun:
        view = run_view(access, name or begun[-1])
        label, event = view.milestone.name, _finished_event(view)
    else:
        label, event = "ladder", access.ladder.name
    book = _ask(access, event, "gradebook", latest_report)
    if not isinstance(book, Gradebook):
        raise MachineTrouble("The worker answered another question.")
    return label, book


def feedback_zip(access: Access, name: str, latest_report: LatestReport) -> bytes:
    packed = _ask(access, _finished_event(run_view(access, name)), "feedback", latest_report)
    if not isinstance(packed, bytes):
        raise MachineTrouble("The worker answered another question.")
    return packed


def filled_sheet(book: Gradebook, file: BinaryIO, heading: str, field: str) -> Filled:
    with as_path(file) as (path, without_path):
        filled = fill_in(book, path, heading, field or "mark")
    return filled._replace(notes=[*book.cautions, *map(without_path, filled.notes)])


def _finished_event(view: RunView) -> str:
    if not (view.event and view.is_finished):
        raise Conflict(f"There are no grades until {view.milestone.title} has been played.")
    return view.event.name


def _ask(access: Access, event: str, paper: Paper, latest_report: LatestReport) -> object:
    """Of the worker, and wait for its answer."""
    ask = Ask(secrets.token_hex(8), event, paper)
    with access.database.transaction():
        change_state(access.database, asks=(*server_state(access.database).asks, ask))
        access.log(f"downloaded the {paper} of {event}")
    give_up = time.monotonic() + _PATIENCE
    while time.monotonic() < give_up:
        answer = latest_report().answers.get(ask.id)
        if isinstance(answer, ArenaError):
            raise answer
        if answer is not None:
            return answer
        time.sleep(0.05)
    raise MachineTrouble(f"The worker did not make the {paper} in time. Try `arena {paper}`.")
