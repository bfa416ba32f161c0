"""The editor, its draft's history, and an author's tries."""

from datetime import datetime

from starlette.responses import JSONResponse, Response

from arena.competition import draft_history, drafts, own_bot, reviews, tries
from arena.competition.access import Access
from arena.competition.differences import differences
from arena.results.review import words
from arena.server.pages import page, redirect
from arena.server.reference import reference
from arena.server.routes import Routes, WebRequest
from arena.site.replays import replay_script
from arena.store.drafts import Save
from arena.wording import moment

routes = Routes()


@routes.get("/edit", "author")
def editor(request: WebRequest) -> Response:
    access = request.access
    own = tries.own_tries(access)
    return page(
        request,
        "editor.html",
        rivals=tries.rivals(access),
        usual_rival=tries.usual_rival(access),
        tries=own,
        found=tries.find_try(access, own[0].id) if own else None,
        minutes=tries.seconds_left(access) / 60,
        reference=reference(),
        rules=access.ladder.settings.rules,
        **_what_may_change(access),
    )


@routes.get("/edit/news", "author")
def news(request: WebRequest) -> Response:
    """The parts that an open editor keeps up to date."""
    return page(request, "editor-news.html", **_what_may_change(request.access))


def _what_may_change(access: Access) -> dict[str, object]:
    draft = drafts.own_draft(access)
    milestones = own_bot.own_milestones(access, access.person or 0)
    return {
        "draft": draft,
        "saved_by": _saved_by(access, draft) if draft.person != access.person else None,
        "late": [one for one in milestones if one.is_open_late],
        "advised": reviews.advice_to_take(access),
        "words": words,
    }


def _saved_by(access: Access, draft: Save) -> str | None:
    if not draft.saved:
        return None
    when = moment(datetime.fromtimestamp(draft.saved, access.spec.server.zone))
    return f"{drafts.who_saved(access, draft)} saved the draft at {when}."


@routes.post("/edit/save", "author", body="draft", is_counted=False)
def save(request: WebRequest) -> Response:
    """If the draft was changed elsewhere, the answer is 409, with its text."""
    access = request.access
    request.rates.count("saves of a draft", access.require_account().id)
    text = drafts.read_text(request.file()[1])
    sent = drafts.Sent(
        revision=request.count("revision"),
        tabs=request.text("tabs")[:200].split() or ["unnamed"],
        sequence=request.count("sequence"),
        is_typed=not request.text("untouched"),
    )
    draft = drafts.save_draft(access, text, sent)
    if draft.text == text:
        return JSONResponse({"revision": draft.revision})
    other = {
        "error": _saved_by(access, draft) or "The draft was changed elsewhere.",
        "revision": draft.revision,
        "text": draft.text,
        "differences": differences(text, draft.text),
    }
    return JSONResponse(other, 409)


@routes.get("/edit/history", "author")
def history(request: WebRequest) -> Response:
    access = request.access
    texts = draft_history.history(access)
    return page(request, "draft-history.html", texts=texts, draft=drafts.own_draft(access))


@routes.get("/edit/history/{key}", "author")
def earlier(request: WebRequest) -> Response:
    access = request.access
    request.rates.count("replays and downloads by an account", access.require_account().id)
    found = draft_history.find(access, request.text("key"))
    text = found.read()
    lines = differences(drafts.own_draft(access).text, text)
    return page(request, "draft-earlier.html", found=found, text=text, lines=lines)


@routes.post("/edit/history/{key}", "author", again=history)
def load(request: WebRequest) -> Response:
    draft_history.load(request.access, request.text("key"))
    return redirect("/edit")


@routes.post("/edit/advice", "author", again=editor)
def take_advice(request: WebRequest) -> Response:
    reviews.take_advice(request.access, request.number("review"), request.number("advice"))
    return redirect("/edit#try")


@routes.post("/tries", "author", body="try", again=editor)
def ask_for_try(request: WebRequest) -> Response:
    filename, file = request.file()
    stored = tries.store_try(request.access, filename, file, request.text("against"))
    return redirect(f"/tries/{stored.id}")


@routes.get("/tries/{id}", "member")
def try_page(request: WebRequest) -> Response:
    return page(request, "try.html", found=tries.find_try(request.access, request.number("id")))


@routes.get("/tries/{id}/{which}", "member")
def viewer(request: WebRequest) -> Response:
    record, log = tries.try_replay(request.access, request.number("id"), request.text("which"))
    script = f"{request.path}/replay.js"
    return page(request, "match.html", record=record, logs=[log], source="try", script=script)


@routes.get("/tries/{id}/{which}/replay.js", "member")
def script(request: WebRequest) -> Response:
    request.rates.count("replays and downloads by an account", request.access.require_account().id)
    record, _ = tries.try_replay(request.access, request.number("id"), request.text("which"))
    return Response(replay_script(record), media_type="text/javascript")
