"""Render a page, with the static site's templates and styles beside the server's own."""

import hashlib
import io
import secrets
from collections.abc import Callable, Hashable
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote, urlencode

import jinja2
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.staticfiles import StaticFiles

from arena import __version__
from arena.api.visit import Visit
from arena.results.csv_output import CsvTable, write_csv
from arena.results.name_parts import name_parts
from arena.server.routes import WebRequest
from arena.site.templating import environment
from arena.wording import moment

_STATIC_PACKAGES = ("arena.server", "arena.site")


def _static_version() -> str:
    digest = hashlib.sha256()
    for package in _STATIC_PACKAGES:
        for file in sorted((files(package) / "static").iterdir(), key=lambda file: file.name):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:10]


STATIC = f"/static/{_static_version()}"  # so that after an upgrade no browser keeps an old script


def _match_url(number: int, bot: str | None = None) -> str:
    return f"/matches/{number}#bot={quote(bot)}" if bot else f"/matches/{number}"


_templates = environment(jinja2.FileSystemLoader(Path(__file__).with_name("templates")))
_templates.filters.update(moment=moment)
_templates.globals.update(
    static=f"{STATIC}/",
    once=lambda: secrets.token_hex(8),
    home="/",
    version=__version__,
    stages=(),
    bot_url=lambda name: "/bot?" + urlencode({"name": name}),
    match_url=_match_url,
    query=lambda **values: urlencode({key: value for key, value in values.items() if value}),
)

_name_parts = lru_cache(2000)(name_parts)  # which compares a name with every other


def static_files() -> StaticFiles:
    return StaticFiles(packages=[(package, "static") for package in _STATIC_PACKAGES])


def page(request: WebRequest, template: str, **facts: object) -> Response:
    visit = request.any_visit
    bots = tuple(visit.board.versions) if visit else ()
    html = _templates.get_template(template).render(
        page=template,
        title=visit.spec.name if visit else "Swoop",
        nav=_menu(visit) if visit else (),
        here=request.path,
        server=visit.spec.server if visit else None,
        visit=visit,
        csrf=request.csrf_token,
        error=request.error,
        out=visit.board.disqualified if visit else (),
        parts=lambda name: _name_parts(name, bots),
        **facts,
    )
    return HTMLResponse(html)


def shared(request: WebRequest, name: Hashable, render: Callable[[], Response]) -> Response:
    """A page that is the same for all who have the same menu, until the board changes."""
    visit = request.visit
    key = (name, _menu(visit), visit.is_frozen, visit.is_closed)
    return HTMLResponse(request.kept_pages.get(key, visit.board.made, lambda: bytes(render().body)))


def redirect(path: str) -> Response:
    return RedirectResponse(path, 303)


def download(name: str, data: bytes, kind: str) -> Response:
    """`name` is always the server's own, and never a user's words."""
    return Response(data, 200, {"content-disposition": f'attachment; filename="{name}"'}, kind)


def csv_download(name: str, table: CsvTable) -> Response:
    file = io.BytesIO()
    write_csv(file, table)
    return download(name, file.getvalue(), "text/csv")


def _menu(visit: Visit) -> tuple[tuple[str, str], ...]:
    account = visit.account
    links = [("/", "Leaderboard")]
    if visit.state.published:
        links.append(("/final/index.html", "Final"))
    links += [("/matches", "Matches"), ("/play", "Play"), ("/start", "How to start")]
    if account and account.author:
        links.append(("/me", "My bot"))
    if account and account.admin:
        links.append(("/admin", "Admin"))
    links.append(("/account", "Account") if account else ("/login", "Sign in"))
    return tuple(links)
