"""The pages that need no account."""

from functools import partial

from starlette.responses import FileResponse, Response

from arena.competition.visit import NO_LIMIT, Source
from arena.errors import Forbidden, NotFound
from arena.results.standings.scale import Scale
from arena.server.pages import page, shared
from arena.server.rating_chart import chart
from arena.server.routes import Call, Routes
from arena.site.replays import replay_script

routes = Routes()
SOURCES: dict[str, Source] = {
    "matches": "ladder",
    "challenges": "challenges",
    "final-matches": "final",
}
PAGE = 50  # matches


@routes.get("/", "anyone")
def leaderboard(call: Call) -> Response:
    board = call.visit.board
    standings, rows = board.standings, board.standings.rows
    return shared(
        call,
        "/",
        lambda: page(
            call,
            "ladder.html",
            board=board,
            rows=rows,
            scale=Scale.of([row for row in rows if not row.provisional] or rows),
            close=standings.too_close(),
            notes=standings.all_notes(),
        ),
    )


@routes.get("/start", "anyone")
def start(call: Call) -> Response:
    return page(call, "start.html", settings=call.visit.settings, url=call.visit.state.url)


@routes.get("/bot", "anyone")
def bot(call: Call) -> Response:
    visit, name = call.visit, call.text("name")
    visit.require_bot(name)

    def render() -> Response:
        rows, history = visit.board.standings.rows, visit.history(name)
        return page(
            call,
            "ladder-bot.html",
            name=name,
            row=next((row for row in rows if row.bot == name), None),
            field=len(rows),
            versions=visit.board.versions.get(name, [])[:-21:-1],
            history=history,
            chart=history and chart(history),
            matches=visit.matches(name, visit.board.last_match + 1, 12),
            faulty=visit.matches(name, visit.board.last_match + 1, 6, faults=True),
        )

    return shared(call, ("/bot", name), render) if name in visit.board.versions else render()


@routes.get("/matches", "anyone")
def matches(call: Call) -> Response:
    name, faults = call.text("bot") or None, bool(call.text("faults"))
    found = call.visit.matches(name, call.number("before", NO_LIMIT), PAGE + 1, faults)
    before = found[PAGE - 1].match if len(found) > PAGE else None
    return page(
        call, "match-list.html", name=name, faults=faults, matches=found[:PAGE], before=before
    )


def viewer(source: Source, call: Call) -> Response:
    visit, number = call.visit, call.number("match")
    record = visit.record(source, number)
    try:
        logs = visit.logs(source, number) if visit.account else []
    except Forbidden:
        logs = []
    return page(
        call,
        "match.html",
        record=record,
        logs=logs,
        source=source,
        script=f"{call.request.scope['path']}/replay.js",
    )


def script(source: Source, call: Call) -> Response:
    if call.visit.account:
        call.rates.count("replays and downloads by an account", call.visit.account.id)
    else:
        call.rates.count("replays from an address", call.address)
    record = call.visit.record(source, call.number("match"))
    return Response(
        replay_script(record, call.visit.board.disqualified), media_type="text/javascript"
    )


for _word, _source in SOURCES.items():
    routes.get(f"/{_word}/{{match}}", "anyone")(partial(viewer, _source))
    routes.get(f"/{_word}/{{match}}/replay.js", "anyone")(partial(script, _source))


@routes.get("/final/{file:path}", "anyone")
def final(call: Call) -> Response:
    folder, name = call.visit.final_site(), call.text("file") or "index.html"
    files = {path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*.*")}
    if name not in files:
        raise NotFound(
            "The final's site has no such page. If the final has just ended, wait a little."
        )
    return FileResponse(folder / name)
