"""For whatever watches the server."""

from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    generate_latest,
)
from starlette.responses import Response

from arena.competition.admin import dashboard
from arena.server.routes import Call, Routes

routes = Routes()
REQUESTS = Counter("arena_http_requests", "Requests answered.", ["status"], registry=None)


@routes.get("/healthz", "anyone")
def health(call: Call) -> dict[str, str]:
    assert call.visit.state  # so that the store is read
    return {"status": "ok"}


@routes.get("/metrics", "admin")
def metrics(call: Call) -> Response:
    visit, found, registry = call.visit, dashboard(call.visit), CollectorRegistry()
    report = visit.report
    for name, meaning, value in (
        ("ladder_matches", "Matches that the ladder has stored.", visit.ladder.last_match()),
        ("ladder_bots", "Bots in the standings.", len(visit.board.standings.rows)),
        ("ladder_resting", "1 if every bot has played enough.", report.is_resting),
        ("tables_playing", "Tables under way.", report.playing),
        ("workers", "Matches that can be played at once.", report.workers),
        ("uploads_waiting", "Uploads with no verdict yet.", len(found.queue)),
        ("challenges_waiting", "Challenges that are not over.", found.challenges),
        ("disk_free_bytes", "Free space on the home's disk.", found.disk.free),
        ("last_trouble_seconds", "When there was last trouble.", (report.trouble or (0,))[0]),
    ):
        Gauge(f"arena_{name}", meaning, registry=registry).set(value)
    registry.register(REQUESTS)
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)
