"""An author's own pages."""

import io
from collections import Counter
from collections.abc import Sequence

from starlette.responses import Response

from arena.bots.archives import write_zip
from arena.competition import challenges, own_bot, reviews, runs, uploads, viewing
from arena.competition.access import NO_LIMIT
from arena.records import Summary
from arena.server.pages import download, page, redirect
from arena.server.public_pages import PAGE
from arena.server.queries import MatchQuery
from arena.server.routes import Routes, WebRequest
from arena.store.ladder import Only

routes = Routes()


@routes.get("/me", "author")
def me(request: WebRequest) -> Response:
    access = request.access
    own = own_bot.own_bot(access)
    bot = own.name
    matches = viewing.matches(access, bot, NO_LIMIT, 8, Only()) if own.versions else []
    faulty = viewing.own_matches(access, bot, NO_LIMIT, 8, faults=True)
    return page(
        request,
        "me.html",
        name=bot,
        own=own,
        matches=matches,
        faulty=faulty,
        reviews=reviews.own_reviews(access),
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
    uploads.store_upload(request.access, filename, file, request.arrived, request.text("milestone"))
    return redirect("/me")


@routes.post("/me/version", "author", again=me)
def go_back(request: WebRequest) -> Response:
    request.rates.count("returns to an earlier version", request.access.require_author().number)
    version = request.number("version")
    uploads.go_back(request.access, version, request.arrived, request.text("milestone"))
    return redirect("/me")


@routes.post("/me/name", "author", again=me)
def choose_name(request: WebRequest) -> Response:
    request.rates.count("tries at a public name", request.access.require_author().number)
    own_bot.set_public_name(request.access, request.text("name"))
    return redirect("/me")


@routes.post("/me/challenge", "author", again=me)
def challenge(request: WebRequest) -> Response:
    challenges.store_challenge(
        request.access, [str(name) for name in request.form.getlist("rival")]
    )
    return redirect("/me#challenges")


@routes.get("/me/result", "member")
def result(request: WebRequest) -> Response:
    milestone = request.milestone
    html = runs.own_result(request.access, milestone, request.access.person)
    return page(request, "result.html", name=milestone, html=html, whose=None)


@routes.get("/code", "member")
def code(request: WebRequest) -> Response:
    request.rates.count("replays and downloads by an account", request.access.require_account().id)
    version = request.number("version")
    packed = io.BytesIO()
    write_zip(viewing.code(request.access, request.text("bot"), version), packed)
    return download(f"bot-{version}.zip", packed.getvalue(), "application/zip")


@routes.get("/logs", "member")
def logs(request: WebRequest, query: MatchQuery) -> Response:
    """A bot's matches with no places or scores, so that it is of use during the freeze too."""
    name = query.bot
    faults = bool(request.text("faults"))
    found = viewing.own_matches(request.access, name, query.before, PAGE + 1, faults)
    before = found[PAGE - 1].match if len(found) > PAGE else None
    return page(
        request, "log-list.html", name=name, faults=faults, matches=found[:PAGE], before=before
    )


@routes.get("/logs/{match}", "member")
def log(request: WebRequest) -> Response:
    number = request.number("match")
    return page(
        request, "log.html", number=number, logs=viewing.logs(request.access, "ladder", number)
    )
