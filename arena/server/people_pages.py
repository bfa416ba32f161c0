"""The organiser's pages about people: the roster, how each is getting on, and what can be done."""

from collections.abc import Sequence

from starlette.responses import Response

from arena.api.organising import Invitation, Roster, read_sent_roster
from arena.server.pages import after_action, csv_download, page
from arena.server.routes import Routes, WebRequest

routes = Routes()


# Everyone


@routes.get("/admin/people", "staff")
def people(
    request: WebRequest, notes: Sequence[str] = (), invited: Invitation | None = None
) -> Response:
    section = request.text("section")
    return page(
        request,
        "people.html",
        people=request.visit.organising.people(section),
        section=section,
        sections=request.visit.sections(),
        notes=notes,
        invited=invited,
    )


@routes.get("/admin/people.csv", "staff")
def people_as_csv(request: WebRequest) -> Response:
    return csv_download(
        "people.csv", request.visit.organising.people_as_csv(request.text("section"))
    )


@routes.post("/admin/roster", "admin", body="admin's file", again=people)
def roster(request: WebRequest) -> Response:
    _, file = request.file()
    drops = bool(request.text("replace"))
    sent = read_sent_roster(file, request.text("encoding"), request.text("columns"), drops)
    if not request.text("preview"):
        return people(request, request.visit.organising.load_roster(sent, request.text("why")))
    notes = request.visit.organising.preview_roster(sent)
    ticket = request.held.keep(request.visit.require_account().id, sent)
    return page(request, "roster.html", notes=notes, ticket=ticket)


@routes.post("/admin/roster/confirm", "admin", again=people)
def confirm_roster(request: WebRequest) -> Response:
    account = request.visit.require_account().id
    sent = request.held.get(account, Roster, request.text("ticket"))
    notes = request.visit.organising.load_roster(sent, request.text("why"))
    request.held.drop(account, Roster)
    return people(request, ["The roster is loaded.", *notes])


@routes.post("/admin/invitations", "admin", again=people)
def invitations(request: WebRequest) -> Response:
    return csv_download("invitations.csv", request.visit.organising.invite_newcomers())


@routes.post("/admin/helper", "admin", again=people)
def add_helper(request: WebRequest) -> Response:
    invited = request.visit.organising.add_helper(request.text("name"), request.text("role"))
    return people(request, invited=invited)


# One person


@routes.get("/admin/person", "staff")
def person(request: WebRequest, invited: Invitation | None = None) -> Response:
    found = request.visit.organising.person(request.number("person"))
    return page(request, "person.html", found=found, invited=invited)


@routes.post("/admin/invite", "admin", again=person)
def invite(request: WebRequest) -> Response:
    invited = request.visit.organising.invite(request.number("person"), request.text("why"))
    return person(request, invited)


@routes.post("/admin/shut-out", "admin", again=person)
def shut_out(request: WebRequest) -> Response:
    request.visit.organising.shut_out(request.number("person"), request.text("why"))
    return _back(request)


@routes.post("/admin/role", "admin", again=person)
def set_role(request: WebRequest) -> Response:
    role, why = request.text("role"), request.text("why")
    request.visit.organising.set_role(request.number("person"), role, why)
    return _back(request)


@routes.post("/admin/drop", "admin", again=person)
def drop(request: WebRequest) -> Response:
    is_dropped = not request.text("undo")
    request.visit.organising.set_dropped(request.number("person"), is_dropped, request.text("why"))
    return _back(request)


@routes.post("/admin/team", "admin", again=person)
def set_team(request: WebRequest) -> Response:
    team, why = request.text("team"), request.text("why")
    request.visit.organising.set_team(request.number("person"), team, why)
    return _back(request)


@routes.post("/admin/rename", "admin", again=person)
def rename_bot(request: WebRequest) -> Response:
    name, why = request.text("name"), request.text("why")
    request.visit.organising.rename_bot(request.number("person"), name, why)
    return _back(request)


@routes.post("/admin/extension", "admin", again=person)
def extend(request: WebRequest) -> Response:
    number = request.number("person")
    milestone, until, why = map(request.text, ("milestone", "until", "why"))
    if request.text("undo"):
        request.visit.organising.end_extension(number, milestone, why)
    else:
        request.visit.organising.extend(number, milestone, until, why)
    return _back(request)


@routes.post("/admin/hand-in", "admin", body="admin's file", again=person)
def hand_in_for(request: WebRequest) -> Response:
    number = request.number("person")
    milestone, at, why = map(request.text, ("milestone", "at", "why"))
    request.visit.organising.hand_in_for(number, request.file(), milestone, at, why)
    return _back(request)


def _back(request: WebRequest) -> Response:
    return after_action(request, "/admin/person", person=request.number("person"))
