"""The application: every route goes through the same steps, and every answer has the same guards.

Who is asking, and what they declare, is checked before a body is read. Handlers run in threads.
"""

import asyncio
import hmac
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, contextmanager
from functools import partial
from typing import TypeVar

import msgspec
from starlette import routing
from starlette.applications import Starlette
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.competition import authoring
from arena.competition.competition import Competition
from arena.competition.local_play import LocalPlay
from arena.errors import ArenaError, Forbidden, NotSignedIn, TooLarge
from arena.server import (
    account_pages,
    admin_pages,
    api_routes,
    author_pages,
    metrics,
    play_pages,
    public_pages,
)
from arena.server.bodies import declared_size, read_form
from arena.server.errors import error_response, explained, status_of
from arena.server.pages import static_files
from arena.server.rates import Rates
from arena.server.routes import COOKIE, Call, Route, csrf_token

T = TypeVar("T")
ROUTES = [
    route
    for module in (
        api_routes,
        metrics,
        public_pages,
        account_pages,
        author_pages,
        admin_pages,
        play_pages,
    )
    for route in module.routes
]
_ROSTER_MB = 16
_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src "
    "'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
}


def make_app(competition: Competition | LocalPlay, served: Sequence[Route] = ROUTES) -> ASGIApp:
    server, by_path = _Server(competition), defaultdict[str, dict[str, Route]](dict)
    for route in served:
        by_path[route.path][route.method] = route
    routes: list[routing.BaseRoute] = [
        routing.Route(path, partial(server.answer, methods), methods=list(methods))
        for path, methods in by_path.items()
    ]
    app = Starlette(
        routes=[*routes, routing.Mount("/static", static_files())],
        exception_handlers={HTTPException: server.refuse, Exception: server.refuse},
    )
    app.router.redirect_slashes = False
    return partial(_with_headers, app)


async def _with_headers(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            metrics.REQUESTS.labels(message["status"]).inc()
            message["headers"] += [
                (key.encode(), value.encode()) for key, value in _HEADERS.items()
            ]
        await send(message)

    await app(scope, receive, sending)


class _Server:
    def __init__(self, competition: Competition | LocalPlay) -> None:
        self._competition, self._rates = competition, Rates()
        # Apart, so that pages are served while every writer waits for the store.
        self._readers, self._writers = ThreadPoolExecutor(4), ThreadPoolExecutor(4)
        self._uploading = defaultdict[int, asyncio.Semaphore](lambda: asyncio.Semaphore(2))

    async def answer(self, methods: dict[str, Route], request: Request) -> Response:
        route = methods.get(request.method) or methods["GET"]  # which also answers HEAD
        try:
            if route.method == "GET":
                return await _in(self._readers, lambda: self._handle(route, request, FormData(), 0))
            return await self._change(route, request)
        except ArenaError as error:
            return await self.refuse(request, error, route)

    async def refuse(
        self, request: Request, error: Exception, route: Route | None = None
    ) -> Response:
        def respond() -> Response:
            with self._call(request, False) as call:
                if route and route.again and (route.who == "anyone" or call.visit.account):
                    try:
                        call.visit.require(route.who)
                        call.error = explained(error)
                        response: Response = route.again(call)
                        response.status_code = status_of(error)
                        return self._finish(call, response)
                    except ArenaError:
                        call.error = None
                return error_response(call, error)

        if status_of(error) == 503:
            logging.getLogger("uvicorn.error").error("%s", error)
        response = await _in(self._readers, respond)
        if getattr(request.state, "cut_off", False):
            response.headers["connection"] = "close"
        return response

    async def _change(self, route: Route, request: Request) -> Response:
        limit_mb = {"bot": self._competition.spec.server.upload_mb, "roster": _ROSTER_MB}.get(
            route.body, 0
        )
        too_large = (
            authoring.too_large(limit_mb)
            if route.body == "bot"
            else TooLarge("That is more than this form takes.")
        )
        account = await _in(self._readers, lambda: self._admit(route, request))
        if declared_size(request) > limit_mb << 20:
            raise too_large
        async with AsyncExitStack() as stack:
            if limit_mb:  # which bounds the files that are on their way
                await stack.enter_async_context(self._uploading[account])
            form, arrived = await read_form(request, limit_mb << 20, too_large), time.time()
            stack.push_async_callback(form.close)
            cookie, sent = (
                request.cookies.get(COOKIE),
                str(form.get("csrf")).encode(errors="replace"),
            )
            if not (
                route.is_api or (cookie and hmac.compare_digest(csrf_token(cookie).encode(), sent))
            ):
                raise Forbidden(
                    "That form has expired. Load its page again, and send it from there."
                )
            return await _in(self._writers, lambda: self._handle(route, request, form, arrived))

    def _admit(self, route: Route, request: Request) -> int:
        """Gives the account's id, or 0."""
        with self._call(request, route.is_api) as call:
            visit = call.visit
            visit.require(route.who)
            if route.is_counted and visit.account:
                self._rates.count("changes by an account", visit.account.id)
            elif route.is_counted:
                self._rates.count("changes from an address", call.address)
            if route.body == "bot":
                authoring.admit_upload(visit, declared_size(request), time.time())
            return visit.account.id if visit.account else 0

    def _handle(self, route: Route, request: Request, form: FormData, arrived: float) -> Response:
        by_token = route.is_api or (route in metrics.routes and "authorization" in request.headers)
        with self._call(request, by_token) as call:
            call.visit.require(route.who)
            call.form, call.arrived = form, arrived
            answer = route.handler(call)
            if not isinstance(answer, Response):
                answer = Response(
                    msgspec.json.encode(answer), route.status, None, "application/json"
                )
            return self._finish(call, answer)

    @contextmanager
    def _call(self, request: Request, by_token: bool) -> Iterator[Call]:
        """The API knows only tokens, and the pages only cookies."""
        cookie, header = request.cookies.get(COOKIE, ""), request.headers.get("authorization", "")
        scheme, _, token = header.partition(" ")
        token = token.strip() if scheme.lower() == "bearer" else ""
        with self._competition.visit(
            *(("token", token) if by_token else ("session", cookie))
        ) as visit:
            if by_token and token and not visit.account:
                raise NotSignedIn(
                    "That token is unknown, revoked or expired. Make a new one on your "
                    "account's page."
                )
            yield Call(request, self._competition, visit, self._rates, cookie)

    def _finish(self, call: Call, response: Response) -> Response:
        response.headers["cache-control"] = "no-store"
        if call.cookie != call.request.cookies.get(COOKIE, ""):
            secure = self._competition.url.startswith("https:")
            days = 14 if call.cookie else 0
            response.set_cookie(COOKIE, call.cookie, days * 86_400, secure=secure, httponly=True)
        return response


async def _in(threads: ThreadPoolExecutor, work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(threads, work)
