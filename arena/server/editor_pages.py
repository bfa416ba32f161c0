"""The editor, and an author's tries."""

from starlette.responses import JSONResponse, Response

from arena.errors import Invalid
from arena.server.pages import page, redirect
from arena.server.reference import reference
from arena.server.routes import Routes, WebRequest
from arena.site.replays import replay_script

routes = Routes()


@routes.get("/edit", "author")
def editor(request: WebRequest) -> Response:
    visit = request.visit
    tries = visit.own_tries()
    return page(
        request,
        "editor.html",
        author=visit.require_author(),
        draft=visit.draft(),
        rivals=visit.try_rivals(),
        tries=tries,
        found=visit.find_try(tries[0].id) if tries else None,
        minutes=visit.try_seconds_left() / 60,
        late=[one for one in visit.own_bot().milestones if one.is_open_late],
        reference=reference(),
        rules=visit.settings.rules,
    )


@routes.post("/edit/save", "author", body="draft", is_counted=False)
def save(request: WebRequest) -> Response:
    """If a team-mate saved first, the answer is 409, with their text."""
    request.rates.count("saves of a draft", request.visit.require_account().id)
    _, file = request.file()
    revision = request.text("revision")
    if not (revision.isascii() and revision.isdecimal() and len(revision) < 16):
        raise Invalid("Say which revision it began from.")
    is_saved, draft = request.visit.save_draft(file, int(revision))
    if is_saved:
        return JSONResponse({"revision": draft.revision})
    return JSONResponse({"error": "It was changed elsewhere.", **draft._asdict()}, 409)


@routes.post("/tries", "author", body="try", again=editor)
def ask_for_try(request: WebRequest) -> Response:
    filename, file = request.file()
    stored = request.visit.store_try(filename, file, request.text("against"))
    return redirect(f"/tries/{stored.id}")


@routes.get("/tries/{id}", "member")
def try_page(request: WebRequest) -> Response:
    return page(request, "try.html", found=request.visit.find_try(request.number("id")))


@routes.get("/tries/{id}/{which}", "member")
def viewer(request: WebRequest) -> Response:
    record, log = request.visit.try_replay(request.number("id"), request.text("which"))
    script = f"{request.path}/replay.js"
    return page(request, "match.html", record=record, logs=[log], source="try", script=script)


@routes.get("/tries/{id}/{which}/replay.js", "member")
def script(request: WebRequest) -> Response:
    request.rates.count("replays and downloads by an account", request.visit.require_account().id)
    record, _ = request.visit.try_replay(request.number("id"), request.text("which"))
    return Response(replay_script(record), media_type="text/javascript")
