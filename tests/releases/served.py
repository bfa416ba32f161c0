"""A served home: what is asked of it, and how. It uses only what a release offers."""

import json
import re
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx

PASSWORD = "correct horse"
QUESTIONS = [
    "events --format json",
    "bots --withdrawn --format json",
    *(f"results {event} --format json" for event in ("cup", "final", "ladder")),
    *(f"export {event} --format jsonl" for event in ("cup", "final", "challenges")),
    *(f"verify {event}" for event in ("cup", "final", "ladder", "challenges")),
    *(
        f"gradebook {event} --format {form}"
        for event in ("cup", "final")
        for form in ("json", "csv")
    ),
]
# Who asks, and for what. The ladder is frozen, so no later match changes these answers.
REQUESTS = [
    "visitor /api/v1/standings",
    "visitor /api/v1/standings?limit=2&page=2",
    "visitor /api/v1/competition",
    "visitor /api/v1/matches?limit=5",
    "visitor /api/v1/matches?bot=Owls&before=9999&limit=5",
    "visitor /api/v1/matches/{match}",
    "visitor /healthz",
    "ada /api/v1/matches/{match}/log",
    "ada /api/v1/submissions/1",
    "bea /api/v1/submissions/1",
    "cy /api/v1/submissions/2",
    "admin /api/v1/matches/{match}/log",
]


@contextmanager
def serving(folder):
    """Gives the server's process, and its address."""
    words = ["--home", ".arena", "serve", "term.yaml", "--port", "0", "--jobs", "1"]
    command = [sys.executable, "-P", "-m", "arena", *words]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.terminate()


class Person(httpx.Client):
    def __init__(self, url, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        super().__init__(base_url=url, headers=headers, timeout=60, trust_env=False)

    def send_form(self, path, **fields):
        csrf = re.search(r'name="csrf" value="(\w+)"', self.get("/login").text)[1]
        answer = self.post(path, data={"csrf": csrf, **fields})
        assert answer.status_code == 303, answer.text

    def upload(self, source):
        answer = self.post("/api/v1/submissions", files={"file": ("bot.py", source)})
        return answer.raise_for_status().json()["id"]

    def verdict(self, id):
        def settled():
            found = self.get(f"/api/v1/submissions/{id}").json()
            return found["status"] in ("accepted", "refused") and found

        return until(settled)


def until(condition):
    for _ in range(1200):
        if found := condition():
            return found
        time.sleep(0.05)
    raise AssertionError("the condition never came true")


def ask_server(url, notes):
    """`notes` holds the tokens, and a match of ada's from before the freeze."""
    answers = {}
    for request in REQUESTS:
        who, path = request.split()
        with Person(url, notes["tokens"].get(who)) as person:
            answer = person.get(path.format(match=notes["match"])).raise_for_status()
        answers[f"{request} as json"] = answer.text
    return answers


def server_surface(url, notes):
    """A line for each route, each field that the API's document gives, and each metric."""
    from arena.server.app import ROUTES

    lines = {f"route {route.method} {route.path}" for route in ROUTES}
    with Person(url, notes["tokens"]["admin"]) as admin:
        document = admin.get("/api/v1/openapi.json").json()
        metrics = admin.get("/metrics").text
    lines |= {f"metric {name}" for name in re.findall(r"^# TYPE (\w+)", metrics, re.MULTILINE)}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            name = f"{method.upper()} /api/v1{path}"
            lines.add(f"{name} is called {operation['operationId']}")
            lines |= {f"{name} takes {one['name']}" for one in operation["parameters"]}
            for status, response in operation["responses"].items():
                schema = response["content"]["application/json"]["schema"]
                fields = _documented(schema, document["components"]["schemas"], "")
                lines |= {f"{name} {status}: {field}" for field in fields}
    return lines


def _documented(schema, schemas, path):
    if "$ref" in schema:
        schema = schemas[schema["$ref"].rpartition("/")[2]]
    for choice in schema.get("anyOf", ()):
        yield from _documented(choice, schemas, path)
    if isinstance(schema.get("items"), dict):
        yield from _documented(schema["items"], schemas, f"{path}[]")
    for name, field in schema.get("properties", {}).items():
        inner = f"{path}.{name}".removeprefix(".")
        yield inner
        yield from _documented(field, schemas, inner)


def read_notes(folder):
    return json.loads((folder / "notes.json").read_text())
