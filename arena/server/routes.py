"""What a route is, and what its handler is given."""

import hashlib
import inspect
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, BinaryIO, Literal, TypeVar

from msgspec import Struct
from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request
from starlette.responses import Response

from arena.api.serving import Competition, LocalTable
from arena.competition.access import Access, Role
from arena.errors import Invalid, NotFound
from arena.server.failed_sign_ins import FailedSignIns
from arena.server.held import Held
from arena.server.kept_pages import KeptPages
from arena.server.queries import Count, Number, read_query, read_value
from arena.server.rates import Rates
from arena.store.accounts import Account

API = "/api/v1"
COOKIE = "arena_session"
Handler = TypeVar("Handler", bound=Callable[..., Any])


@dataclass
class WebRequest:
    http: Request
    host: Competition | LocalTable
    any_access: Access | None  # None at a table on one's own machine
    rates: Rates
    kept_pages: KeptPages
    held: Held
    failed_sign_ins: FailedSignIns
    cookie: str  # a session; or, for a visitor, only what their forms are tied to
    form: FormData = field(default_factory=FormData)
    arrived: float = 0.0  # when the whole body was here
    error: str | None = None  # of a form that is being shown again

    @property
    def access(self) -> Access:
        if not self.any_access:
            raise NotFound("There is only a table here, and no competition.")
        return self.any_access

    @property
    def account(self) -> Account | None:
        return self.any_access.account if self.any_access else None

    @property
    def address(self) -> str:
        return self.http.client.host if self.http.client else ""

    @property
    def path(self) -> str:
        return str(self.http.scope["path"])

    def sent_cookie(self, name: str) -> str:
        return sent_cookie(self.http, self.host, name)

    def set_cookie(self, response: Response, name: str, value: str, seconds: int) -> None:
        name = _cookie_name(self.host, name)
        response.set_cookie(name, value, seconds, secure=_is_https(self.host), httponly=True)

    def require(self, role: Role) -> None:
        if role != "anyone":
            self.access.require(role)

    def csrf_token(self) -> str:
        if not self.cookie:
            self.cookie = secrets.token_urlsafe(32)
        return csrf_token(self.cookie)

    def text(self, name: str) -> str:
        """A field of the form, or else of the path or the query."""
        for fields in (self.form, self.http.path_params, self.http.query_params):
            if value := fields.get(name):
                return value if isinstance(value, str) else ""
        return ""

    def number(self, name: str) -> int:
        number: int = read_value(name, self.text(name), Number)
        return number

    def count(self, name: str) -> int:
        """It may be 0, as it is if it was left out."""
        count: int = read_value(name, self.text(name) or "0", Count)
        return count

    @property
    def milestone(self) -> str:
        if name := self.text("milestone"):
            return name
        raise Invalid("Name a milestone. The links on your own page, or on the overview, do.")

    @property
    def has_file(self) -> bool:
        return isinstance(self.form.get("file"), UploadFile)

    def file(self) -> tuple[str, BinaryIO]:
        """With the name that its sender gave."""
        sent = self.form.get("file")
        if not isinstance(sent, UploadFile):
            raise Invalid('Choose a file. Send it as multipart/form-data, in the field "file".')
        return sent.filename or "", sent.file


def sent_cookie(http: Request, host: Competition | LocalTable, name: str) -> str:
    return http.cookies.get(_cookie_name(host, name), "")


def _cookie_name(host: Competition | LocalTable, name: str) -> str:
    """With this prefix, a browser lets no sibling host set it, and so choose the CSRF token."""
    return f"__Host-{name}" if _is_https(host) else name


def _is_https(host: Competition | LocalTable) -> bool:
    """Whether users reach the server that way, through a proxy."""
    return isinstance(host, Competition) and host.url.startswith("https:")


def csrf_token(cookie: str) -> str:
    return hashlib.sha256(b"csrf/" + cookie.encode(errors="replace")).hexdigest()


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    role: Role
    handler: Callable[..., Any]  # it takes the request, and may take a `query`
    body: Literal["fields", "bot", "try", "draft", "admin's file"] = "fields"
    again: Callable[[WebRequest], Any] | None = None  # the page that shows its error
    status: int = 200
    is_counted: bool = True  # against the rate of changes
    waits_for: Literal["worker", "provider"] | None = None  # and so gets a thread apart
    takes_token: bool = False  # in place of a session, though it is not the API's

    @property
    def is_api(self) -> bool:
        return self.path.startswith(API)

    @cached_property
    def query(self) -> type[Struct] | None:
        parameter = inspect.signature(self.handler).parameters.get("query")
        return parameter.annotation if parameter else None

    def handle(self, request: WebRequest) -> object:
        if self.query:
            return self.handler(request, query=read_query(self.query, request.http.query_params))
        return self.handler(request)


class Routes(list[Route]):
    def get(self, path: str, role: Role, **more: Any) -> Callable[[Handler], Handler]:
        return self._adder("GET", path, role, more)

    def post(self, path: str, role: Role, **more: Any) -> Callable[[Handler], Handler]:
        return self._adder("POST", path, role, more)

    def _adder(
        self, method: str, path: str, role: Role, more: dict[str, Any]
    ) -> Callable[[Handler], Handler]:
        def add(handler: Handler) -> Handler:
            self.append(Route(method, path, role, handler, **more))
            return handler

        return add
