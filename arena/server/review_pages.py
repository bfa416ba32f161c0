"""An author's reviews, and the replays that they mark."""

from starlette.responses import Response

from arena.results.review import words
from arena.server.pages import page, redirect
from arena.server.routes import Routes, WebRequest
from arena.site.replays import replay_script

routes = Routes()


@routes.post("/reviews", "author")
def ask_for_review(request: WebRequest) -> Response:
    try_id = request.number("try") if request.text("try") else None
    return redirect(f"/reviews/{request.visit.ask_for_review(try_id).id}")


@routes.get("/reviews/{id}", "member")
def review(request: WebRequest) -> Response:
    found = request.visit.find_review(request.number("id"))
    return page(request, "review.html", found=found, words=words)


@routes.get("/reviews/{id}/{match}", "member")
def viewer(request: WebRequest) -> Response:
    record, _ = request.visit.reviewed_match(request.number("id"), request.number("match"))
    script = f"{request.path}/replay.js"
    return page(request, "match.html", record=record, logs=[], source="review", script=script)


@routes.get("/reviews/{id}/{match}/replay.js", "member")
def script(request: WebRequest) -> Response:
    request.rates.count("replays and downloads by an account", request.visit.require_account().id)
    record, costly = request.visit.reviewed_match(request.number("id"), request.number("match"))
    return Response(replay_script(record, costly=costly), media_type="text/javascript")
