"""An admin's pages for one milestone: its event, and its grades."""

from pathlib import PurePath
from typing import NamedTuple

from starlette.responses import Response

from arena.results.standings.scale import Scale
from arena.server.admin_pages import overview
from arena.server.pages import after_action, csv_download, download, page
from arena.server.routes import Routes, WebRequest

routes = Routes()


class _Sheet(NamedTuple):
    name: str
    data: bytes


@routes.get("/admin/milestone", "admin")
def milestone(request: WebRequest, notes: list[str] | None = None, ticket: str = "") -> Response:
    view = request.visit.organising.run(request.text("milestone"))
    return page(request, "milestone.html", view=view, notes=notes, ticket=ticket)


@routes.post("/admin/milestone", "admin", again=overview)
def act(request: WebRequest) -> Response:
    name, action, why = map(request.text, ("milestone", "action", "why"))
    request.visit.organising.act_on_run(name, action, why, bool(request.text("anyway")))
    return after_action(request, "/admin")


@routes.post("/admin/final", "admin", again=overview)
def start_final(request: WebRequest) -> Response:
    request.visit.organising.act_on_run("", "start")
    return after_action(request, "/admin")


@routes.post("/admin/publish", "admin", again=overview)
def publish_final(request: WebRequest) -> Response:
    request.visit.organising.act_on_run("", "hide" if request.text("hide") else "publish")
    return after_action(request, "/admin")


@routes.get("/admin/live", "admin")
def live(request: WebRequest) -> Response:
    view, standings = request.visit.organising.live_standings(request.text("milestone"))
    rows = standings.rows if standings else []
    return page(
        request,
        "projector.html",
        view=view,
        rows=rows,
        bot_url=lambda name: "",  # its baselines have no page on the ladder
        scale=Scale.of(rows) if rows else None,
        close=standings.too_close() if standings else (),
        verdict=standings.verdict() if standings and view.is_finished else None,
    )


@routes.get("/admin/gradebook.csv", "admin", waits_for="worker")
def gradebook(request: WebRequest) -> Response:
    name, table = request.visit.organising.grades(request.text("milestone"))
    return csv_download(f"gradebook-{name}.csv", table)


@routes.get("/admin/feedback.zip", "admin", waits_for="worker")
def feedback(request: WebRequest) -> Response:
    name = request.visit.organising.run(request.text("milestone")).milestone.name
    packed = request.visit.organising.feedback_zip(name)
    return download(f"feedback-{name}.zip", packed, "application/zip")


@routes.post("/admin/sheet", "admin", body="admin's file", waits_for="worker", again=milestone)
def fill_in(request: WebRequest) -> Response:
    """The page first says who was left out, and then offers the file."""
    filename, file = request.file()
    name, column, value = map(request.text, ("milestone", "column", "value"))
    filled = request.visit.organising.fill_in(name, file, column, value)
    sheet = _Sheet(f"filled-{PurePath(filename).name[-80:]}", filled.data)
    ticket = request.held.keep(request.visit.require_account().id, sheet)
    return milestone(request, filled.notes, ticket)


@routes.get("/admin/sheet", "admin")
def filled_sheet(request: WebRequest) -> Response:
    sheet = request.held.get(request.visit.require_account().id, _Sheet, request.text("ticket"))
    return download(sheet.name, sheet.data, "application/octet-stream")
