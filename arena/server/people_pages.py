"""The organiser's pages about people: the roster, how each is getting on, and what can be done."""

from collections.abc import Sequence
from contextlib import AbstractContextManager

from starlette.responses import Response

from arena.competition import invitations, people, person_actions, rosters, runs
from arena.competition.invitations import Invitation
from arena.competition.rosters import read_sent_roster
from arena.course.consequences import Question
from arena.server.confirming import confirmed, sent_file
from arena.server.pages import after_action, csv_download, page
from arena.server.routes import Routes, WebRequest

routes = Routes()


# Everyone


@routes.get("/admin/people", "staff")
def everyone(
    request: WebRequest, notes: Sequence[str] = (), invited: Invitation | None = None
) -> Response:
    section = request.text("section")
    return page(
        request,
        "people.html",
        people=people.progress(request.access, section),
        section=section,
        sections=people.sections(request.access),
        notes=notes,
        invited=invited,
    )


@routes.get("/admin/people.csv", "staff")
def people_as_csv(request: WebRequest) -> Response:
    found = people.progress(request.access, request.text("section"))
    return csv_download("people.csv", people.as_csv(found))


@routes.post("/admin/roster", "admin", body="admin's file", again=everyone)
def roster(request: WebRequest) -> Response:
    _, file = sent_file(request)
    drops = bool(request.text("replace"))
    sent = read_sent_roster(file, request.text("encoding"), request.text("columns"), drops)
    with confirmed(request, "Load this roster", "/admin/people") as question:
        question.is_always_asked = True  # since a file may be misread
        question.notes = rosters.load(
            request.access, sent, request.text("why"), request.text("since")
        )
    return everyone(request, ["The roster is loaded.", *question.notes])


@routes.post("/admin/invitations", "admin", again=everyone)
def invite_newcomers(request: WebRequest) -> Response:
    invited = person_actions.invite_newcomers(request.access)
    return csv_download("invitations.csv", invitations.as_csv(invited))


@routes.post("/admin/helper", "admin", again=everyone)
def add_helper(request: WebRequest) -> Response:
    name, role = request.text("name"), request.text("role")
    with confirmed(request, f"Change the role of {name}", "/admin/people") as question:
        question.notes = person_actions.who_has_name(request.access, name, role)
        question.is_always_asked = bool(question.notes)
        invited = person_actions.add_helper(request.access, name, role)
    return everyone(request, invited=invited)


# One person


@routes.get("/admin/person", "staff")
def person(request: WebRequest, invited: Invitation | None = None) -> Response:
    found = people.person_page(request.access, request.number("person"))
    return page(request, "person.html", found=found, invited=invited)


@routes.get("/admin/result", "admin")
def result(request: WebRequest) -> Response:
    whose = people.find_person(request.access, request.number("person"))
    html = runs.own_result(request.access, request.milestone, whose.number)
    return page(request, "result.html", name=request.milestone, html=html, whose=whose)


@routes.post("/admin/invite", "admin", again=person)
def invite(request: WebRequest) -> Response:
    invited = person_actions.invite(request.access, request.number("person"), request.text("why"))
    return person(request, invited)


@routes.post("/admin/shut-out", "admin", again=person)
def shut_out(request: WebRequest) -> Response:
    person_actions.shut_out(request.access, request.number("person"), request.text("why"))
    return _back(request)


@routes.post("/admin/role", "admin", again=person)
def set_role(request: WebRequest) -> Response:
    role, why = request.text("role"), request.text("why")
    person_actions.set_role(request.access, request.number("person"), role, why)
    return _back(request)


@routes.post("/admin/drop", "admin", again=person)
def drop(request: WebRequest) -> Response:
    is_dropped = not request.text("undo")
    with _confirmed(request, "Drop {}" if is_dropped else "Bring back {}"):
        person_actions.set_dropped(
            request.access, request.number("person"), is_dropped, request.text("why")
        )
    return _back(request)


@routes.post("/admin/team", "admin", again=person)
def set_team(request: WebRequest) -> Response:
    number = request.number("person")
    team, why, since = map(request.text, ("team", "why", "since"))
    with _confirmed(request, "Change the team of {}") as question:
        question.notes = person_actions.set_team(request.access, number, team, why, since)
    return _back(request)


@routes.post("/admin/rename", "admin", again=person)
def rename_bot(request: WebRequest) -> Response:
    name, why = request.text("name"), request.text("why")
    person_actions.rename_bot(request.access, request.number("person"), name, why)
    return _back(request)


@routes.post("/admin/extension", "admin", again=person)
def extend(request: WebRequest) -> Response:
    number = request.number("person")
    milestone, until, why = map(request.text, ("milestone", "until", "why"))
    if request.text("undo"):
        with _confirmed(request, "Take back the extension of {}"):
            person_actions.end_extension(request.access, number, milestone, why)
    else:
        with _confirmed(request, "Give {} an extension"):
            person_actions.extend(request.access, number, milestone, until, why)
    return _back(request)


@routes.post("/admin/hand-in", "admin", body="admin's file", again=person)
def hand_in_for(request: WebRequest) -> Response:
    number = request.number("person")
    milestone, at, why = map(request.text, ("milestone", "at", "why"))
    with _confirmed(request, "Hand in for {}"):
        person_actions.hand_in_for(request.access, number, sent_file(request), milestone, at, why)
    return _back(request)


def _confirmed(request: WebRequest, what: str) -> AbstractContextManager[Question]:
    found = people.find_person(request.access, request.number("person"))
    return confirmed(request, what.format(found.name), f"/admin/person?person={found.number}")


def _back(request: WebRequest) -> Response:
    return after_action(request, "/admin/person", person=request.number("person"))
