"""An author's own pages."""

import io

from starlette.responses import Response

from arena.bots.archives import write_zip
from arena.competition import authoring
from arena.competition.visit import NO_LIMIT
from arena.server.pages import download, page, redirect
from arena.server.public_pages import PAGE
from arena.server.routes import Call, Routes

routes = Routes()


@routes.get("/me", "author")
def me(call: Call) -> Response:
    visit, bot = call.visit, call.visit.author.bot
    own = authoring.overview(visit)
    matches = visit.matches(bot, NO_LIMIT, 8) if own.versions else []
    faulty = visit.own_matches(bot, NO_LIMIT, 8, faults=True)
    return page(call, "me.html", name=bot, own=own, matches=matches, faulty=faulty)


@routes.post("/me/upload", "author", body="bot", again=me)
def upload(call: Call) -> Response:
    authoring.upload(call.visit, *call.file(), call.arrived)
    return redirect("/me")


@routes.post("/me/version", "author", again=me)
def go_back(call: Call) -> Response:
    authoring.go_back(call.visit, call.number("version"))
    return redirect("/me")


@routes.post("/me/challenge", "author", again=me)
def challenge(call: Call) -> Response:
    authoring.challenge(call.visit, [str(name) for name in call.form.getlist("rival")])
    return redirect("/me#challenges")


@routes.get("/code", "member")
def code(call: Call) -> Response:
    assert call.visit.account
    call.rates.count("replays and downloads by an account", call.visit.account.id)
    version, packed = call.number("version"), io.BytesIO()
    write_zip(call.visit.code(call.text("bot"), version), packed)
    return download(f"bot-{version}.zip", packed.getvalue(), "application/zip")


@routes.get("/logs", "member")
def logs(call: Call) -> Response:
    """A bot's matches with no places or scores, so that it is of use during the freeze too."""
    name, faults = call.text("bot"), bool(call.text("faults"))
    found = call.visit.own_matches(name, call.number("before", NO_LIMIT), PAGE + 1, faults)
    before = found[PAGE - 1].match if len(found) > PAGE else None
    return page(
        call, "log-list.html", name=name, faults=faults, matches=found[:PAGE], before=before
    )


@routes.get("/logs/{match}", "member")
def log(call: Call) -> Response:
    number = call.number("match")
    return page(call, "log.html", number=number, logs=call.visit.logs("ladder", number))
