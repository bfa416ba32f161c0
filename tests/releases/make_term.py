"""A served term for `make_release.py`, up to the days before its second deadline."""

import json
import re
import sqlite3
from contextlib import closing
from datetime import datetime

import httpx
from asking import ask, ask_term
from harness import ROOT, Shell, bot_source, write
from servers import PASSWORD, SteppedServer
from surface import server_surface
from terms import rows, send_and_confirm, words

STRONG = (ROOT / "sample_bots/greedy.py").read_text()
WEAK = bot_source("if self.turn == 2: print('thinking')\nreturn view.legal[0]")
FILES = {
    "term.yaml": """
        name: Term
        bots: [sample:greedy, sample:random]
        cycles: 1
        rules: {target: 60}
        transport: stdio
        late_per_day: 0.1
        server:
          freeze: 2025-02-20 18:00 Europe/Berlin
          milestones:
            - name: m1
              deadline: 2025-02-03 18:00 Europe/Berlin
              late_until: 2025-02-06 18:00 Europe/Berlin
              event: m1.yaml
            - {name: final, deadline: 2025-02-24 18:00 Europe/Berlin, event: final.yaml}
    """,
    "m1.yaml": """
        format: benchmark
        cycles: 10
        bots:
          - submitted
          - {name: easy, bot: "sample:random", ranked: false, marks: 3}
          - {name: hard, bot: "sample:lowest", ranked: false, marks: 2}
    """,
    "final.yaml": "{format: swiss, rounds: 1, bots: [submitted, sample:greedy]}",
    "class.csv": """
        id,name,email,section,team
        001,Ada Test,ada@example.edu,A,Owls
        002,Bea Test,bea@example.edu,A,Owls
        003,Cy Test,cy@example.edu,A,
        004,Dée Test,dee@example.edu,B,
        005,Eli Test,eli@example.edu,B,Larks
        006,Fay Test,fay@example.edu,B,
        007,Gus Test,gus@example.edu,A,
        008,Hal Test,hal@example.edu,B,
        009,Ivy Test,ivy@example.edu,A,
        010,Jon Test,jon@example.edu,B,
        011,Kim Test,kim@example.edu,A,
        012,Lou Test,lou@example.edu,B,
        013,Max Test,max@example.edu,B,Larks
        014,Noa Test,noa@example.edu,A,
    """,
}
JOINING = ("ada", "bea", "cy", "dée", "eli", "fay", "gus", "hal", "ivy", "jon", "kim")
RUNS = ("m1", "'m1 (replaced)'")
# The ladder is frozen, so no later match changes the requests' answers.
QUESTIONS = [
    "events --format json",
    "bots --withdrawn --format json",
    *(f"results {event} --format json" for event in (*RUNS, "ladder")),
    *(f"export {event} --format jsonl" for event in (*RUNS, "ladder", "challenges")),
    *(f"verify {event}" for event in (*RUNS, "ladder", "challenges")),
    *(f"gradebook {event} --format {form}" for event in RUNS for form in ("json", "csv")),
    "admin /admin/gradebook.csv?milestone=m1 as csv",
    "visitor /api/v1/standings as json",
    "visitor /api/v1/standings?limit=2&page=2 as json",
    "visitor /api/v1/competition as json",
    "visitor /api/v1/matches?limit=5 as json",
    "visitor /api/v1/matches?bot=Owls&before=9999&limit=5 as json",
    "visitor /api/v1/matches?bot=Goose&limit=5 as json",
    "visitor /api/v1/matches/{match} as json",
    "visitor /healthz as json",
    "gus /api/v1/me as json",
    "ada /api/v1/matches/{match}/log as json",
    "admin /api/v1/matches/{match}/log as json",
    "ada /api/v1/submissions/1 as json",
    "bea /api/v1/submissions/1 as json",
    "cy /api/v1/submissions/4 as json",
    "bea /api/v1/tries/1 as json",
]


def write_files(folder, files):
    for name, text in files.items():
        write(folder / name, text)


class Term:
    """It goes through the pages where it can, since a command has today's clock."""

    def __init__(self, server):
        self.server = server
        self.admin = server.member("--admin")
        roster = (server.arena.folder / "class.csv").read_bytes()
        send_and_confirm(self.admin, "/admin/roster", files={"file": ("class.csv", roster)})
        invited = rows(self.admin.send_form("/admin/invitations"))
        self.links = {row["name"]: httpx.URL(row["link"]).path for row in invited}
        self.people = {name: self.join(self.links[f"{name.title()} Test"]) for name in JOINING}
        staff = self.admin.send_form("/admin/helper", name="tam", role="staff").text
        self.people |= {
            "admin": self.admin,
            "tam": self.join(re.search(r"/invite/[\w-]+", staff)[0]),
        }

    def join(self, link):
        client = self.server.client()
        assert client.send_form(link, link, password=PASSWORD).status_code == 303
        return client.with_new_token()

    def go_to(self, moment):
        set_clock(self.server, moment)
        self.server.step(self.server.results)

    def upload(self, who, source, **fields):
        self.server.clock.skip(60)
        files = {"file": ("bot.py", f"{source}OWNER = {who!r}\n")}
        answer = self.people[who].post("/api/v1/submissions", data=fields, files=files)
        return answer.raise_for_status().json()["id"]

    def hand_in(self, who, source, status="accepted", **fields):
        verdict = self.people[who].verdict(self.upload(who, source, **fields))
        assert verdict["status"] == status, verdict

    def send(self, who, path, status=303, **fields):
        self.server.clock.skip(60)
        answer = send_and_confirm(self.people[who], path, **fields)
        assert answer.status_code == status, words(answer)

    def act_on(self, person, action, /, **fields):
        page = self.admin.get("/admin/people").text
        number = re.search(rf'person=(\d+)"><bdi>{person}', page)[1]
        self.send("admin", f"/admin/{action}", person=number, **fields)

    def play(self, action):
        def is_over():
            page = words(self.admin.get("/admin/milestone?milestone=m1"))
            return "See the results" in page and "The gradebook" in page

        self.send("admin", "/admin/milestone", milestone="m1", action=action)
        self.server.until(is_over, self.server.checks, *self.server.milestones)


def set_clock(server, moment):
    server.clock.skip(datetime.fromisoformat(f"{moment}Z").timestamp() - server.clock())


def before_the_deadline(term):
    with (term.server.arena.folder / "m1.yaml").open("a") as file:  # now that the roster is loaded
        file.write('extensions: {"004": 2025-02-05 18:00 Europe/Berlin}\n')
    term.server.restart(FILES["term.yaml"])
    term.hand_in("ada", STRONG)
    term.server.wait_for_tables("Owls")
    term.hand_in("bea", WEAK)
    term.server.wait_for_tables("Owls", version=2)
    term.send("ada", "/me/version", version=1)
    term.hand_in("cy", "1 / 0\n", "refused")
    for who in ("cy", "gus", "hal", "ivy", "jon"):
        term.hand_in(who, STRONG)
    term.hand_in("kim", WEAK)
    for bot in ("Gus Test", "Hal Test", "Ivy Test", "Jon Test", "Kim Test"):
        term.server.wait_for_tables(bot)
    term.act_on("Max Test", "extension", milestone="m1", until="2025-02-05 18:00", why="ill")


def the_first_milestone(term):
    """Dée and the Larks use their extensions. Fay is a day late, and Noa's is added late."""
    term.go_to("2025-02-04 09:00")
    term.hand_in("dée", STRONG)
    term.play("start")
    term.hand_in("eli", STRONG)
    term.hand_in("fay", STRONG, milestone="m1")
    term.go_to("2025-02-07 09:00")
    term.play("again")
    mailed = {"file": ("mailed.py", f"{STRONG}OWNER = 'noa'\n")}
    term.act_on("Noa Test", "hand-in", files=mailed, milestone="m1", at="2025-02-05 12:00")
    term.server.until(lambda: "Add the late entries" in term.admin.get("/admin").text)
    term.play("add")
    term.send(
        "admin", "/admin/bot", bot="Jon Test", milestone="m1", action="disqualify", why="copied"
    )
    term.send("admin", "/admin/milestone", milestone="m1", action="publish")


def towards_the_final(term):
    """The Owls have a draft, a challenge, a try, and reviews of the ladder and of that try."""
    server, ada = term.server, term.people["ada"]
    term.go_to("2025-02-10 09:00")
    term.hand_in("dée", WEAK)
    term.act_on("Gus Test", "rename", name="Goose", why="he asked")
    term.act_on("Ivy Test", "drop", why="left the course")
    term.send("admin", "/admin/bot", bot="Kim Test", action="bench", why="too slow")
    ask(server.arena.folder, "erase 008 --yes --why 'on request'")
    draft = {"file": ("bot.py", f"{WEAK}# the draft of the Owls\n")}
    term.send("ada", "/edit/save", 200, files=draft, revision=0)
    term.send("ada", "/me/challenge", rival="greedy")
    server.until(lambda: ada.get("/challenges/1").status_code == 200)
    term.send("ada", "/tries", files=draft, against="greedy")
    server.until(lambda: ada.api("tries/1")["status"] == "done", server.checks, server.tries)
    server.expects_trouble = True  # a release may refuse a review, and that is kept too
    for fields in ({}, {"try": 1}):
        term.send("ada", "/reviews", **fields)
        server.step(server.reviews)
    server.wait_for_tables("Dée Test", version=2)
    term.go_to("2025-02-21 09:00")
    shown = server.visitor.api("matches", limit=1)
    server.until(lambda: term.admin.api("matches", limit=1) != shown)  # which the freeze hides


def notes_of(term):
    """What a test needs to serve the term again. Cy's upload is left in the queue."""
    [match] = term.people["ada"].api("matches", bot="Owls", version=2, limit=1)["matches"]
    return {
        "tokens": {name: one.token for name, one in term.people.items()},
        "sessions": {name: one.cookies["arena_session"] for name, one in term.people.items()},
        "invitation": term.links["Lou Test"],
        "match": match["match"],
        "waiting": term.upload("cy", WEAK),
        "time": term.server.clock(),
    }


def never_expire(folder):
    """Or the tests would expire too."""
    with closing(sqlite3.connect(folder / ".arena/arena.db")) as database, database:
        database.execute("UPDATE credentials SET expires = 4e9")


def live_through(folder):
    """Gives the answers and the server's surface."""
    write_files(folder, FILES)
    server = SteppedServer(Shell(folder), FILES["term.yaml"])
    set_clock(server, "2025-02-01 09:00")
    with server:
        term = Term(server)
        never_expire(folder)
        before_the_deadline(term)
        the_first_milestone(term)
        towards_the_final(term)
        notes = notes_of(term)
        answers, lines = ask_term(server, notes, QUESTIONS), server_surface(term.admin)
    never_expire(folder)
    (folder / "notes.json").write_text(json.dumps(notes))
    return answers, lines
