"""What a route is, and what its handler is given."""

import hashlib
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, BinaryIO, Literal, TypeVar

from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request

from arena.competition.competition import Competition
from arena.competition.local_play import LocalPlay
from arena.competition.visit import Visit, Who
from arena.errors import Invalid
from arena.server.rates import Rates

API = "/api/v1"
COOKIE = "arena_session"
Handler = TypeVar("Handler", bound=Callable[["Call"], Any])


@dataclass
class Call:
    request: Request
    host: Competition | LocalPlay
    visit: Visit
    rates: Rates
    cookie: str  # a session; or, for a visitor, only what their forms are tied to
    form: FormData = field(default_factory=FormData)
    arrived: float = 0.0  # when the whole body was here
    error: str | None = None  # of a form that is being shown again

    @property
    def address(self) -> str:
        return self.request.client.host if self.request.client else ""

    def csrf_token(self) -> str:
        self.cookie = self.cookie or secrets.token_urlsafe(32)
        return csrf_token(self.cookie)

    def text(self, name: str) -> str:
        """A field of the form, or else of the path or the query."""
        request = self.request
        value = (
            self.form.get(name) or request.path_params.get(name) or request.query_params.get(name)
        )
        return value if isinstance(value, str) else ""

    def number(self, name: str, default: int | None = None, most: int = 10**15) -> int:
        text = self.text(name)
        if default is not None and not text and name not in self.request.query_params:
            return default
        if not re.fullmatch("[0-9]{1,16}", text) or not 1 <= int(text) <= most:
            raise Invalid(f"{name} must be a whole number from 1 to {most}.")
        return int(text)

    def file(self) -> tuple[str, BinaryIO]:
        if not isinstance(sent := self.form.get("file"), UploadFile):
            raise Invalid('Choose a file. Send it as multipart/form-data, in the field "file".')
        return sent.filename or "", sent.file


def csrf_token(cookie: str) -> str:
    return hashlib.sha256(b"csrf/" + cookie.encode(errors="replace")).hexdigest()


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    who: Who
    handler: Callable[[Call], Any]
    body: Literal["fields", "bot", "roster"] = "fields"
    again: Callable[[Call], Any] | None = None  # the page that shows its error
    status: int = 200
    is_counted: bool = True  # against the rate of changes
    query: dict[str, dict[str, object]] = field(default_factory=dict)  # as JSON schemas

    @property
    def is_api(self) -> bool:
        return self.path.startswith(API)


class Routes(list[Route]):
    def get(self, path: str, who: Who, **more: Any) -> Callable[[Handler], Handler]:
        return self._adder("GET", path, who, more)

    def post(self, path: str, who: Who, **more: Any) -> Callable[[Handler], Handler]:
        return self._adder("POST", path, who, more)

    def _adder(
        self, method: str, path: str, who: Who, more: dict[str, Any]
    ) -> Callable[[Handler], Handler]:
        def add(handler: Handler) -> Handler:
            self.append(Route(method, path, who, handler, **more))
            return handler

        return add
