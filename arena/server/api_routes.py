"""The JSON API. Its OpenAPI document is made from these routes and their types."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from arena.api.data import ExportedRecord, MatchRow, export_record, match_row
from arena.api.visit import NO_LIMIT
from arena.records import Transport
from arena.results.replay.seat_log import SeatLog
from arena.results.standings.rows import Row
from arena.server.openapi import document
from arena.server.routes import API, Routes, WebRequest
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


class Me(Struct):
    bot: str


class Submission(Struct):
    id: int
    status: Literal["queued", "checking", "accepted", "refused"]
    reason: str | None  # why it was refused, or why it waits; or any warnings
    bot: str
    version: int | None
    hash: str | None


class TryResult(Struct):
    id: int
    status: Literal["queued", "playing", "done", "refused"]
    reason: str | None  # why it was refused, or ended early
    deals: int
    margin: float | None  # its lead, in points a deal
    low: float | None  # these two are its 95% range
    high: float | None


@routes.get(f"{API}/standings", "anyone", query={"page": _NUMBER, "limit": _LIMIT})
def standings(request: WebRequest) -> StandingsPage:
    """The ladder's standings, best first."""
    page = request.number("page", 1)
    limit = request.number("limit", _MOST, _MOST)
    found = request.visit.board.standings
    rows = found.rows[(page - 1) * limit : page * limit]
    next_page = page + 1 if len(found.rows) > page * limit else None
    return StandingsPage(rows, found.notes, request.visit.sees_frozen, next_page)


@routes.get(f"{API}/competition", "anyone")
def competition(request: WebRequest) -> EventFile:
    """An event file with the ladder's rules, limits and packages, to check a bot under."""
    settings = request.visit.settings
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
    query={
        "bot": {"type": "string"},
        "version": _NUMBER,
        "opponent": {"type": "string"},
        "lost": {"type": "boolean"},
        "before": _NUMBER,
        "limit": _LIMIT,
    },
)
def matches(request: WebRequest) -> MatchesPage:
    """The ladder's matches, newest first."""
    before = request.number("before", NO_LIMIT)
    limit = request.number("limit", 100, _MOST)
    only = request.match_filter()._replace(faults=False)
    found = request.visit.matches(request.text("bot") or None, before, limit + 1, only)
    rows = list(map(match_row, found[:limit]))
    return MatchesPage(rows, rows[-1]["match"] if len(found) > limit else None)


@routes.get(API + "/matches/{match}", "anyone")
def record(request: WebRequest) -> ExportedRecord:
    """One match, with every card and move, but without the text of faults."""
    return export_record(
        request.visit.ladder_name, request.visit.record("ladder", request.number("match"))
    )


@routes.get(API + "/matches/{match}/log", "member")
def log(request: WebRequest) -> Logs:
    """Your own bot's output and faults in a match. An admin gets every seat's."""
    return Logs(request.number("match"), request.visit.logs("ladder", request.number("match")))


@routes.get(f"{API}/me", "author")
def me(request: WebRequest) -> Me:
    """The name of your bot."""
    return Me(request.visit.require_author().bot)


@routes.post(f"{API}/submissions", "author", body="bot", status=202)
def submit(request: WebRequest) -> Submission:
    """Upload a .py file, a zip or a tar. It is safely on disk when this answers."""
    filename, file = request.file()
    upload = request.visit.store_upload(filename, file, request.arrived, request.text("milestone"))
    return Submission(upload.id, "queued", None, request.visit.require_author().bot, None, None)


@routes.get(API + "/submissions/{id}", "member")
def submission(request: WebRequest) -> Submission:
    """How one of your uploads stands."""
    upload, bot = request.visit.find_upload(request.number("id"))
    return Submission(upload.id, upload.status, upload.reason, bot, upload.version, upload.hash)


@routes.post(f"{API}/tries", "author", body="try", status=202)
def ask_for_try(request: WebRequest) -> TryResult:
    """Play a file, unrated, `against` a house bot, a sample, or your `active` version."""
    filename, file = request.file()
    stored = request.visit.store_try(filename, file, request.text("against"))
    return msgspec.convert(stored._asdict(), TryResult)


@routes.get(API + "/tries/{id}", "member")
def try_result(request: WebRequest) -> TryResult:
    """How one of your tries stands. The figures come as it plays."""
    return msgspec.convert(request.visit.find_try(request.number("id")).stored._asdict(), TryResult)


@routes.get(f"{API}/openapi.json", "anyone")
def openapi(request: WebRequest) -> dict[str, Any]:
    """This document."""
    return document(routes, _NUMBER)
