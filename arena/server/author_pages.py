"""An author's own pages."""

import io
from collections import Counter
from collections.abc import Sequence

from starlette.responses import Response

from arena.api.visit import NO_LIMIT
from arena.bots.archives import write_zip
from arena.records import Summary
from arena.server.pages import download, page, redirect
from arena.server.public_pages import PAGE
from arena.server.routes import Routes, WebRequest

routes = Routes()


@routes.get("/me", "author")
def me(request: WebRequest) -> Response:
    visit = request.visit
    own = visit.own_bot()
    bot = own.author.bot
    matches = visit.matches(bot, NO_LIMIT, 8) if own.versions else []
    faulty = visit.own_matches(bot, NO_LIMIT, 8, faults=True)
    return page(
        request,
        "me.html",
        name=bot,
        own=own,
        matches=matches,
        faulty=faulty,
        reviews=visit.own_reviews(),
        outcome_of=_outcome,
    )


def _outcome(matches: Sequence[Summary], own: str) -> str:
    """Who came out ahead in a challenge, by their mean places."""
    places = Counter[str]()
    for match in matches:
        places.update({seat.name: match.shown_place(seat) for seat in match.seats})
    ours = places.pop(own)
    sides = {
        "ahead of": [name for name, sum_ in places.items() if sum_ > ours],
        "level with": [name for name, sum_ in places.items() if sum_ == ours],
        "behind": [name for name, sum_ in places.items() if sum_ < ours],
    }
    said = "; ".join(f"{side} {', '.join(names)}" for side, names in sides.items() if names)
    return f"Yours came out {said}."


@routes.post("/me/upload", "author", body="bot", again=me)
def upload(request: WebRequest) -> Response:
    filename, file = request.file()
    request.visit.store_upload(filename, file, request.arrived, request.text("milestone"))
    return redirect("/me")


@routes.post("/me/version", "author", again=me)
def go_back(request: WebRequest) -> Response:
    request.rates.count("returns to an earlier version", request.visit.require_author().number)
    request.visit.go_back(request.number("version"), request.arrived)
    return redirect("/me")


@routes.post("/me/challenge", "author", again=me)
def challenge(request: WebRequest) -> Response:
    request.visit.store_challenge([str(name) for name in request.form.getlist("rival")])
    return redirect("/me#challenges")


@routes.get("/me/result", "member")
def result(request: WebRequest) -> Response:
    milestone = request.text("milestone")
    return page(request, "result.html", name=milestone, html=request.visit.own_result(milestone))


@routes.get("/code", "member")
def code(request: WebRequest) -> Response:
    request.rates.count("replays and downloads by an account", request.visit.require_account().id)
    version = request.number("version")
    packed = io.BytesIO()
    write_zip(request.visit.code(request.text("bot"), version), packed)
    return download(f"bot-{version}.zip", packed.getvalue(), "application/zip")


@routes.get("/logs", "member")
def logs(request: WebRequest) -> Response:
    """A bot's matches with no places or scores, so that it is of use during the freeze too."""
    name = request.text("bot")
    faults = bool(request.text("faults"))
    found = request.visit.own_matches(name, request.number("before", NO_LIMIT), PAGE + 1, faults)
    before = found[PAGE - 1].match if len(found) > PAGE else None
    return page(
        request, "log-list.html", name=name, faults=faults, matches=found[:PAGE], before=before
    )


@routes.get("/logs/{match}", "member")
def log(request: WebRequest) -> Response:
    number = request.number("match")
    return page(request, "log.html", number=number, logs=request.visit.logs("ladder", number))
