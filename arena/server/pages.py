"""Render a page, with the static site's templates and styles beside the server's own."""

import hashlib
import io
import mimetypes
import re
import secrets
from collections.abc import Callable, Hashable
from datetime import datetime
from functools import lru_cache, partial
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote, urlencode

import jinja2
from jinja2.runtime import Context
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.staticfiles import StaticFiles

from arena import __version__
from arena.competition import admin
from arena.competition.access import Access
from arena.counting.facts import FINAL
from arena.results.csv_output import CsvTable, write_csv
from arena.results.name_parts import name_parts
from arena.server.routes import WebRequest
from arena.site.templating import environment
from arena.wording import moment

_STATIC_PACKAGES = ("arena.server", "arena.site")
_STORED_MENU = re.compile('<nav aria-label="The competition">.*?</nav>', re.DOTALL)


def _static_version() -> str:
    digest = hashlib.sha256()
    for package in _STATIC_PACKAGES:
        for file in sorted((files(package) / "static").iterdir(), key=lambda file: file.name):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:10]


STATIC = f"/static/{_static_version()}"  # so that after an upgrade no browser keeps an old script


def _results_url(milestone: str) -> str:
    return f"/results/{quote(milestone)}/index.html"


def _match_url(number: int, bot: str | None = None) -> str:
    return f"/matches/{number}#bot={quote(bot)}" if bot else f"/matches/{number}"


@jinja2.pass_context
def _in_servers_zone(context: Context, when: datetime | float | str) -> str:
    """A time with no zone is taken to be in it already."""
    zone = context["server"].zone
    if isinstance(when, str):
        when = datetime.fromisoformat(when)
    elif not isinstance(when, datetime):
        when = datetime.fromtimestamp(when, zone)
    return moment(when.astimezone(zone) if when.tzinfo else when.replace(tzinfo=zone))


_templates = environment(jinja2.FileSystemLoader(Path(__file__).with_name("templates")))
_templates.filters.update(moment=_in_servers_zone)
_templates.tests.update(faulty=lambda log: any(one.kind != "output" for one in log.entries))
_templates.globals.update(
    static=f"{STATIC}/",
    once=lambda: secrets.token_hex(8),
    home="/",
    version=__version__,
    stages=(),
    bot_url=lambda name: "/bot?" + urlencode({"name": name}),
    match_url=_match_url,
    results_url=_results_url,
    query=lambda **values: urlencode({key: value for key, value in values.items() if value}),
)

_name_parts = lru_cache(2000)(name_parts)  # which compares a name with every other


def static_files() -> StaticFiles:
    # On Windows the types come from the registry, where some programs put wrong ones.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    return StaticFiles(packages=[(package, "static") for package in _STATIC_PACKAGES])


def page(request: WebRequest, template: str, **facts: object) -> Response:
    access = request.any_access
    bots = tuple(access.board.versions) if access else ()
    html = _templates.get_template(template).render(
        page=template,
        title=access.spec.name if access else "Swoop",
        nav=_menu(access) if access else (),
        here=request.path,
        server=access.spec.server if access else None,
        access=access,
        csrf=request.csrf_token,
        error=request.error,
        typed=request.text if request.error else lambda name: "",
        done=facts.pop("done", None) or _what_was_done(request),
        out=access.board.disqualified if access else (),
        version_of=partial(_version_shown, access),
        parts=lambda name: _name_parts(name, bots),
        **facts,
    )
    return HTMLResponse(html)


def _version_shown(access: Access | None, bot: str, played_as: int) -> int:
    """Code plays under its first number, and is shown under its latest, as on the board."""
    versions = access.board.versions.get(bot, ()) if access else ()
    return max((one.version for one in versions if one.first == played_as), default=played_as)


def _what_was_done(request: WebRequest) -> str | None:
    number = request.http.query_params.get("done", "")
    if not (request.account and request.account.admin and re.fullmatch("[0-9]{1,15}", number)):
        return None
    action = admin.own_action(request.access, int(number))
    return f"You {action.words}. {action.details or ''}" if action else None


def after_action(request: WebRequest, path: str, **query: object) -> Response:
    """Back to a page, which then says what an admin has done."""
    return redirect(f"{path}?{urlencode(query | {'done': admin.last_action(request.access)})}")


def shared(request: WebRequest, name: Hashable, render: Callable[[], Response]) -> Response:
    """A page that is the same for all who have the same menu, until the board changes."""
    access = request.access
    key = (name, _menu(access), access.is_frozen, access.is_staff, access.next_due_for_all)
    return HTMLResponse(
        request.kept_pages.get(key, access.board.made, lambda: bytes(render().body))
    )


def with_menu(request: WebRequest, stored: Path) -> Response:
    """A page of published results, which was written before its reader was known."""
    menu = _templates.get_template("menu.html").render(nav=_menu(request.access))
    return HTMLResponse(_STORED_MENU.sub(lambda _: menu, stored.read_text("utf-8"), count=1))


def with_own_bot(request: WebRequest, leaderboard: Response) -> Response:
    """The page is the same for many, but for a line that tells an author which bot is theirs."""
    access = request.access
    own = access.shown(access.author.bot) if access.author else None
    rows = access.board.standings.rows
    row = next((row for row in rows if row.bot == own), None)
    if not row:
        return leaderboard
    line = _templates.get_template("own-place.html").render(row=row, rows=rows)
    return HTMLResponse(bytes(leaderboard.body).replace(b"<!-- own place -->", line.encode(), 1))


def redirect(path: str) -> Response:
    return RedirectResponse(path, 303)


def download(name: str, data: bytes, kind: str) -> Response:
    name = re.sub(r"[^A-Za-z0-9._-]+", "-", name)
    return Response(data, 200, {"content-disposition": f'attachment; filename="{name}"'}, kind)


def csv_download(name: str, table: CsvTable) -> Response:
    file = io.BytesIO()
    write_csv(file, table)
    return download(name, file.getvalue(), "text/csv")


def _menu(access: Access) -> tuple[tuple[str, str], ...]:
    account = access.account
    links = [("/", "Leaderboard")]
    for milestone in access.published:
        links.append((_results_url(milestone), "Final" if milestone == FINAL else milestone))
    links += [("/matches", "Matches"), ("/play", "Play"), ("/start", "How to start")]
    if account and account.author:
        links += [("/edit", "Editor"), ("/me", "My bot")]
    if account and access.is_staff:
        links.append(("/admin", account.role.title()))
    links.append(("/account", "Account") if account else ("/login", "Sign in"))
    return tuple(links)
