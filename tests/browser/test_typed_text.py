"""No text that was typed is lost, whatever tabs, team-mates and connections do."""

import random
import sqlite3
from contextlib import closing

import pytest
from browsers import follow, join, look
from harness import Shell, wait_until
from playwright.sync_api import expect
from servers import QUICK, Server

pytestmark = pytest.mark.slow
expect.set_options(timeout=90_000)
TEAMS = 6


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    arena = Shell(tmp_path_factory.mktemp("drafts"))
    rows = [f"{name}{n},{name} {n},Team {n}" for n in range(TEAMS) for name in ("Ann", "Bo")]
    arena("roster", arena.write("class.csv", "\n".join(["id,name,team", *rows])))
    with Server(arena, QUICK, "--jobs", 1) as server:
        yield server


class Person:
    """One browser, whose saves may be lost on their way there, or on their way back."""

    def __init__(self, browser, server, id):
        self.server = server
        self.line = "good"
        self.asked = 0
        self.context = browser.new_context()
        self.context.route("**/edit/save", self._carry)
        with closing(self.context.new_page()) as page:
            join(page, server.link(id))

    def _carry(self, route):
        if self.line == "good":
            return route.continue_()
        if self.line == "answers lost":
            request = route.request
            route.fetch(post_data=request.post_data_buffer)
        return route.abort()

    def open(self):
        page = self.context.new_page()
        page.on("dialog", self._leave)
        page.goto(f"{self.server.url}/edit")
        return page

    def _leave(self, dialog):
        self.asked += 1
        dialog.accept()


@pytest.fixture
def team(browser, server):
    people = []

    def sign_in(number):
        people.extend(Person(browser, server, f"{name}{number}") for name in ("Ann", "Bo"))
        return people

    yield sign_in
    for person in people:
        person.context.close()


def add_line(page, line):
    page.focus("#code")
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(f"{line}\n")


def test_whoever_is_saved_over_is_told_and_gets_theirs_back(team):
    ann, bo = team(0)
    his, hers, idle = bo.open(), ann.open(), ann.open()
    his.fill("#code", "# Bo's")
    expect(his.locator("#saved")).to_have_text("Saved.")
    expect(idle.locator("#code")).to_have_value("# Bo's")
    expect(idle.locator("#saved")).to_contain_text("Bo 0 saved the draft at")
    expect(hers.locator("#code")).to_have_value("# Bo's")
    hers.fill("#code", "# Ann's")
    expect(his.locator("#clash")).to_contain_text("Ann 0 saved the draft at")
    expect(his.locator("#theirs")).to_have_text("- # Bo's\n+ # Ann's\n")
    look(his, "editor-clash")
    his.get_by_role("button", name="Enter it").click()
    expect(his.locator("#trouble")).to_contain_text("Nothing was done")
    his.get_by_role("button", name="Make mine the draft").click()
    hers.get_by_role("button", name="Take the other text").click()
    expect(hers.locator("#code")).to_have_value("# Bo's")
    follow(hers, "History")
    look(hers, "draft-history")
    follow(hers, "You saved it")
    look(hers, "draft-earlier")
    hers.get_by_role("button", name="Load it into the editor").click()
    expect(hers.locator("#code")).to_have_value("# Ann's")


def test_a_lost_answer_and_a_reload_are_no_clash_with_oneself(team):
    ann, _ = team(1)
    page, watching = ann.open(), ann.open()
    ann.line = "answers lost"
    page.click("#code")
    page.fill("#code", "# one")
    expect(page.locator("#saved")).to_contain_text("kept in this browser")
    expect(watching.locator("#latest")).not_to_have_attribute("data-key", "0")
    ann.line = "down"
    page.fill("#code", "# one two")
    page.reload()
    assert ann.asked == 1
    expect(page.locator("#code")).to_have_value("# one two")
    ann.line = "good"
    expect(page.locator("#saved")).to_have_text("Saved.")
    expect(watching.locator("#code")).to_have_value("# one two")
    page.reload()
    assert ann.asked == 1


@pytest.mark.parametrize("seed", range(2, TEAMS))
def test_no_sequence_loses_a_line(team, server, seed):
    chance = random.Random(seed)
    people = team(seed)
    tabs = [(person, person.open()) for person in people]
    typed = []
    steps = ["type"] * 5 + ["wait", "wait", "line", "line", "reload", "close", "open", "choose"]
    for step in chance.choices(steps, k=45):
        person, page = chance.choice(tabs)
        if step == "type":
            typed.append(f"# line {len(typed)} of {seed}.")
            add_line(page, typed[-1])
        elif step == "wait":
            page.wait_for_timeout(700)
        elif step == "line":
            person.line = chance.choice(["good", "down", "answers lost"])
        elif step == "reload":
            page.reload()
        elif step == "close" and len(tabs) > 1:
            tabs.remove((person, page))
            page.close()
        elif step == "open" and len(tabs) < 4:
            person = chance.choice(people)
            tabs.append((person, person.open()))
        elif step == "choose":
            button = chance.choice(["#take-theirs", "#keep-mine"])
            page.evaluate(f"clash.hidden || document.querySelector('{button}').click()")

    for person in people:
        person.line = "good"
        last = person.open()

    def is_all_kept():
        last.wait_for_timeout(100)  # in which the driver carries the saves
        with closing(sqlite3.connect(server.arena.home / "arena.db")) as database:
            kept = "".join(text for (text,) in database.execute("SELECT text FROM drafts"))
        return all(line in kept for line in typed)

    assert typed and wait_until(is_all_kept, 60)
