"""The pages that need no account."""

import sysconfig
from functools import partial
from importlib.util import find_spec

from starlette.responses import FileResponse, Response

from arena.competition import people, runs, viewing
from arena.competition.access import Source
from arena.counting.facts import FINAL
from arena.errors import Forbidden, NotFound
from arena.results.standings.scale import Scale
from arena.server import wheel
from arena.server.pages import download, page, shared, with_menu, with_own_bot
from arena.server.queries import MatchQuery
from arena.server.rating_chart import chart
from arena.server.reference import reference
from arena.server.routes import Routes, WebRequest
from arena.site.replays import replay_script
from arena.store.ladder import Only

routes = Routes()
_SOURCES: dict[str, Source] = {"matches": "ladder", "challenges": "challenges"}
_WHEEL = f"/download/{wheel.NAME}"
PAGE = 50  # matches
_VERSIONS = 20  # on a bot's page


@routes.get("/", "anyone")
def leaderboard(request: WebRequest) -> Response:
    board = request.access.board
    standings = board.standings
    section = request.text("section")

    def render() -> Response:
        sections = people.sections(request.access) if request.access.sees_real_names else []
        rows = standings.rows
        if section and section not in sections:
            raise NotFound("There is no such section. The leaderboard lists them.")
        if section:
            bots = people.bots_of_section(request.access, section)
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

    return with_own_bot(request, shared(request, ("/", section, request.access.changes), render))


@routes.get("/start", "anyone")
def start(request: WebRequest) -> Response:
    return page(
        request,
        "start.html",
        settings=request.access.ladder.settings,
        url=request.access.state.url,
        wheel=_WHEEL,
        reference=reference(),
        python=sysconfig.get_python_version(),
        has_numba=find_spec("numba") is not None,
    )


@routes.get(_WHEEL, "anyone")
def wheel_file(request: WebRequest) -> Response:
    request.rates.count("replays from an address", request.address)
    return download(wheel.NAME, wheel.wheel(), "application/zip")


@routes.get("/bot", "anyone")
def bot(request: WebRequest) -> Response:
    access = request.access
    name = viewing.find_bot(access, request.text("name"))

    def render() -> Response:
        rows = access.board.standings.rows
        history = viewing.history(access, name)
        return page(
            request,
            "ladder-bot.html",
            name=name,
            row=next((row for row in rows if row.bot == name), None),
            field=rows,
            versions=access.board.versions.get(name, [])[-_VERSIONS:][::-1],
            history=history,
            chart=chart(history) if history else None,
            matches=viewing.matches(access, name, access.board.last_match + 1, 12, Only()),
            faulty=viewing.matches(access, name, access.board.last_match + 1, 6, Only(faults=True)),
        )

    return shared(request, ("/bot", name), render) if name in access.board.versions else render()


@routes.get("/matches", "anyone")
def matches(request: WebRequest, query: MatchQuery) -> Response:
    name = viewing.find_bot(request.access, query.bot) if query.bot else None
    only = query.only(faults=bool(request.text("faults")))
    found = viewing.matches(request.access, name, query.before, PAGE + 1, only)
    before = found[PAGE - 1].match if len(found) > PAGE else None
    return page(
        request, "match-list.html", name=name, only=only, matches=found[:PAGE], before=before
    )


def viewer(source: Source, request: WebRequest) -> Response:
    access = request.access
    number = request.number("match")
    record = viewing.record(access, source, number)
    try:
        logs = viewing.logs(access, source, number) if access.account else []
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
    if request.access.account:
        request.rates.count("replays and downloads by an account", request.access.account.id)
    else:
        request.rates.count("replays from an address", request.address)
    record = viewing.record(request.access, source, request.number("match"))
    return Response(
        replay_script(record, request.access.board.disqualified), media_type="text/javascript"
    )


for _word, _source in _SOURCES.items():
    routes.get(f"/{_word}/{{match}}", "anyone")(partial(viewer, _source))
    routes.get(f"/{_word}/{{match}}/replay.js", "anyone")(partial(script, _source))


@routes.get("/final/{file:path}", "anyone")
def final(request: WebRequest) -> Response:
    """Results were once published at this address."""
    return _from_site(request, FINAL)


@routes.get("/results/{milestone}/{file:path}", "anyone")
def results(request: WebRequest) -> Response:
    return _from_site(request, request.milestone)


def _from_site(request: WebRequest, milestone: str) -> Response:
    folder = runs.site(request.access, milestone)
    name = request.text("file") or "index.html"
    files = {path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*.*")}
    if name not in files:
        raise NotFound("These results have no such page. If they are new, wait a little.")
    path = folder / name
    return with_menu(request, path) if path.suffix == ".html" else FileResponse(path)
