"""The pages that need no account."""

from functools import partial
from importlib.util import find_spec

from starlette.responses import FileResponse, Response

from arena.api.visit import NO_LIMIT, Only, Source
from arena.errors import Forbidden, NotFound
from arena.results.standings.scale import Scale
from arena.server import wheel
from arena.server.pages import download, page, shared
from arena.server.rating_chart import chart
from arena.server.reference import reference
from arena.server.routes import Routes, WebRequest
from arena.site.replays import replay_script

routes = Routes()
SOURCES: dict[str, Source] = {
    "matches": "ladder",
    "challenges": "challenges",
    "final-matches": "final",
}
_WHEEL = f"/download/{wheel.NAME}"
PAGE = 50  # matches
_VERSIONS = 20  # on a bot's page


@routes.get("/", "anyone")
def leaderboard(request: WebRequest) -> Response:
    board = request.visit.board
    standings = board.standings
    section = request.text("section")

    def render() -> Response:
        sections = request.visit.sections()
        rows = standings.rows
        if section and section not in sections:
            raise NotFound("There is no such section. The leaderboard lists them.")
        if section:
            bots = request.visit.bots_of_section(section)
            rows = [row for row in rows if row.bot in bots]
        return page(
            request,
            "ladder.html",
            board=board,
            section=section,
            sections=sections,
            rows=rows,
            scale=Scale.of([row for row in rows if not row.provisional] or rows),
            close=standings.too_close(),
            notes=standings.all_notes(),
        )

    return shared(request, ("/", section, request.visit.changes), render)


@routes.get("/start", "anyone")
def start(request: WebRequest) -> Response:
    return page(
        request,
        "start.html",
        settings=request.visit.settings,
        url=request.visit.state.url,
        wheel=_WHEEL,
        reference=reference(),
        has_numba=find_spec("numba") is not None,
    )


@routes.get(_WHEEL, "anyone")
def wheel_file(request: WebRequest) -> Response:
    request.rates.count("replays from an address", request.address)
    return download(wheel.NAME, wheel.wheel(), "application/zip")


@routes.get("/bot", "anyone")
def bot(request: WebRequest) -> Response:
    visit = request.visit
    name = visit.find_bot(request.text("name"))

    def render() -> Response:
        rows = visit.board.standings.rows
        history = visit.history(name)
        return page(
            request,
            "ladder-bot.html",
            name=name,
            row=next((row for row in rows if row.bot == name), None),
            field=rows,
            versions=visit.board.versions.get(name, [])[-_VERSIONS:][::-1],
            history=history,
            chart=chart(history) if history else None,
            matches=visit.matches(name, visit.board.last_match + 1, 12),
            faulty=visit.matches(name, visit.board.last_match + 1, 6, Only(faults=True)),
        )

    return shared(request, ("/bot", name), render) if name in visit.board.versions else render()


@routes.get("/matches", "anyone")
def matches(request: WebRequest) -> Response:
    name = request.visit.find_bot(request.text("bot")) if request.text("bot") else None
    only = request.match_filter()
    found = request.visit.matches(name, request.number("before", NO_LIMIT), PAGE + 1, only)
    before = found[PAGE - 1].match if len(found) > PAGE else None
    return page(
        request, "match-list.html", name=name, only=only, matches=found[:PAGE], before=before
    )


def viewer(source: Source, request: WebRequest) -> Response:
    visit = request.visit
    number = request.number("match")
    record = visit.record(source, number)
    try:
        logs = visit.logs(source, number) if visit.account else []
    except Forbidden:
        logs = []
    return page(
        request,
        "match.html",
        record=record,
        logs=logs,
        source=source,
        script=f"{request.path}/replay.js",
    )


def script(source: Source, request: WebRequest) -> Response:
    if request.visit.account:
        request.rates.count("replays and downloads by an account", request.visit.account.id)
    else:
        request.rates.count("replays from an address", request.address)
    record = request.visit.record(source, request.number("match"))
    return Response(
        replay_script(record, request.visit.board.disqualified), media_type="text/javascript"
    )


for _word, _source in SOURCES.items():
    routes.get(f"/{_word}/{{match}}", "anyone")(partial(viewer, _source))
    routes.get(f"/{_word}/{{match}}/replay.js", "anyone")(partial(script, _source))


@routes.get("/final/{file:path}", "anyone")
def final(request: WebRequest) -> Response:
    return _from_site(request, "")


@routes.get("/results/{milestone}/{file:path}", "anyone")
def results(request: WebRequest) -> Response:
    return _from_site(request, request.text("milestone"))


def _from_site(request: WebRequest, milestone: str) -> Response:
    folder = request.visit.site(milestone)
    name = request.text("file") or "index.html"
    files = {path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*.*")}
    if name not in files:
        raise NotFound("These results have no such page. If they are new, wait a little.")
    return FileResponse(folder / name)
