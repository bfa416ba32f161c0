"""The server of `arena show`: one page and its files, on loopback."""

from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from arena.errors import ArenaError, Invalid
from arena.records import Notice
from arena.results.show.story import Story
from arena.server.headers import HEADERS
from arena.site.show import SCENES, show_page, show_script
from arena.site.templating import STATIC

_TYPES = {"html": "text/html", "js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}


def show_server(
    name: str, story: Callable[[], Story], port: int, notice: Notice
) -> ThreadingHTTPServer:
    """It listens already. `story` is called afresh, in a new thread, for each request for it."""
    files = {f"/{path.name}": path.read_bytes() for path in STATIC.iterdir()}
    files["/show.html"] = show_page(name)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            path = self.path.partition("?")[0]
            path = "/show.html" if path == "/" else path
            # Or another site could read it, by pointing a name of its own at this machine.
            if self.headers.get("host", "").partition(":")[0] not in ("127.0.0.1", "localhost"):
                self.send_error(400, "Use the address that arena show printed")
            elif path in files:
                self._send(path, files[path])
            elif path == f"/{SCENES}":
                try:
                    self._send(path, show_script(story()))
                except ArenaError as error:  # such as that the event was deleted
                    notice(str(error))
                    self.send_error(503)
            else:
                self.send_error(404)

        def _send(self, path: str, data: bytes) -> None:
            kind = _TYPES[path.rpartition(".")[2]]
            own = {"content-type": f"{kind}; charset=utf-8", "cache-control": "no-store"}
            self.send_response(200)
            for header, value in (HEADERS | own).items():
                self.send_header(header, value)
            self.end_headers()
            self.wfile.write(data)

        def handle(self) -> None:
            with suppress(ConnectionError):  # the page was closed
                super().handle()

        def log_message(self, *_: object) -> None:
            pass

    try:
        return ThreadingHTTPServer(("127.0.0.1", port), Handler)
    except OSError as error:
        raise Invalid(f"Cannot listen on port {port}: {error.strerror}. Choose another.") from None
