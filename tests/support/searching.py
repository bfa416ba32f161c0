"""Search all that someone can get for people's names, ids and addresses."""

import csv
import html
import re
import textwrap
from urllib.parse import unquote_plus

from starlette.routing import compile_path
from walking import walk

from arena.server import wheel
from arena.server.app import ROUTES

# No link leads to these.
_ASKED = (
    *("/api/v1/standings", "/api/v1/competition", "/api/v1/openapi.json", "/api/v1/me"),
    *("/api/v1/versions", "/edit/news", "/edit/history"),
    *("/api/v1/matches?limit=1000", "/healthz", "/signup", "/login", "/account", "/me", "/edit"),
    *("/play/new", "/play/state", "/play/replay", "/play/replay.js", "/final/index.html"),
    *("/invite/guess", "/sso", "/sso/callback", "/logs", "/code", "/me/result?milestone=m1"),
    f"/download/{wheel.NAME}",
)
_NUMBERED = (
    *("/api/v1/matches/{}", "/api/v1/matches/{}/log", "/api/v1/submissions/{}", "/api/v1/tries/{}"),
    *("/challenges/{}", "/challenges/{}/replay.js", "/logs/{}", "/reviews/{}", "/reviews/1/{}"),
    *("/reviews/1/{}/replay.js", "/tries/{}", "/tries/{}/best", "/tries/{}/best/replay.js"),
    "/edit/history/{}",
)


def people_of(roster):
    return list(csv.DictReader(textwrap.dedent(roster).strip().splitlines()))


def traces(texts, people):
    """Each person's name, id or address that is there, however it is escaped, with one place."""
    words = [re.escape(one[key]) for one in people for key in ("name", "id", "email")]
    pattern = re.compile(rf"(?i)(?<![\w.,])({'|'.join(words)})(?!\w)")
    found = {}
    for place, text in texts.items():
        plain = re.sub(r"\\u([0-9a-f]{4})", lambda code: chr(int(code[1], 16)), text)
        for word in pattern.findall(unquote_plus(html.unescape(plain))):
            found.setdefault(word, place)
    return found


def served_to(client):
    """Every text, by its address. It fails if a route that is not for staff alone was missed."""
    answers = []
    _, broken = walk(client, answers.append, of_a_kind=8)
    assert not broken, broken
    latest = [one["match"] for one in client.api("matches", limit=4)["matches"]]
    numbered = [path.format(number) for path in _NUMBERED for number in {1, 2, 3, 4, *latest}]
    answers += map(client.get, [*_ASKED, *numbered])
    paths = {answer.url.path for answer in answers}
    for route in ROUTES:
        if route.method == "GET" and route.role not in ("staff", "admin"):
            assert any(map(compile_path(route.path)[0].match, paths)), f"Ask for {route.path} too."
    return {
        str(answer.url): f"{answer.headers}\n{answer.text}"
        for answer in answers
        if answer.url.path != f"/download/{wheel.NAME}"  # the SDK, whose bytes hold any short id
    }


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {str(path): f"{path.relative_to(folder)}\n{path.read_text()}" for path in paths}


def published_by(arena, events, *flags):
    """The sites and the public exports of these events."""
    texts = {}
    out = arena.folder / f"published{''.join(flags)}"
    arena("site", "--events", ",".join(events), "--out", out / "term", *flags)
    for event in events:
        arena("site", event, "--out", out / event, *flags)
        for form in ("jsonl", "csv"):
            said = arena("export", event, "--public", "--format", form, *flags)
            texts[f"export {event} {form}"] = said.stdout
    return texts | files_in(out)
