"""A term in the browser, from an empty folder to a published final."""

import csv
import re

import pytest
from browsers import assert_accessible, follow, join, watched_page
from harness import bot_source
from playwright.sync_api import expect
from servers import QUICK, Server

pytestmark = pytest.mark.slow
expect.set_options(timeout=90_000)


def upload(page, source):
    file = {"name": "bot.py", "mimeType": "text/plain", "buffer": source.encode()}
    page.wait_for_load_state()
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_role("button", name="Upload").click()


def test_a_term(arena, browser):
    with (
        Server(arena, QUICK + "cycles: 1", "--jobs", 1) as server,
        watched_page(browser, server.url) as admin,
        watched_page(browser, server.url, phone=True) as ada,
        watched_page(browser, server.url) as visitor,
    ):
        join(
            admin,
            re.search(
                r"http\S+", server.process.stdout.readline() + server.process.stdout.readline()
            )[0],
        )
        follow(admin, "People")
        roster = arena.write("class.csv", "id;name;team\n1;Ada;Owls\n2;Bea;Owls\n")
        admin.locator("input[type=file]").set_input_files(roster)
        admin.get_by_role("button", name="See what will change").click()
        admin.get_by_role("button", name="Confirm").click()
        with admin.expect_download() as download:
            admin.get_by_role("button", name="Get the invitations").click()
        links = [row["link"] for row in csv.DictReader(download.value.path().open())]
        assert_accessible(admin)
        visitor.goto(f"{server.url}/login")
        assert_accessible(visitor)
        visitor.goto(server.url)

        join(ada, links[0])
        expect(ada.locator("h1")).to_have_text("How to start")
        source = ada.locator("pre").first.inner_text()
        ada.get_by_role("link", name="My bot").tap()
        upload(ada, source)
        expect(ada.locator("#uploads")).to_contain_text("is version 1")
        expect(visitor.locator("#board tbody")).to_contain_text("Owls")
        with watched_page(browser, server.url) as reader:
            reader.goto(f"{server.url}/matches/1#match=2&move=3")
            expect(reader.locator("#heading")).to_have_text("Match 2")
            expect(reader.locator("#where")).to_contain_text("move 3")
        upload(ada, bot_source("1 / 0"))
        expect(ada.locator("#uploads")).to_contain_text("Version 1 plays on")
        upload(ada, bot_source("print('<i>turn', self.turn)"))
        expect(ada.locator("#versions")).to_contain_text("Go back to it")
        ada.get_by_label("counter").check()
        ada.get_by_role("button", name="Challenge").tap()
        ada.locator("#challenge-list a.watch").first.tap()
        expect(ada.locator("#where")).to_contain_text("move 0")
        ada.locator(".entry > a").nth(1).tap()
        expect(ada.locator("#printed")).to_have_text("<i>turn 2")
        assert_accessible(ada)
        for path in (
            "/",
            "/start",
            "/me",
            "/account",
            "/bot?name=Owls",
            "/matches",
            "/logs?bot=Owls",
        ):
            ada.goto(server.url + path)
            assert ada.evaluate("document.documentElement.scrollWidth") <= 360, path
            assert_accessible(ada)
        join(ada, links[1])
        ada.get_by_role("link", name="My bot").tap()
        expect(ada.locator("#standing")).to_contain_text("Version 2 is active")

        follow(admin, "Overview")
        assert_accessible(admin)
        follow(admin, "Actions for Owls")
        admin.get_by_text("Bench the bot").click()
        admin.get_by_role("button", name="Bench it").click()
        follow(admin, "Overview")
        expect(ada.locator("#standing")).to_contain_text("benched your bot")
        admin.get_by_role("button", name="Start the final").click()
        admin.get_by_role("button", name="Publish it").click()
        expect(admin.get_by_role("link", name="See the results")).to_be_visible()
        visitor.reload()
        visitor.get_by_role("link", name="Final").click()
        expect(visitor.locator("tbody")).to_contain_text("Owls")
        for reader in (visitor, ada):  # results have the menu of every other page
            reader.goto(server.url)
            menu = reader.locator("nav a").all_text_contents()
            follow(reader, "Final")
            expect(reader.get_by_label("The competition").locator("a")).to_have_text(menu)


def test_a_click_outlasts_news_that_comes_while_the_button_is_down(arena, browser):
    with Server(arena) as server, watched_page(browser, server.url) as page:
        # The test says when news comes.
        page.add_init_script("setTimeout = (then) => { window.news = then }")
        page.goto(server.url)
        page.get_by_role("link", name="Enter your own bot").hover()
        page.mouse.down()
        page.evaluate("news()")
        page.mouse.up()
        expect(page.locator("h1")).to_have_text("How to start")


def test_a_page_whose_login_has_expired_offers_to_sign_in(arena, browser):
    with Server(arena, QUICK, "--jobs", 1) as server, watched_page(browser, server.url) as page:
        join(page, server.link("ada"))
        page.goto(f"{server.url}/me")
        page.context.clear_cookies()
        follow(page, "Sign in again")
        assert page.url.endswith("next=%2Fme")
