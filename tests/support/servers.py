"""A real `arena serve` on loopback, and clients of it."""

import csv
import os
import re
import signal
import subprocess
from contextlib import suppress

import httpx
from harness import bot_source, wait_until

from swoop import Rules
from swoop.dealer import deal_cards, table_secret

PASSWORD = "correct horse"
QUICK = "rules: {target: 60}\ntransport: stdio\n"


def forfeiter():
    """A bot that plays only the check's match, whose first hand is the same for everyone."""
    hand = tuple(map(int, deal_cards(table_secret("check-1", 1), 0, 4, Rules())[0].hand))
    return bot_source(f"if self.turn == 1 and view.hand != {hand}: os._exit(1)", "import os")


class Server:
    def __init__(self, arena, text=QUICK, *flags):
        self.arena, self.flags, self.port, self.process = arena, flags, 0, None
        self.configure(text)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop(signal.SIGKILL)
        assert "Traceback" not in self.errors(), self.errors()

    def configure(self, text):
        self.arena.write("term.yaml", text)

    def start(self, wait=True):
        with (self.arena.folder / "errors").open("a") as errors:
            words = ("serve", "term.yaml", "--port", self.port, *self.flags)
            self.process = self.arena.start(*words, stderr=errors)
        if wait:
            line = self.process.stdout.readline()
            assert line, self.errors()
            self.url, port = re.search(r"(http://[\d.]+:(\d+))", line).groups()
            self.port, self.visitor = int(port), self.client()
            assert self.visitor.get("/healthz").status_code == 200
        return self

    def stop(self, number=signal.SIGTERM):
        with suppress(ProcessLookupError):
            os.kill(self.process.pid, number) if self.process.poll() is None else None
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(10)
        self.process.stdout.close()
        return self.process.returncode

    def restart(self, text):
        assert self.stop() == 0
        self.configure(text)
        return self.start()

    def errors(self):
        return (self.arena.folder / "errors").read_text()

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return Client(base_url=self.url, headers=headers, timeout=60, trust_env=False)

    def link(self, *words):
        [row] = csv.DictReader(self.arena("invite", *words).stdout.splitlines())
        return row["link"]

    def member(self, *words):
        """Signed in by an invitation, and with a token too."""
        client = self.client()
        link = httpx.URL(self.link(*words)).path
        assert client.send_form(link, link, password=PASSWORD).status_code == 303
        page = client.send_form("/account/tokens", label="tests").text
        client.token = re.search(r'id="token">(.+?)<', page)[1]
        client.headers["Authorization"] = f"Bearer {client.token}"
        return client

    def rows(self, client=None):
        found = (client or self.visitor).api("standings")["standings"]
        return {row["bot"]: row for row in found}

    def wait_for_tables(self, bot, tables=1, client=None, version=None):
        def row():
            found = self.rows(client).get(bot)
            return (
                found
                and found["tables"] >= tables
                and version in (None, found["version"])
                and found
            )

        return wait_until(row, 120)


class Client(httpx.Client):
    def api(self, path, **query):
        answer = self.get(f"/api/v1/{path}", params=query)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def csrf(self, page="/login"):
        return re.search(r'name="csrf" value="(\w+)"', self.get(page).text)[1]

    def send_form(self, path, page="/login", files=None, **fields):
        return self.post(path, data={"csrf": self.csrf(page), **fields}, files=files)

    def upload(self, source=None, name="bot.py"):
        return self.post("/api/v1/submissions", files={"file": (name, source or bot_source())})

    def verdict(self, id):
        def settled():
            found = self.api(f"submissions/{id}")
            return found["status"] in ("accepted", "refused") and found

        return wait_until(settled, 120)

    def submit(self, source=None, name="bot.py"):
        answer = self.upload(source, name)
        assert answer.status_code == 202, answer.text
        return self.verdict(answer.json()["id"])
