"""Render a page, with the static site's templates and styles beside the server's own."""

import io
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote, urlencode

import jinja2
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.staticfiles import StaticFiles

from arena import __version__
from arena.results.csv_output import CsvTable, write_csv
from arena.results.name_parts import name_parts
from arena.server.routes import Call
from arena.site.templating import environment
from arena.wording import moment

_templates = environment(jinja2.FileSystemLoader(Path(__file__).with_name("templates")))
_templates.filters.update(moment=moment)
_templates.globals.update(
    static="/static/",
    home="/",
    version=__version__,
    stages=(),
    bot_url=lambda name: "/bot?" + urlencode({"name": name}),
    match_url=lambda number, bot=None: (
        f"/matches/{number}" + f"#bot={quote(bot or '')}" * bool(bot)
    ),
    query=lambda **values: urlencode({key: one for key, one in values.items() if one}),
)
_rendered = dict[object, tuple[object, bytes]]()


def static_files() -> StaticFiles:
    return StaticFiles(packages=[("arena.server", "static"), ("arena.site", "static")])


def page(call: Call, template: str, **facts: object) -> Response:
    visit = call.visit
    html = _templates.get_template(template).render(
        page=template,
        title=visit.spec.name,
        nav=_nav(call),
        here=call.request.scope["path"],
        server=visit.spec.server,
        visit=visit,
        csrf=call.csrf_token,
        error=call.error,
        out=visit.report.live and visit.board.disqualified,
        parts=lambda name: name_parts(name, visit.board.versions),
        **facts,
    )
    return HTMLResponse(html)


def shared(call: Call, key: object, render: Callable[[], Response]) -> Response:
    """A page that is the same for all who have the same menu, until the board changes."""
    visit = call.visit
    key = key, _nav(call), visit.is_frozen, visit.is_closed
    board, html = _rendered.get(key, (None, b""))
    if board is not visit.board:
        if len(_rendered) > 1000:
            _rendered.clear()
        _rendered[key] = board, html = visit.board, bytes(render().body)
    return HTMLResponse(html)


def redirect(path: str) -> Response:
    return RedirectResponse(path, 303)


def download(name: str, data: bytes, kind: str) -> Response:
    """`name` is always the server's own, and never a user's words."""
    return Response(data, 200, {"content-disposition": f'attachment; filename="{name}"'}, kind)


def csv_download(name: str, table: CsvTable) -> Response:
    write_csv(file := io.BytesIO(), table)
    return download(name, file.getvalue(), "text/csv")


def _nav(call: Call) -> tuple[tuple[str, str], ...]:
    if not call.visit.report.live:  # there is only a person's table
        return ()
    account = call.visit.account
    links = {
        ("/", "Leaderboard"): True,
        ("/final/index.html", "Final"): call.visit.state.published,
        ("/matches", "Matches"): True,
        ("/play", "Play"): True,
        ("/start", "How to start"): True,
        ("/me", "My bot"): account and account.author,
        ("/admin", "Admin"): account and account.admin,
        ("/account", "Account") if account else ("/login", "Sign in"): True,
    }
    return tuple(link for link, is_shown in links.items() if is_shown)
