"""A person at the table. The page only draws: every rule is applied on this side."""

import hashlib
from typing import Any

from starlette.responses import Response

from arena.api.serving import SAMPLES, LocalTable, Offer, PersonsTable
from arena.errors import Conflict, NotFound
from arena.records import Record
from arena.results.name_parts import name_parts
from arena.server.pages import page, redirect
from arena.server.routes import Routes, WebRequest
from arena.site.replays import replay_script, result_data
from swoop.cards import write_cards
from swoop.rules import MAX_PLAYERS

routes = Routes()
_RECENT = 20  # frames, for a page that has just been loaded


@routes.get("/play", "anyone")
def play(request: WebRequest) -> Response:
    try:
        table = _table(request)
    except NotFound:
        return choose(request)
    if request.text("against"):
        return choose(request)
    return page(request, "play.html", rules=table.rules, samples=table.samples, mark=_mark(request))


@routes.get("/play/new", "anyone")
def choose(request: WebRequest) -> Response:
    bots, default, rules = _offer(request)
    if request.text("against") in bots:
        default = [request.text("against"), *default[1:]]
    empty_seats = [""] * (MAX_PLAYERS - 1 - len(default))
    where = ", of the ladder" if request.account else ""
    return page(
        request,
        "play-setup.html",
        offered=SAMPLES | {name: name + where for name in bots},
        chosen=[*default, *empty_seats],
        rule_sets=request.host.lobby.rule_sets,
        preset=rules,
        is_playing=request.host.lobby.is_playing(_key(request)),
    )


@routes.post("/play/new", "anyone", again=choose)
def sit_down(request: WebRequest) -> Response:
    lobby = request.host.lobby
    who = request.account.id if request.account else request.address
    request.rates.count("new tables", who)
    words = [str(word) for word in request.form.getlist("opponent") if word]
    key = lobby.open(words, _offer(request).bots, request.text("rules"), who, _key(request))
    response = redirect("/play")
    request.set_cookie(response, _cookie(request), key, 86_400)
    return response


@routes.post("/play/leave", "anyone")
def leave(request: WebRequest) -> Response:
    request.host.lobby.leave(_key(request))
    return redirect("/play")


@routes.get("/play/state", "anyone")
def state(request: WebRequest) -> dict[str, Any]:
    """`next` counts frames from 1."""
    table = _table(request)
    # These three are read before the frames, which are then sure to reach as far.
    is_running = table.is_running
    turn = table.turn
    record = table.record
    first = request.number("next", max(1, len(table.frames) - _RECENT))
    frames = table.frames[first - 1 :]
    return {
        "names": table.names,
        "parts": [name_parts(name, table.names) for name in table.names],
        "swoopCards": write_cards(table.rules.swoop_ranks),
        "frames": frames,
        "next": first + len(frames),
        "turn": turn,
        "result": result_data(record) if record else None,
        "failed": not (is_running or record),
        "why": table.why_closed,
    }


@routes.post("/play/move", "anyone", is_counted=False)
def move(request: WebRequest) -> dict[str, Any]:
    _table(request).move(request.number("turn"), request.text("move"))
    return {}


@routes.get("/play/replay", "anyone")
def replay(request: WebRequest) -> Response:
    return page(
        request,
        "match.html",
        record=_record(request),
        logs=[],
        source="play",
        script="/play/replay.js",
    )


@routes.get("/play/replay.js", "anyone")
def script(request: WebRequest) -> Response:
    return Response(replay_script(_record(request)), media_type="text/javascript")


def _cookie(request: WebRequest) -> str:
    """Cookies take no account of ports, and one machine may have several servers."""
    _, port = request.http.scope["server"] or ("", 0)
    return f"arena_play_{port}"


def _offer(request: WebRequest) -> Offer:
    return request.host.offer if isinstance(request.host, LocalTable) else request.visit.offer()


def _key(request: WebRequest) -> str:
    return request.sent_cookie(_cookie(request))


def _table(request: WebRequest) -> PersonsTable:
    if request.text("table") not in ("", _mark(request)):
        raise Conflict("You have begun another match, in another tab.")
    return request.host.lobby.find(_key(request))


def _mark(request: WebRequest) -> str:
    """By which a page says which table it shows, since its key is not for scripts to read."""
    return hashlib.sha256(_key(request).encode(errors="replace")).hexdigest()[:12]


def _record(request: WebRequest) -> Record:
    if record := _table(request).record:
        return record
    raise NotFound("The replay shows every card, so it comes when the match is over.")
