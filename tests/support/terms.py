"""A term of two milestones on a server, with its people signed in."""

import csv
import html
import re

from classes import bot
from servers import QUICK

from arena.store.frozen import content_hash

HOUR = 3600
ROSTER = """
    id,name,email,section,team
    1,Ann Archer,ann@example.edu,A,
    2,Ben Baker,ben@example.edu,B,
    3,Cy Cole,cy@example.edu,A,
"""
M1 = """
    format: benchmark
    cycles: 2
    late_per_day: 0.1
    bots:
      - submitted
      - {name: easy, bot: "sample:random", ranked: false, marks: 3}
      - {name: hard, bot: "sample:greedy", ranked: false, marks: 2}
"""


def term_file(clock, names="real"):
    """m1 is due in an hour, and takes late hand-ins for another. The final is due after four."""
    return QUICK + (
        f"name: Swoop Cup\nnames: {names}\ncycles: 1\nserver:\n  milestones:\n"
        f"    - {{name: m1, deadline: {clock.after(HOUR)}, late_until: {clock.after(2 * HOUR)},"
        " event: m1.yaml}\n"
        f"    - {{name: final, deadline: {clock.after(4 * HOUR)}}}\n"
    )


def words(answer):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", answer.text)).split())


def rows(answer):
    assert answer.status_code == 200, words(answer)
    return list(csv.DictReader(answer.text.lstrip("\ufeff").splitlines()))


def is_a_question(answer):
    return 'id="confirm"' in answer.text


def confirm(client, question):
    """Press the button, as a browser would."""
    form = question.text.partition('id="confirm"')[2].partition("</form>")[0]
    fields = re.findall(r'name="([^"]+)" value="([^"]*)"', form)
    return client.post(question.url.path, data={key: html.unescape(text) for key, text in fields})


def send_and_confirm(client, path, files=None, **fields):
    answer = client.send_form(path, files=files, **fields)
    return confirm(client, answer) if is_a_question(answer) else answer


class Term:
    def __init__(self, server):
        self.server = server
        self.admin, self.ann, self.ben, self.cy = map(server.member, ("--admin", "1", "2", "3"))

    def do(self, path, files=None, status=303, **fields):
        """It confirms, if it is asked to. Gives the words of the page that the admin then sees."""
        answer = send_and_confirm(self.admin, f"/admin/{path}", files, **fields)
        assert answer.status_code == status, words(answer)
        return words(self.admin.get(answer.headers["location"]) if status == 303 else answer)

    def upload(self, client, mark, milestone=None):
        fields = {"milestone": milestone} if milestone else {}
        files = {"file": ("bot.py", bot(mark))}
        answer = client.post("/api/v1/submissions", data=fields, files=files)
        return client.verdict(answer.json()["id"]) if answer.is_success else answer.json()

    def settle(self):
        self.server.step(self.server.results)

    def wait_for(self, milestone):
        def is_over():
            page = words(self.admin.get("/admin/milestone", params={"milestone": milestone}))
            return "See the results" in page and "The gradebook" in page

        self.server.until(is_over, self.server.checks, *self.server.milestones)
        self.settle()

    def play(self, milestone, action="start"):
        self.do("milestone", milestone=milestone, action=action)
        self.wait_for(milestone)
        return self.grades(milestone)

    def grades(self, milestone):
        answer = self.admin.get("/admin/gradebook.csv", params={"milestone": milestone})
        return {row["id"]: row for row in rows(answer)}

    def log(self):
        return rows(self.admin.get("/admin/actions.csv"))


def code_of(content):
    """By its hash, the mark in a bot that `classes.bot` wrote."""
    marks = ("ann", "bob", "cat", "draft")
    return {content_hash({"bot.py": bot(mark).encode()}): mark for mark in marks}[content]
