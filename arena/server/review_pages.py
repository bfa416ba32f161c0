"""An author's reviews, and the replays that they mark."""

from starlette.responses import Response

from arena.competition import reviews
from arena.results.review import words
from arena.results.review.example_cards import as_cards
from arena.server.pages import page, redirect
from arena.server.routes import Routes, WebRequest
from arena.site.replays import replay_script

routes = Routes()


@routes.post("/reviews", "author")
def ask_for_review(request: WebRequest) -> Response:
    try_id = request.number("try") if request.text("try") else None
    return redirect(f"/reviews/{reviews.ask_for_review(request.access, try_id).id}")


@routes.get("/reviews/{id}", "member")
def review(request: WebRequest) -> Response:
    access = request.access
    found = reviews.find_review(access, request.number("id"))
    return page(
        request,
        "review.html",
        found=found,
        tried=reviews.reviewed_try(access, found.stored),
        bot=access.shown(found.findings.bot) if found.findings else None,
        words=words,
        as_cards=as_cards,
    )


@routes.get("/reviews/{id}/{match}", "member")
def viewer(request: WebRequest) -> Response:
    record, _ = reviews.reviewed_match(
        request.access, request.number("id"), request.number("match")
    )
    script = f"{request.path}/replay.js"
    return page(request, "match.html", record=record, logs=[], source="review", script=script)


@routes.get("/reviews/{id}/{match}/replay.js", "member")
def script(request: WebRequest) -> Response:
    request.rates.count("replays and downloads by an account", request.access.require_account().id)
    record, costly = reviews.reviewed_match(
        request.access, request.number("id"), request.number("match")
    )
    return Response(replay_script(record, costly=costly), media_type="text/javascript")
