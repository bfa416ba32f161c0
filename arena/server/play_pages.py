"""A person at the table. The page only draws: every rule is applied on this side."""

from typing import Any

from starlette.responses import Response

from arena.competition.open_tables import SAMPLES
from arena.competition.sitting import Sitting
from arena.errors import NotFound
from arena.records import Record
from arena.results.name_parts import name_parts
from arena.server.pages import page, redirect
from arena.server.routes import Call, Routes
from arena.site.replays import replay_script, result_data
from swoop.cards import write_cards
from swoop.rules import MAX_PLAYERS

routes = Routes()
_RECENT = 20  # frames, for a page that has just been loaded


@routes.get("/play", "anyone")
def play(call: Call) -> Response:
    try:
        sitting = _sitting(call)
    except NotFound:
        return choose(call)
    if call.text("against"):
        return choose(call)
    return page(call, "play.html", rules=sitting.rules, samples=sitting.samples)


@routes.get("/play/new", "anyone")
def choose(call: Call) -> Response:
    bots, default, rules = call.host.opponents(call.visit)
    if call.text("against") in bots:
        default = [call.text("against"), *default[1:]]
    where = ", of the ladder" if call.visit.account else ""
    return page(
        call,
        "play-setup.html",
        offered=SAMPLES | {name: name + where for name in bots},
        chosen=[*default, *[""] * MAX_PLAYERS][: MAX_PLAYERS - 1],
        rule_sets=call.host.tables.rule_sets,
        preset=rules,
    )


@routes.post("/play/new", "anyone", again=choose)
def sit_down(call: Call) -> Response:
    account, tables = call.visit.account, call.host.tables
    who = account.id if account else call.address
    call.rates.count("new tables", who)
    words = [str(word) for word in call.form.getlist("opponent") if word]
    tables.leave(_key(call))
    key = tables.open(words, call.host.opponents(call.visit).bots, call.text("rules"), who)
    response, secure = redirect("/play"), call.host.url.startswith("https:")
    response.set_cookie(_cookie(call), key, 86_400, path="/play", secure=secure, httponly=True)
    return response


@routes.post("/play/leave", "anyone")
def leave(call: Call) -> Response:
    call.host.tables.leave(_key(call))
    return redirect("/play")


@routes.get("/play/state", "anyone")
def state(call: Call) -> dict[str, Any]:
    """`next` counts frames from 1."""
    sitting = _sitting(call)
    is_running, turn, record = sitting.is_running, sitting.turn, sitting.record  # before the frames
    first = call.number("next", max(1, len(sitting.frames) - _RECENT))
    frames = sitting.frames[first - 1 :]
    return {
        "names": sitting.names,
        "parts": [name_parts(name, sitting.names) for name in sitting.names],
        "swoopCards": write_cards(sitting.rules.swoop_ranks),
        "frames": frames,
        "next": first + len(frames),
        "turn": turn,
        "result": record and result_data(record),
        "failed": not (is_running or record),
    }


@routes.post("/play/move", "anyone", is_counted=False)
def move(call: Call) -> dict[str, Any]:
    _sitting(call).move(call.number("turn"), call.text("move"))
    return {}


@routes.get("/play/replay", "anyone")
def replay(call: Call) -> Response:
    return page(
        call, "match.html", record=_record(call), logs=[], source="play", script="/play/replay.js"
    )


@routes.get("/play/replay.js", "anyone")
def script(call: Call) -> Response:
    return Response(replay_script(_record(call)), media_type="text/javascript")


def _cookie(call: Call) -> str:
    """Cookies take no account of ports, and one machine may have several servers."""
    return f"arena_table_{(call.request.scope['server'] or ('', 0))[1]}"


def _key(call: Call) -> str:
    return call.request.cookies.get(_cookie(call), "")


def _sitting(call: Call) -> Sitting:
    return call.host.tables.find(_key(call))


def _record(call: Call) -> Record:
    if record := _sitting(call).record:
        return record
    raise NotFound("The replay shows every card, so it comes when the match is over.")
