"""An admin's pages for one milestone: its event, and its grades."""

from pathlib import PurePath
from typing import NamedTuple
from urllib.parse import urlencode

from starlette.responses import HTMLResponse, Response

from arena.competition import runs
from arena.course.grade_sheet import Filling
from arena.errors import Invalid
from arena.results.show.plan import MINUTES, MOST_MINUTES
from arena.results.show.story import Story
from arena.server.admin_pages import overview
from arena.server.pages import STATIC, after_action, csv_download, download, page
from arena.server.routes import Routes, WebRequest
from arena.site.show import show_page, show_script

routes = Routes()


class _Sheet(NamedTuple):
    name: str
    data: bytes


@routes.get("/admin/milestone", "admin")
def milestone(request: WebRequest, notes: list[str] | None = None, ticket: str = "") -> Response:
    view = runs.run_view(request.access, request.milestone)
    return page(request, "milestone.html", view=view, notes=notes, ticket=ticket)


@routes.post("/admin/milestone", "admin", again=overview)
def act(request: WebRequest) -> Response:
    action, why = request.text("action"), request.text("why")
    runs.act_on_run(request.access, request.milestone, action, why, bool(request.text("anyway")))
    return after_action(request, "/admin")


@routes.get("/admin/live", "admin")
def live(request: WebRequest) -> Response:
    name = runs.run_view(request.access, request.milestone).milestone.name
    _story(request)  # which refuses what cannot be shown
    asked = {"milestone": name, "stage": request.text("stage"), "minutes": request.text("minutes")}
    script = f"/admin/live.js?{urlencode({key: text for key, text in asked.items() if text})}"
    title = f"{request.access.spec.name}: {name}"
    return HTMLResponse(show_page(title, script, f"{STATIC}/", back="/admin"))


@routes.get("/admin/live.js", "admin")
def live_scenes(request: WebRequest) -> Response:
    return Response(show_script(_story(request)), media_type="text/javascript")


def _story(request: WebRequest) -> Story:
    minutes = request.text("minutes") or str(MINUTES)
    if minutes not in map(str, range(1, MOST_MINUTES + 1)):
        raise Invalid(f"A show takes a whole number of minutes, from 1 to {MOST_MINUTES}.")
    stage = request.text("stage") or None
    return runs.story(request.access, request.milestone, stage, int(minutes))


@routes.get("/admin/gradebook.csv", "admin", waits_for="worker")
def gradebook(request: WebRequest) -> Response:
    access = request.access
    name, book = runs.grades(access, request.text("milestone"))
    return csv_download(f"gradebook-{name}.csv", book.as_csv())


@routes.get("/admin/feedback.zip", "admin", waits_for="worker")
def feedback(request: WebRequest) -> Response:
    name = runs.run_view(request.access, request.milestone).milestone.name
    packed = runs.feedback_zip(request.access, name)
    return download(f"feedback-{name}.zip", packed, "application/zip")


@routes.post("/admin/sheet", "admin", body="admin's file", waits_for="worker", again=milestone)
def fill_in(request: WebRequest) -> Response:
    """The page first says who was left out, and then offers the file."""
    filename, file = request.file()
    filling = Filling(
        heading=request.text("column"),
        field=request.text("value") or "mark",
        columns=request.text("columns"),
        overwrite=bool(request.text("overwrite")),
    )
    filled = runs.filled_sheet(request.access, request.milestone, file, filling)
    sheet = _Sheet(f"filled-{PurePath(filename).name[-80:]}", filled.data)
    ticket = request.held.keep(request.access.require_account().id, sheet)
    return milestone(request, filled.notes, ticket)


@routes.get("/admin/sheet", "admin")
def filled_sheet(request: WebRequest) -> Response:
    sheet = request.held.get(request.access.require_account().id, _Sheet, request.text("ticket"))
    return download(sheet.name, sheet.data, "application/octet-stream")
