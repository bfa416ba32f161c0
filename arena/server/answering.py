"""The steps that every request goes through, from its arrival to its answer or its refusal.

Who is asking, and what they declare, is checked before a body is read. Handlers run in threads.
"""

import asyncio
import hmac
import logging
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import TypeVar

import msgspec
from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import Response

from arena.api.serving import Competition, LocalTable
from arena.competition import drafts, tries, uploads
from arena.errors import ArenaError, Forbidden, NotSignedIn, TooLarge
from arena.server.bodies import FilesArriving, declared_size, read_form
from arena.server.confirming import AskFirst
from arena.server.errors import error_response, explained, status_of
from arena.server.failed_sign_ins import FailedSignIns
from arena.server.held import Held
from arena.server.kept_pages import KeptPages
from arena.server.rates import Rates
from arena.server.repeats import Repeats, fingerprint
from arena.server.routes import COOKIE, Route, WebRequest, csrf_token, sent_cookie

T = TypeVar("T")
_ROSTER_MB = 16
_SESSION = 14 * 86_400  # seconds


class Answerer:
    def __init__(self, host: Competition | LocalTable) -> None:
        self._host = host
        self._clock = host.clock if isinstance(host, Competition) else time.time
        self._rates = Rates()
        # Apart, so that pages are served while every writer waits for the store.
        self._readers = ThreadPoolExecutor(4)
        self._writers = ThreadPoolExecutor(4)
        self._waiters = {"worker": ThreadPoolExecutor(2), "provider": ThreadPoolExecutor(16)}
        self._held = Held()
        self._failed_sign_ins = FailedSignIns()
        self._arriving = FilesArriving()
        self._repeats = Repeats()
        self._kept_pages = KeptPages()

    async def answer(self, methods: Mapping[str, Route], http: Request) -> Response:
        route = methods.get(http.method) or methods["GET"]  # which also answers HEAD
        try:
            if route.method == "GET":
                threads = self._waiters[route.waits_for] if route.waits_for else self._readers
                return await _in(threads, lambda: self._handle(route, http, FormData(), 0))
            return await self._answer_change(route, http)
        except ArenaError as error:
            return await self.refuse(http, error, route)

    async def _answer_change(self, route: Route, http: Request) -> Response:
        began = self._clock()
        account = await _in(self._readers, lambda: self._admit(route, http, began))
        # Its last byte may have come this much sooner than we can read it.
        kept_waiting = self._clock() - began
        limit, refusal = self._file_limit(route)
        if declared_size(http) > limit:
            raise refusal
        async with self._arriving.time_limit(account if limit else None):
            form = await read_form(http, limit, refusal)
        arrived = self._clock() - kept_waiting
        http.state.form = form  # whose fields are shown again, should it be refused

        async def handle() -> Response:
            threads = self._waiters[route.waits_for] if route.waits_for else self._writers
            return await _in(threads, lambda: self._handle(route, http, form, arrived))

        try:
            if not route.is_api:
                _require_csrf_token(sent_cookie(http, self._host, COOKIE), form)
            if route.is_api or not form.get("once"):
                return await handle()
            key = await asyncio.to_thread(fingerprint, route.path, form)
            return await self._repeats.once(key, handle)
        finally:
            await form.close()

    def _admit(self, route: Route, http: Request, began: float) -> int:
        """Gives the account's id, or 0."""
        with self._web_request(http, route.is_api) as request:
            request.require(route.role)
            if route.is_counted and request.account:
                self._rates.count("changes by an account", request.account.id)
            elif route.is_counted:
                self._rates.count("changes from an address", request.address)
            if route.body == "bot":
                uploads.admit_upload(request.access, declared_size(http), began)
            elif route.body == "try":
                tries.admit_try(request.access, declared_size(http))
            return request.account.id if request.account else 0

    def _file_limit(self, route: Route) -> tuple[int, TooLarge]:
        """In bytes, with what to say past it."""
        refusal = TooLarge("That is more than this form takes.")
        if route.body == "fields" or not isinstance(self._host, Competition):
            return 0, refusal
        megabytes = self._host.spec.server.upload_mb
        if route.body == "draft":
            return drafts.MOST_BYTES, drafts.too_large()
        if route.body in ("bot", "try"):
            return megabytes << 20, uploads.too_large(megabytes)
        return max(megabytes, _ROSTER_MB) << 20, refusal

    def _handle(self, route: Route, http: Request, form: FormData, arrived: float) -> Response:
        by_token = route.is_api or (route.takes_token and "authorization" in http.headers)
        with self._web_request(http, by_token) as request:
            request.require(route.role)
            request.form = form
            request.arrived = arrived
            try:
                answer = route.handle(request)
            except AskFirst as question:
                answer = question.response
            if not isinstance(answer, Response):
                body = msgspec.json.encode(answer)
                answer = Response(body, route.status, media_type="application/json")
            return _finish(request, answer)

    async def refuse(self, http: Request, error: Exception, route: Route | None = None) -> Response:
        if status_of(error) == 503:
            logging.getLogger("uvicorn.error").error("%s", error)
        response = await _in(self._readers, lambda: self._refusal(http, error, route))
        if getattr(http.state, "cut_off", False):
            response.headers["connection"] = "close"
        return response

    def _refusal(self, http: Request, error: Exception, route: Route | None) -> Response:
        """A form is shown again with its error, to whoever may see its page."""
        with self._web_request(http, by_token=False) as request:
            if route and route.again:
                with suppress(ArenaError):
                    request.require(route.role)
                    request.error = explained(error)
                    request.form = getattr(http.state, "form", request.form)
                    response: Response = route.again(request)
                    response.status_code = status_of(error)
                    return _finish(request, response)
                request.error = None
            return error_response(request, error)

    @contextmanager
    def _web_request(self, http: Request, by_token: bool) -> Iterator[WebRequest]:
        """The API knows only tokens, and the pages only cookies."""
        cookie = sent_cookie(http, self._host, COOKIE)
        memory = (self._rates, self._kept_pages, self._held, self._failed_sign_ins)
        if isinstance(self._host, LocalTable):
            yield WebRequest(http, self._host, None, *memory, cookie)
            return
        secret = _bearer_token(http) if by_token else cookie
        with self._host.access("token" if by_token else "session", secret) as access:
            if by_token and secret and not access.account:
                raise NotSignedIn(
                    "That token is unknown, revoked or expired. Make a new one on your "
                    "account's page."
                )
            yield WebRequest(http, self._host, access, *memory, cookie)


def _bearer_token(http: Request) -> str:
    scheme, _, token = http.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _require_csrf_token(cookie: str, form: FormData) -> None:
    sent = str(form.get("csrf")).encode(errors="replace")
    if not (cookie and hmac.compare_digest(csrf_token(cookie).encode(), sent)):
        raise Forbidden("That form has expired. Load its page again, and send it from there.")


def _finish(request: WebRequest, response: Response) -> Response:
    response.headers["cache-control"] = "no-store"
    if request.cookie != request.sent_cookie(COOKIE):
        seconds = _SESSION if request.cookie else 0
        request.set_cookie(response, COOKIE, request.cookie, seconds)
    return response


async def _in(threads: ThreadPoolExecutor, work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(threads, work)
