"""The organiser's overview, their bots, and the log of actions."""

from urllib.parse import urlencode

from msgspec import Struct
from starlette.responses import Response

from arena.competition import admin, runs
from arena.server.confirming import confirmed
from arena.server.pages import after_action, csv_download, page
from arena.server.people_pages import person
from arena.server.queries import Number
from arena.server.routes import Routes, WebRequest

routes = Routes()
_ACTIONS = 100  # on a page


class _LogQuery(Struct):
    page: Number = 1


@routes.get("/admin", "staff")
def overview(request: WebRequest) -> Response:
    access = request.access
    views = [runs.run_view(access, one.name) for one in access.milestones]
    failures = request.failed_sign_ins.latest() if access.is_admin else []
    return page(request, "admin.html", found=admin.dashboard(access), runs=views, failures=failures)


@routes.get("/admin/bot", "staff")
def bot(request: WebRequest) -> Response:
    controls = admin.bot_controls(request.access, _bot(request))
    return page(request, "admin-bot.html", controls=controls)


def _bot(request: WebRequest) -> str:
    return request.access.real_name(request.text("bot")) or ""


def _where_it_came_from(request: WebRequest) -> Response:
    return person(request) if request.text("person") else bot(request)


@routes.post("/admin/bot", "admin", again=_where_it_came_from)
def act_on_bot(request: WebRequest) -> Response:
    name = _bot(request)
    milestone, action, why = map(request.text, ("milestone", "action", "why"))
    path, query = "/admin/bot", {"bot": name}
    if request.text("person"):
        path, query = "/admin/person", {"person": str(request.number("person"))}
    with confirmed(request, f"{action.capitalize()} {name}", f"{path}?{urlencode(query)}"):
        if milestone:
            admin.act_on_entrant(request.access, name, milestone, action, why)
        else:
            admin.act_on_bot(request.access, name, action, why)
    return after_action(request, path, **query)


@routes.post("/admin/refuse", "admin", again=overview)
def refuse_waiting_upload(request: WebRequest) -> Response:
    admin.refuse_waiting_upload(request.access, request.number("upload"))
    return after_action(request, "/admin")


@routes.post("/admin/lift", "admin", again=overview)
def lift(request: WebRequest) -> Response:
    admin.lift_freeze(request.access)
    return after_action(request, "/admin")


@routes.get("/admin/actions", "admin")
def actions(request: WebRequest, query: _LogQuery) -> Response:
    number = query.page
    found = admin.recorded_actions(request.access, (number - 1) * _ACTIONS, _ACTIONS + 1)
    older = number + 1 if len(found) > _ACTIONS else None
    return page(request, "actions.html", actions=found[:_ACTIONS], older=older)


@routes.get("/admin/actions.csv", "admin")
def all_actions(request: WebRequest) -> Response:
    return csv_download("actions.csv", admin.actions_as_csv(request.access))
