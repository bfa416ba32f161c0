"""The web application: its routes, and the headers that guard every answer."""

from collections import defaultdict
from functools import partial

from starlette import routing
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.api.serving import Competition, LocalTable
from arena.server import (
    account_pages,
    admin_pages,
    api_routes,
    author_pages,
    campus_pages,
    editor_pages,
    milestone_pages,
    monitoring,
    people_pages,
    play_pages,
    public_pages,
    review_pages,
)
from arena.server.answering import Answerer
from arena.server.headers import HEADERS
from arena.server.pages import STATIC, redirect, static_files
from arena.server.routes import Route

ROUTES = [
    *api_routes.routes,
    *monitoring.routes,
    *public_pages.routes,
    *account_pages.routes,
    *author_pages.routes,
    *campus_pages.routes,
    *editor_pages.routes,
    *review_pages.routes,
    *admin_pages.routes,
    *milestone_pages.routes,
    *people_pages.routes,
    *play_pages.routes,
]
_LOCAL_ROUTES = [Route("GET", "/", "anyone", lambda request: redirect("/play")), *play_pages.routes]


def make_app(host: Competition | LocalTable) -> ASGIApp:
    answerer = Answerer(host)
    by_path = defaultdict[str, dict[str, Route]](dict)
    for route in ROUTES if isinstance(host, Competition) else _LOCAL_ROUTES:
        by_path[route.path][route.method] = route
    routes: list[routing.BaseRoute] = [
        routing.Route(path, partial(answerer.answer, methods), methods=list(methods))
        for path, methods in by_path.items()
    ]
    app = Starlette(
        routes=[*routes, *(routing.Mount(path, static_files()) for path in (STATIC, "/static"))],
        exception_handlers={HTTPException: answerer.refuse, Exception: answerer.refuse},
    )
    app.router.redirect_slashes = False
    return partial(_with_headers, app)


async def _with_headers(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            monitoring.REQUESTS.labels(message["status"]).inc()
            headers = [(key.encode(), value.encode()) for key, value in HEADERS.items()]
            message["headers"] = [*message["headers"], *headers]
        await send(message)

    await app(scope, receive, sending)
