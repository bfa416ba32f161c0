"""Milestones, people and campus sign-in, in a real browser."""

import socket
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from browsers import assert_accessible, follow, join, look, watched_page
from classes import bot
from playwright.sync_api import expect
from providers import CLIENT, SECRET, real_provider
from servers import QUICK, Clock, Server
from terms import HOUR, M1, ROSTER, term_file

pytestmark = pytest.mark.slow
expect.set_options(timeout=90_000)


def open_by_keyboard(page, title):
    page.get_by_text(title, exact=True).focus()
    page.keyboard.press("Enter")
    return page.locator("details[open]")


def test_a_milestone_with_a_late_student(arena, browser):
    clock = Clock()
    clock.skip(-1.5 * HOUR)  # so m1 is past, and still takes late hand-ins
    arena.write("m1.yaml", M1)
    arena("roster", arena.write("class.csv", ROSTER))
    with (
        Server(arena, term_file(clock), "--jobs", 1) as server,
        watched_page(browser, server.url) as admin,
        watched_page(browser, server.url, phone=True) as ann,
    ):
        join(admin, server.link("--admin"))
        join(ann, server.link("1"))
        follow(ann, "My bot")
        file = {"name": "bot.py", "mimeType": "text/plain", "buffer": bot("late").encode()}
        ann.locator("input[type=file]").set_input_files(file)
        ann.get_by_label("Hand it in late").check()
        ann.get_by_role("button", name="Upload").tap()
        expect(ann.locator("#milestones")).to_contain_text("It is 1 day late, which costs 10%")

        admin.get_by_role("button", name="Start m1").click()
        expect(admin.get_by_role("link", name="See the results")).to_be_visible()
        follow(admin, "People")
        admin.get_by_role("button", name="Stuck").press("Enter")
        expect(admin.locator("tbody tr").last).to_contain_text("Ann Archer")
        look(admin, "people")
        follow(admin, "Ben Baker")
        form = open_by_keyboard(admin, "Give an extension")
        form.get_by_label("For").first.select_option("m1")
        tomorrow = datetime.now(ZoneInfo("UTC")) + timedelta(days=1)
        form.get_by_label("Their deadline").fill(f"{tomorrow:%Y-%m-%dT%H:%M}")
        form.get_by_label("Why").press("Enter")
        expect(admin.locator("main")).to_contain_text('for Ben Baker: the status is "not due"')
        admin.get_by_role("button", name="Confirm").press("Enter")
        expect(admin.get_by_role("status")).to_contain_text("You gave Ben Baker an extension")
        admin.wait_for_load_state()
        form = open_by_keyboard(admin, "Hand in for them")
        form.locator("input[type=file]").set_input_files(file | {"buffer": bot("ben").encode()})
        form.locator("select").select_option("m1")
        look(admin, "person")
        form.get_by_role("button").last.click()
        expect(admin.locator("main")).to_contain_text("the new hand-in, if it is accepted, counts")
        look(admin, "confirm")
        admin.get_by_role("button", name="Confirm").click()
        expect(admin.locator("#hand-ins")).to_contain_text("by an organiser for m1")

        follow(admin, "Overview")
        expect(admin.get_by_role("button", name="Add the late entries")).to_be_visible()
        look(admin, "overview")
        admin.get_by_role("button", name="Add the late entries").click()
        expect(admin.get_by_role("status")).to_contain_text("You added the late entries")
        follow(admin, "Show it on a projector")
        expect(admin.locator("#scene")).to_contain_text("bots")
        look(admin, "projector")
        follow(admin, "Leave the show")
        admin.get_by_role("button", name="Publish it").click()
        expect(admin.get_by_role("status")).to_contain_text("You published m1")
        follow(admin, "Grades and feedback")
        look(admin, "grades")
        with admin.expect_download() as download:
            admin.get_by_role("link", name="The gradebook").click()
        assert download.value.path().read_text().count("accepted") == 2
        follow(admin, "Actions")
        look(admin, "actions")

        expect(ann.get_by_role("link", name="Your result for m1")).to_be_visible()
        look(ann, "me")
        follow(ann, "Your result for m1")
        expect(ann.locator("main")).to_contain_text("Your mark is")
        look(ann, "result")
        admin.goto(f"{server.url}/results/m1/index.html")
        look(admin, "site")
        follow(admin, "How to start")


def test_campus_sign_in_with_a_real_provider(arena, browser):
    def sign_in(login, password="any"):
        page = browser.new_context().new_page()
        page.goto(f"{server.url}/me")
        assert_accessible(page)
        follow(page, "Sign in with your campus account")
        page.fill("[name=login]", login)
        page.fill("[name=password]", password)
        page.click("button")
        page.wait_for_url(f"{server.url}/**")
        return page

    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    arena("roster", arena.write("class.csv", ROSTER))
    arena.env["ARENA_SSO_SECRET"] = SECRET
    text = f"{QUICK}server: {{sso: {{issuer: 'http://127.0.0.1:{port}', client_id: {CLIENT}}}}}"
    with Server(arena, text, "--jobs", 1) as server:
        callback = f"{server.url}/sso/callback"
        with real_provider(port, callback):
            ann = sign_in("ann@example.edu")
            expect(ann.locator("h1")).to_have_text("Ann Archer")
            expect(sign_in("zed@example.edu").get_by_role("alert")).to_contain_text("the roster")
            doubted = sign_in("ben@example.edu", "unverified")
            expect(doubted.get_by_role("alert")).to_contain_text("not verified")
        follow(doubted, "Sign in with your campus account")
        expect(doubted.get_by_role("alert")).to_contain_text("does not answer")
        look(doubted, "sign-in")
        ann.reload()
        expect(ann.locator("h1")).to_have_text("Ann Archer")
        with real_provider(port, callback):  # which has a new key
            expect(sign_in("ann@example.edu").locator("h1")).to_have_text("Ann Archer")
            admin = browser.new_context().new_page()
            join(admin, server.link("--admin"))
            follow(admin, "Account")
            follow(admin, "Link my campus account")
            admin.fill("[name=login]", "boss@example.edu")
            admin.click("button")
            expect(admin.locator("main")).to_contain_text("Your campus account opens this one")
            expect(sign_in("boss@example.edu").get_by_role("link", name="Admin")).to_be_visible()
