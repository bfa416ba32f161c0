"""The JSON API. Its OpenAPI document is made from these routes and their types."""

import sysconfig
from typing import Any, Literal

import msgspec
from msgspec import Struct

from arena import __version__
from arena.competition import own_bot, tries, uploads, viewing
from arena.records import Transport
from arena.results.exports import ExportedRecord, export_record
from arena.results.matches import MatchRow, match_row
from arena.results.replay.seat_log import SeatLog
from arena.results.standings.rows import Row
from arena.server.openapi import document
from arena.server.queries import Limit, MatchQuery, Number
from arena.server.routes import API, Routes, WebRequest
from swoop.messages import Limits

routes = Routes()


class StandingsQuery(Struct):
    page: Number = 1
    limit: Limit = 1000


class MatchesQuery(MatchQuery):
    limit: Limit = 100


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


class Versions(Struct):
    arena: str
    python: str


class Logs(Struct):
    match: int
    logs: list[SeatLog]


class Me(Struct):
    bot: str  # as your other answers have it
    public_name: str  # as visitors' have it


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


@routes.get(f"{API}/standings", "anyone")
def standings(request: WebRequest, query: StandingsQuery) -> StandingsPage:
    """The ladder's standings, best first."""
    page, limit = query.page, query.limit
    found = request.access.board.standings
    rows = found.rows[(page - 1) * limit : page * limit]
    next_page = page + 1 if len(found.rows) > page * limit else None
    return StandingsPage(rows, found.notes, request.access.sees_frozen, next_page)


@routes.get(f"{API}/competition", "anyone")
def competition(request: WebRequest) -> EventFile:
    """An event file with the ladder's rules, limits and packages, to check a bot under."""
    settings = request.access.ladder.settings
    return EventFile(
        settings.table_size,
        settings.duplicate,
        msgspec.to_builtins(settings.rules),
        settings.limits,
        settings.environment.packages,
        settings.environment.transport,
    )


@routes.get(f"{API}/versions", "anyone")
def versions(request: WebRequest) -> Versions:
    """Of the server, and of the Python that plays bots there."""
    return Versions(__version__, sysconfig.get_python_version())


@routes.get(f"{API}/matches", "anyone")
def matches(request: WebRequest, query: MatchesQuery) -> MatchesPage:
    """The ladder's matches, newest first."""
    limit = query.limit
    found = viewing.matches(
        request.access, query.bot or None, query.before, limit + 1, query.only()
    )
    rows = list(map(match_row, found[:limit]))
    return MatchesPage(rows, rows[-1]["match"] if len(found) > limit else None)


@routes.get(API + "/matches/{match}", "anyone")
def record(request: WebRequest) -> ExportedRecord:
    """One match, with every card and move, but without the text of faults."""
    return export_record(
        request.access.ladder.name,
        viewing.record(request.access, "ladder", request.number("match")),
    )


@routes.get(API + "/matches/{match}/log", "member")
def log(request: WebRequest) -> Logs:
    """Your own bot's output and faults in a match. An admin gets every seat's."""
    return Logs(
        request.number("match"), viewing.logs(request.access, "ladder", request.number("match"))
    )


@routes.get(f"{API}/me", "author")
def me(request: WebRequest) -> Me:
    """The name of your bot."""
    bot = request.access.shown(request.access.require_author().bot)
    return Me(bot, own_bot.public_name(request.access) or bot)


@routes.post(f"{API}/submissions", "author", body="bot", status=202)
def submit(request: WebRequest) -> Submission:
    """Upload a .py file, a zip or a tar. It is safely on disk when this answers."""
    filename, file = request.file()
    upload = uploads.store_upload(
        request.access, filename, file, request.arrived, request.text("milestone")
    )
    return Submission(upload.id, "queued", None, request.access.shown(upload.bot), None, None)


@routes.get(API + "/submissions/{id}", "member")
def submission(request: WebRequest) -> Submission:
    """How one of your uploads stands."""
    upload = uploads.find_upload(request.access, request.number("id"))
    code = upload.hand_in.version, upload.hand_in.hash
    bot = request.access.shown(upload.bot)
    return Submission(upload.id, upload.status, upload.reason, bot, *code)


@routes.post(f"{API}/tries", "author", body="try", status=202)
def ask_for_try(request: WebRequest) -> TryResult:
    """Play a file, unrated, `against` a house bot, a sample, or your `active` version."""
    filename, file = request.file()
    stored = tries.store_try(request.access, filename, file, request.text("against"))
    return msgspec.convert(stored._asdict(), TryResult)


@routes.get(API + "/tries/{id}", "member")
def try_result(request: WebRequest) -> TryResult:
    """How one of your tries stands. The figures come as it plays."""
    return msgspec.convert(
        tries.find_try(request.access, request.number("id")).stored._asdict(), TryResult
    )


@routes.get(f"{API}/openapi.json", "anyone")
def openapi(request: WebRequest) -> dict[str, Any]:
    """This document."""
    return document(routes)
