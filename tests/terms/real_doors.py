"""The same, through the commands themselves and through the server's pages."""

import json
import re
from unittest.mock import patch

from doors import Refused, Seen, UseCases, to_the_minute, written
from harness import Shell
from servers import SteppedServer
from stand_in import CODE_OF, SOURCES
from terms import rows, send_and_confirm, words

from arena.competition.own_bot import own_milestones
from arena.store.registry import Registry


class Server(SteppedServer):
    def __init__(self, door):
        super().__init__(door.shell)
        self.door, self.clock = door, door.clock

    def configure(self, text):
        pass

    def _resources(self):
        resources = super()._resources()
        resources.pool = self.door.pool
        return resources


class CommandsAndPages(UseCases):
    def __init__(self, folder, clock):
        super().__init__(folder, clock)
        self.shell = Shell(folder)
        self.server = None
        self.clients = {}

    def command(self, *words):
        with (
            patch("arena.api.application.Resources", self.resources),
            patch("harness._checked", lambda done, status: done),
        ):
            return self.shell(*filter(None, words))

    def succeed(self, *words):
        done = self.command(*words)
        if done.returncode:
            raise Refused(done.stderr)
        return done.stdout

    def take_in(self, *words):
        """It fails where an entry is refused."""
        done = self.command(*words, "--format=json")
        assert done.returncode in (0, 1), done.stderr

    def load_roster(self, file, since):
        self.succeed("roster", file, "--replace", since and f"--since={since}")

    def submit(self, file, person, milestone, sent):
        named = milestone and f"--milestone={milestone}"
        self.take_in("submit", file, "--for", person, "--at", written(sent), named)

    def import_class(self, file, milestone):
        self.take_in("import", file, "--milestone", milestone)

    def withdraw(self, author, undo):
        self.succeed("withdraw", self.author(author).bot, undo and "--undo")

    def erase(self, person):
        self.succeed("erase", person, "--yes")

    def add(self, event, person):
        self.succeed("extend", event, "--add", person)

    def resume(self, event):
        self.succeed("resume", event)

    def disqualify(self, event, entrant, undo):
        self.succeed("disqualify", entrant, "--event", event, undo and "--undo")

    def gradebook(self, event):
        book = json.loads(self.succeed("gradebook", event, "--format=json"))["students"]
        found = {one["id"]: _graded(one, one["late"], one["mark"]) for one in book}
        if self.server and (answer := self.download(event)).is_success:
            assert found == {
                one["id"]: _graded(one, one["late"] == "yes", json.loads(one["mark"] or "null"))
                for one in rows(answer)
            }
        return found

    def download(self, milestone):
        return self.client().get("/admin/gradebook.csv", params={"milestone": milestone})

    # The server

    def serve(self, file):
        self.serving.close()
        server = self.server = self.server or Server(self)
        self.serving.callback(server.start().stop)
        self.competition, self.reporter = server.competition, server.reporter
        self.tools, self.checks, self.runs = server.tools, server.checks, server.runs

    def client(self, person="--admin"):
        """Signed in again whenever a session has run out, or a drop has ended it."""
        client = self.clients.get(person)
        if not (client and client.get("/account").is_success):
            with patch("arena.api.application.Resources", self.resources):
                client = self.clients[person] = self.server.member(person)
        return client

    def send(self, path, sender="--admin", files=None, **fields):
        answer = send_and_confirm(self.client(sender), path, files, **fields)
        if answer.status_code != 303:
            assert answer.is_client_error, words(answer)
            raise Refused(words(answer))

    def send_about(self, person, path, **fields):
        self.send(f"/admin/{path}", person=self.author(person).number, **fields)

    def upload(self, person, code, milestone):
        self.send("/me/upload", person, {"file": ("bot.py", SOURCES[code])}, milestone=milestone)
        return self.last_upload()

    def go_back(self, person, version):
        self.send("/me/version", person, version=version)

    def hand_in_for(self, person, code, milestone, sent):
        files = {"file": ("bot.py", SOURCES[code])}
        self.send_about(person, "hand-in", files=files, milestone=milestone, at=written(sent))

    def set_team(self, person, team, since):
        self.send_about(person, "team", team=team, since=since or "")

    def set_dropped(self, person, is_dropped):
        self.send_about(person, "drop", undo="" if is_dropped else "yes")

    def extend(self, person, milestone, until):
        self.send_about(person, "extension", milestone=milestone, until=to_the_minute(until))

    def end_extension(self, person, milestone):
        self.send_about(person, "extension", milestone=milestone, undo="yes")

    def act_on_run(self, milestone, action):
        self.send("/admin/milestone", milestone=milestone, action=action, anyway="yes")

    def act_on_bot(self, author, action, milestone):
        bot = self.author(author).bot
        self.send("/admin/bot", bot=bot, action=action, milestone=milestone or "")

    def report_on_runs(self):
        self.work(self.server.results)

    def students_page(self, person):
        self.report_on_runs()
        return self.read_page(self.client(person).get("/me"), person)

    def admins_page(self, person):
        self.report_on_runs()
        number = self.author(person).number
        return self.read_page(self.client().get("/admin/person", params={"person": number}), person)

    def read_page(self, page, person):
        """It gives a version by its number, so the store is asked whose that is."""
        listed = page.text.partition('class="panel milestones"')[2].partition("</ul>")[0]
        milestones = own_milestones(self.access(), self.author(person).number)
        found = []
        for text, own in zip(listed.split("<li>")[1:], milestones, strict=True):
            seen = Seen(code=None)
            if version := re.search(r"Version (\d+)", text):
                stored = Registry(self.database).version(own.counts.hand_in.bot, int(version[1]))
                cost = re.search(r"late, which costs (\d+)%", text)
                penalty = int(cost[1]) / 100 if cost else 0
                seen = Seen(code=CODE_OF[stored.program.hash], is_late=bool(cost), penalty=penalty)
            if "/admin/" in page.url.path:
                seen = seen._replace(status=re.search(r'class="status">([^<]+)', text)[1])
            if mark := re.search(r"mark is (\d+(\.\d+)?)", text):
                seen = seen._replace(mark=float(mark[1]))
            found.append(seen)
        return found


def _graded(row, is_late, mark):
    code, penalty = CODE_OF.get(row["hash"]), float(row["penalty"])
    return Seen(row["status"], code, is_late, penalty, row["handed_in"] or None, ..., mark)
