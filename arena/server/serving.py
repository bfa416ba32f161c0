"""Listen, say where, and serve until a signal comes."""

import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from arena.api.application import Application
from arena.api.serving import LocalTable
from arena.errors import Invalid
from arena.events.spec import EventSpec
from arena.records import Notice
from arena.server.app import make_app
from arena.server.connections import Connection, most_connections
from arena.server.provider import client_secret


def serve(arena: Application, spec: EventSpec, host: str, port: int, say: Notice) -> None:
    if spec.server.sso:
        client_secret()  # so that its lack is said now
    with _listen(host, port) as listener:
        here = _address(host, listener.getsockname()[1])
        with arena.serve(spec, spec.server.url or here) as competition:
            if spec.server.url:
                say(f"Serving {spec.name} at {here}, as {spec.server.url}")
            else:
                say(f"Serving {spec.name} at {here}")
            if link := competition.first_link():
                say(f"To become its admin, open this link. It works once.\n  {link}")
            _run(make_app(competition), listener, spec.server.proxy)


def serve_table(table: LocalTable, say: Notice) -> None:
    """On this machine only, and on any port that is free."""
    with _listen("127.0.0.1", 0) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/play"
        say(f"Your table is at {address}\nPress Ctrl-C when you have finished.")
        if sys.stdout.isatty() and _has_screen():
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        _run(make_app(table), listener, ())


def _address(host: str, port: int) -> str:
    if host in ("0.0.0.0", "::"):
        host = socket.getfqdn()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _has_screen() -> bool:
    return sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ


def _run(app: ASGIApp, listener: socket.socket, proxies: Sequence[str]) -> None:
    """Only `proxies` are believed when they say whom a request is from."""
    Connection.most = most_connections()
    config = uvicorn.Config(
        app,
        http=Connection,
        backlog=Connection.most // 8,  # asyncio accepts so many at once, before any is counted
        ws="none",
        forwarded_allow_ips=os.environ.get("FORWARDED_ALLOW_IPS") or list(proxies),
        access_log=False,  # it would hold invitations
        log_level="warning",
        server_header=False,
        interface="asgi3",
        lifespan="off",
        timeout_graceful_shutdown=2,
    )
    with suppress(KeyboardInterrupt):  # which uvicorn raises again, once it has stopped
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise Invalid(f"Cannot listen on {host}, port {port}: {reason}. Choose another.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # each connection inherits it
    return listener
