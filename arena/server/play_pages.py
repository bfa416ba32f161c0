"""A person at the table. The page only draws: every rule is applied on this side."""

import hashlib
from typing import Any
from urllib.parse import urlencode

from starlette.responses import Response

from arena.api.serving import SAMPLES, LocalTable, Offer, PersonsTable
from arena.competition import viewing
from arena.errors import Conflict, NotFound
from arena.records import Record
from arena.results.name_parts import name_parts
from arena.server.pages import page, redirect
from arena.server.routes import Routes, WebRequest
from arena.site.replays import replay_script, result_data
from swoop.cards import write_cards
from swoop.rules import MAX_PLAYERS, MIN_PLAYERS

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
    return page(
        request,
        "play.html",
        rules=table.rules,
        samples=table.samples,
        mark=_mark(request),
        again=_again(table),
    )


@routes.get("/play/new", "anyone")
def choose(request: WebRequest) -> Response:
    bots, default, rules = _offer(request)
    rule_sets = request.host.lobby.rule_sets
    asked = [word for word in _opponents(request) if word in SAMPLES or word in bots]
    if asked:  # and if one of two has since gone, the usual one takes its seat
        default = [*asked[: MAX_PLAYERS - 1], *default[len(asked) : MIN_PLAYERS - 1]]
    if request.text("rules") in rule_sets:
        rules = request.text("rules")
    against = _known_as(request, request.text("against"))
    if against in bots:
        default = [against, *default[1:]]
    empty_seats = [""] * (MAX_PLAYERS - 1 - len(default))
    where = ", of the ladder" if request.account else ""
    return page(
        request,
        "play-setup.html",
        offered=SAMPLES | {name: name + where for name in bots},
        chosen=[*default, *empty_seats],
        rule_sets=rule_sets,
        preset=rules,
        is_playing=request.host.lobby.is_playing(_key(request)),
    )


@routes.post("/play/new", "anyone", again=choose)
def sit_down(request: WebRequest) -> Response:
    lobby = request.host.lobby
    who = request.account.id if request.account else request.address
    request.rates.count("new tables", who)
    words = _opponents(request)
    key = lobby.open(words, _offer(request).bots, request.text("rules"), who, _key(request))
    response = redirect("/play")
    request.set_cookie(response, _cookie(request), key, 86_400)
    return response


@routes.post("/play/leave", "anyone")
def leave(request: WebRequest) -> Response:
    try:
        table = _table(request)
    except NotFound:
        return redirect("/play")
    request.host.lobby.leave(_key(request))
    return redirect(_again(table))


@routes.get("/play/state", "anyone")
def state(request: WebRequest) -> dict[str, Any]:
    """`next` counts frames from 1."""
    table = _table(request)
    # These three are read before the frames, which are then sure to reach as far.
    is_running = table.is_running
    turn = table.turn
    record = table.record
    first = request.number("next") if request.text("next") else max(1, len(table.frames) - _RECENT)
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
    if isinstance(request.host, LocalTable):
        return request.host.offer
    return Offer(viewing.opponents(request.access))


def _again(table: PersonsTable) -> str:
    """The form's address, with what was chosen for this table."""
    opponents, rules = table.setup
    return f"/play/new?{urlencode({'rules': rules, 'opponent': opponents}, doseq=True)}"


def _opponents(request: WebRequest) -> list[str]:
    words = request.form.getlist("opponent") or request.http.query_params.getlist("opponent")
    return [_known_as(request, str(word)) for word in words if word]


def _known_as(request: WebRequest, word: str) -> str:
    access = request.any_access
    return access.shown(access.real_name(word) or "") if access else word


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
