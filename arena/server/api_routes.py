"""The JSON API. Its OpenAPI document is made from these routes and their types."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from arena.competition import authoring
from arena.competition.visit import NO_LIMIT
from arena.records import Transport
from arena.results.exports import ExportedRecord, export_record
from arena.results.matches import MatchRow, match_row
from arena.results.replay.seat_log import SeatLog
from arena.results.standings.rows import Row
from arena.server.openapi import document
from arena.server.routes import API, Call, Routes
from swoop.messages import Limits

routes = Routes()
_MOST = 1000  # on a page
_LIMIT: dict[str, object] = {"type": "integer", "minimum": 1, "maximum": _MOST}
_NUMBER: dict[str, object] = {"type": "integer", "minimum": 1, "maximum": 10**15}


class StandingsPage(Struct):
    standings: list[Row]
    notes: list[str]
    frozen: bool
    next: int | None  # the `page` that follows


class MatchesPage(Struct):
    matches: list[MatchRow]
    next: int | None  # the `before` that follows


class EventFile(Struct):
    table_size: int
    duplicate: bool
    rules: dict[str, Any]
    limits: Limits
    packages: tuple[str, ...]
    transport: Transport


class Logs(Struct):
    match: int
    logs: list[SeatLog]


class Submission(Struct):
    id: int
    status: Literal["queued", "checking", "accepted", "refused"]
    reason: str | None  # why it was refused; or any warnings
    bot: str
    version: int | None
    hash: str | None


@routes.get(f"{API}/standings", "anyone", query={"page": _NUMBER, "limit": _LIMIT})
def standings(call: Call) -> StandingsPage:
    """The ladder's standings, best first."""
    page, limit = call.number("page", 1), call.number("limit", _MOST, _MOST)
    found = call.visit.board.standings
    rows, more = found.rows[(page - 1) * limit : page * limit], len(found.rows) > page * limit
    return StandingsPage(rows, found.notes, call.visit.sees_frozen, page + 1 if more else None)


@routes.get(f"{API}/competition", "anyone")
def competition(call: Call) -> EventFile:
    """An event file with the ladder's rules, limits and packages, to check a bot under."""
    settings = call.visit.settings
    return EventFile(
        settings.table_size,
        settings.duplicate,
        msgspec.to_builtins(settings.rules),
        settings.limits,
        settings.environment.packages,
        settings.environment.transport,
    )


@routes.get(
    f"{API}/matches",
    "anyone",
    query={"bot": {"type": "string"}, "before": _NUMBER, "limit": _LIMIT},
)
def matches(call: Call) -> MatchesPage:
    """The ladder's matches, newest first."""
    before, limit = call.number("before", NO_LIMIT), call.number("limit", 100, _MOST)
    found = call.visit.matches(call.text("bot") or None, before, limit + 1)
    rows = list(map(match_row, found[:limit]))
    return MatchesPage(rows, rows[-1]["match"] if len(found) > limit else None)


@routes.get(API + "/matches/{match}", "anyone")
def record(call: Call) -> ExportedRecord:
    """One match, with every card and move, but without the text of faults."""
    return export_record(call.visit.ladder.name, call.visit.record("ladder", call.number("match")))


@routes.get(API + "/matches/{match}/log", "member")
def log(call: Call) -> Logs:
    """Your own bot's output and faults in a match. An admin gets every seat's."""
    return Logs(call.number("match"), call.visit.logs("ladder", call.number("match")))


@routes.post(f"{API}/submissions", "author", body="bot", status=202)
def submit(call: Call) -> Submission:
    """Upload a .py file, a zip or a tar. It is safely on disk when this answers."""
    upload = authoring.upload(call.visit, *call.file(), call.arrived)
    return Submission(upload.id, "queued", None, call.visit.author.bot, None, None)


@routes.get(API + "/submissions/{id}", "member")
def submission(call: Call) -> Submission:
    """How one of your uploads stands."""
    upload, bot = call.visit.upload(call.number("id"))
    return Submission(upload.id, upload.status, upload.reason, bot, upload.version, upload.hash)


@routes.get(f"{API}/openapi.json", "anyone")
def openapi(call: Call) -> dict[str, Any]:
    """This document."""
    return document(routes, _NUMBER)
