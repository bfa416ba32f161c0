"""The organiser's pages."""

from collections.abc import Sequence

from starlette.responses import Response

from arena.api.visit import Invitation
from arena.server.pages import csv_download, page, redirect
from arena.server.routes import Routes, WebRequest

routes = Routes()
_ACTIONS = 100  # on a page


@routes.get("/admin", "admin")
def overview(request: WebRequest) -> Response:
    return page(request, "admin.html", found=request.visit.dashboard())


@routes.post("/admin/bot", "admin", again=overview)
def act_on_bot(request: WebRequest) -> Response:
    request.visit.act_on_bot(request.text("bot"), request.text("action"), request.text("why"))
    return redirect("/admin#bots")


@routes.post("/admin/refuse", "admin", again=overview)
def refuse_waiting_upload(request: WebRequest) -> Response:
    request.visit.refuse_waiting_upload(request.number("upload"))
    return redirect("/admin")


@routes.post("/admin/lift", "admin", again=overview)
def lift(request: WebRequest) -> Response:
    request.visit.lift_freeze()
    return redirect("/admin")


@routes.post("/admin/final", "admin", again=overview)
def start_final(request: WebRequest) -> Response:
    request.visit.start_final()
    return redirect("/admin")


@routes.post("/admin/publish", "admin", again=overview)
def publish(request: WebRequest) -> Response:
    request.visit.publish_final(not request.text("hide"))
    return redirect("/admin")


@routes.get("/admin/gradebook.csv", "admin", is_slow=True)
def gradebook(request: WebRequest) -> Response:
    event, table = request.visit.grades()
    return csv_download(f"gradebook-{event}.csv", table)


@routes.get("/admin/people", "admin")
def people(
    request: WebRequest, notes: Sequence[str] = (), invited: Invitation | None = None
) -> Response:
    return page(request, "people.html", people=request.visit.people(), notes=notes, invited=invited)


@routes.post("/admin/roster", "admin", body="roster", again=people)
def roster(request: WebRequest) -> Response:
    _, file = request.file()
    return people(request, request.visit.take_roster(file, request.text("encoding") or None))


@routes.post("/admin/invitations", "admin", again=people)
def invitations(request: WebRequest) -> Response:
    return csv_download("invitations.csv", request.visit.invite_newcomers())


@routes.post("/admin/invite", "admin", again=people)
def invite(request: WebRequest) -> Response:
    return people(request, invited=request.visit.invite_one(request.number("person")))


@routes.post("/admin/shut-out", "admin", again=people)
def shut_out(request: WebRequest) -> Response:
    request.visit.shut_out(request.number("person"))
    return redirect("/admin/people")


@routes.get("/admin/actions", "admin")
def actions(request: WebRequest) -> Response:
    number = request.number("page", 1, 10**9)
    found = request.visit.recorded_actions((number - 1) * _ACTIONS, _ACTIONS + 1)
    older = number + 1 if len(found) > _ACTIONS else None
    return page(request, "actions.html", actions=found[:_ACTIONS], older=older)
