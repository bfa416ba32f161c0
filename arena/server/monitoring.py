"""For whatever watches the server."""

from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    generate_latest,
)
from starlette.responses import JSONResponse, Response

from arena.competition import admin
from arena.server.routes import Routes, WebRequest

routes = Routes()
REQUESTS = Counter("arena_http_requests", "Requests answered.", ["status"], registry=None)


@routes.get("/healthz", "anyone", takes_token=True)
def health(request: WebRequest) -> Response:
    if ailment := request.access.ailment():
        return JSONResponse({"status": "failing", "error": ailment}, 503)
    return JSONResponse({"status": "ok"})


@routes.get("/metrics", "admin", takes_token=True)
def metrics(request: WebRequest) -> Response:
    access = request.access
    found = admin.dashboard(access)
    report = access.report
    last_trouble = report.trouble.at if report.trouble else 0
    registry = CollectorRegistry()
    for name, meaning, value in (
        ("ladder_matches", "Matches that the ladder has stored.", found.ladder_matches),
        ("ladder_bots", "Bots in the standings.", len(access.board.standings.rows)),
        ("ladder_resting", "1 if every bot has played enough.", report.is_resting),
        ("tables_playing", "Tables under way.", report.playing),
        ("workers", "Matches that can be played at once.", report.workers),
        ("uploads_waiting", "Uploads with no verdict yet.", len(found.queue)),
        ("challenges_waiting", "Challenges that are not over.", found.challenges),
        ("disk_free_bytes", "Free space on the home's disk.", found.disk.free),
        ("last_trouble_seconds", "When there was last trouble.", last_trouble),
    ):
        Gauge(f"arena_{name}", meaning, registry=registry).set(value)
    registry.register(REQUESTS)
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)
