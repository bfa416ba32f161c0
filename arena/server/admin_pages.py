"""The organiser's overview, their bots, and the log of actions."""

from starlette.responses import Response

from arena.server.pages import after_action, csv_download, page
from arena.server.people_pages import person
from arena.server.routes import Routes, WebRequest

routes = Routes()
_ACTIONS = 100  # on a page


@routes.get("/admin", "staff")
def overview(request: WebRequest) -> Response:
    organising = request.visit.organising
    return page(request, "admin.html", found=organising.dashboard(), runs=organising.runs())


@routes.get("/admin/bot", "staff")
def bot(request: WebRequest) -> Response:
    controls = request.visit.organising.bot_controls(request.text("bot"))
    return page(request, "admin-bot.html", controls=controls)


def _where_it_came_from(request: WebRequest) -> Response:
    return person(request) if request.text("person") else bot(request)


@routes.post("/admin/bot", "admin", again=_where_it_came_from)
def act_on_bot(request: WebRequest) -> Response:
    name, milestone, action, why = map(request.text, ("bot", "milestone", "action", "why"))
    request.visit.organising.act_on_bot(name, milestone, action, why)
    if request.text("person"):
        return after_action(request, "/admin/person", person=request.number("person"))
    return after_action(request, "/admin/bot", bot=name)


@routes.post("/admin/refuse", "admin", again=overview)
def refuse_waiting_upload(request: WebRequest) -> Response:
    request.visit.organising.refuse_waiting_upload(request.number("upload"))
    return after_action(request, "/admin")


@routes.post("/admin/lift", "admin", again=overview)
def lift(request: WebRequest) -> Response:
    request.visit.organising.lift_freeze()
    return after_action(request, "/admin")


@routes.get("/admin/actions", "admin")
def actions(request: WebRequest) -> Response:
    number = request.number("page", 1, 10**9)
    found = request.visit.organising.recorded_actions((number - 1) * _ACTIONS, _ACTIONS + 1)
    older = number + 1 if len(found) > _ACTIONS else None
    return page(request, "actions.html", actions=found[:_ACTIONS], older=older)


@routes.get("/admin/actions.csv", "admin")
def all_actions(request: WebRequest) -> Response:
    return csv_download("actions.csv", request.visit.organising.actions_as_csv())
