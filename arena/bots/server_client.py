"""Talk to a server's API, and put whatever goes wrong into plain words."""

import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import httpx
import msgspec

from arena.errors import CheckFailed, Invalid, MachineTrouble, NotSignedIn
from arena.store.cache import cache_folder

T = TypeVar("T")


class Server(NamedTuple):
    client: httpx.Client

    def ask(self, method: str, path: str, kind: type[T], **more: Any) -> T:
        address = self.client.base_url.copy_with(path="", userinfo=b"")
        try:
            answer = self.client.request(method, path, **more)
            if answer.is_success:
                return msgspec.json.decode(answer.content, type=kind)
            problem = msgspec.json.decode(answer.content, type=dict[str, str])["error"]
        except httpx.HTTPError as error:
            raise MachineTrouble(
                f"{address} cannot be reached: {error}. Check the address."
            ) from None
        except (msgspec.DecodeError, KeyError):
            advice = "Check the address, and the size of your bot."
            if answer.next_request:
                advice = f"It has moved to {answer.next_request.url.copy_with(path='')}."
            raise MachineTrouble(
                f"{address} answered {answer.status_code} {answer.reason_phrase}, and not "
                f"as a Swoop Arena server does. {advice}"
            ) from None
        if answer.status_code == httpx.codes.UNAUTHORIZED:
            raise NotSignedIn(f"The server does not take the token in ARENA_TOKEN. {problem}")
        if answer.is_server_error:
            raise MachineTrouble(problem)
        raise CheckFailed(problem)


@contextmanager
def connected(url: str, token: str | None) -> Iterator[Server]:
    """With None for the token, as a visitor."""
    if token is not None and not (token.isascii() and token.isprintable() and token):
        raise Invalid(
            "Put your token in ARENA_TOKEN. Make one on your account's page at the server."
        )
    try:
        base = httpx.URL(url.strip())
    except httpx.InvalidURL:
        base = httpx.URL()
    if base.scheme not in ("http", "https") or not base.host:
        raise Invalid(f'"{url}" is not an address. Write it like https://swoop.example.edu.')
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    api = base.join("/api/v1")
    with httpx.Client(base_url=api, headers=headers, timeout=120, verify=authorities()) as client:
        yield Server(client)


def authorities() -> ssl.SSLContext:
    """httpx's own, and the machine's, among which a campus's own may be."""
    context = httpx.create_ssl_context()
    context.load_default_certs()
    return context


def fetch_event_file(url: str) -> Path:
    """A server's conditions, as a file in the cache."""
    with connected(url, None) as server:
        conditions = server.ask("GET", "/competition", dict[str, Any])
        with suppress(CheckFailed):  # a server that has not been upgraded does not say
            conditions["python"] = server.ask("GET", "/versions", dict[str, str])["python"]
        name = re.sub(r"[^\w.-]", "-", server.client.base_url.netloc.decode())
    path = cache_folder("servers") / f"{name}.yaml"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(msgspec.json.encode(conditions))  # JSON is YAML too
    return path
