"""A term of two milestones on a server, with its people signed in."""

import csv
import html
import re

from classes import bot
from servers import QUICK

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


def term_file(clock):
    """m1 is due in an hour, and takes late hand-ins for another. The final is due after four."""
    return QUICK + (
        "name: Swoop Cup\ncycles: 1\nserver:\n  milestones:\n"
        f"    - {{name: m1, deadline: {clock.after(HOUR)}, late_until: {clock.after(2 * HOUR)},"
        " event: m1.yaml}\n"
        f"    - {{name: final, deadline: {clock.after(4 * HOUR)}}}\n"
    )


def words(answer):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", answer.text)).split())


def rows(answer):
    assert answer.status_code == 200, words(answer)
    return list(csv.DictReader(answer.text.lstrip("\ufeff").splitlines()))


class Term:
    def __init__(self, server):
        self.server = server
        self.admin, self.ann, self.ben, self.cy = map(server.member, ("--admin", "1", "2", "3"))

    def do(self, path, files=None, status=303, **fields):
        """Gives the words of the page that the admin then sees."""
        answer = self.admin.send_form(f"/admin/{path}", files=files, **fields)
        assert answer.status_code == status, words(answer)
        return words(self.admin.get(answer.headers["location"]) if status == 303 else answer)

    def upload(self, client, mark, milestone=None):
        fields = {"milestone": milestone} if milestone else {}
        files = {"file": ("bot.py", bot(mark))}
        answer = client.post("/api/v1/submissions", data=fields, files=files)
        return client.verdict(answer.json()["id"]) if answer.is_success else answer.json()

    def settle(self):
        self.server.step(self.server.closing)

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
