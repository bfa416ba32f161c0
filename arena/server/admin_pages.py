"""The organiser's pages."""

from collections.abc import Sequence

from starlette.responses import Response

from arena.competition import admin
from arena.competition.invitations import Invitation, as_csv
from arena.server.pages import csv_download, page, redirect
from arena.server.routes import Call, Routes

routes = Routes()
_ACTIONS = 100  # on a page


@routes.get("/admin", "admin")
def overview(call: Call) -> Response:
    return page(call, "admin.html", found=admin.dashboard(call.visit))


@routes.post("/admin/bot", "admin", again=overview)
def act_on_bot(call: Call) -> Response:
    admin.act_on_bot(call.visit, *map(call.text, ("bot", "action", "why")))
    return redirect("/admin#bots")


@routes.post("/admin/lift", "admin", again=overview)
def lift(call: Call) -> Response:
    admin.lift_freeze(call.visit)
    return redirect("/admin")


@routes.post("/admin/final", "admin", again=overview)
def start_final(call: Call) -> Response:
    admin.start_final(call.visit)
    return redirect("/admin")


@routes.post("/admin/publish", "admin", again=overview)
def publish(call: Call) -> Response:
    admin.publish_final(call.visit, not call.text("hide"))
    return redirect("/admin")


@routes.get("/admin/gradebook.csv", "admin")
def gradebook(call: Call) -> Response:
    event, table = admin.grades(call.visit)
    return csv_download(f"gradebook-{event}.csv", table)


@routes.get("/admin/people", "admin")
def people(call: Call, notes: Sequence[str] = (), invited: Invitation | None = None) -> Response:
    return page(call, "people.html", people=admin.people(call.visit), notes=notes, invited=invited)


@routes.post("/admin/roster", "admin", body="roster", again=people)
def roster(call: Call) -> Response:
    return people(
        call, admin.take_roster(call.visit, call.file()[1], call.text("encoding") or None)
    )


@routes.post("/admin/invitations", "admin", again=people)
def invitations(call: Call) -> Response:
    return csv_download("invitations.csv", as_csv(admin.invite_newcomers(call.visit)))


@routes.post("/admin/invite", "admin", again=people)
def invite(call: Call) -> Response:
    return people(call, invited=admin.invite_one(call.visit, call.number("person")))


@routes.post("/admin/shut-out", "admin", again=people)
def shut_out(call: Call) -> Response:
    admin.shut_out(call.visit, call.number("person"))
    return redirect("/admin/people")


@routes.get("/admin/actions", "admin")
def actions(call: Call) -> Response:
    number = call.number("page", 1, 10**9)
    found = admin.recorded_actions(call.visit, (number - 1) * _ACTIONS, _ACTIONS + 1)
    older = number + 1 if len(found) > _ACTIONS else None
    return page(call, "actions.html", actions=found[:_ACTIONS], older=older)
