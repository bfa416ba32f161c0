"""From a link to a bot on the board, with nothing installed."""

import pytest
from browsers import assert_accessible, count, follow, join, look, text, wait_for, watched_page
from harness import ROOT, Shell
from playwright.sync_api import expect
from servers import PASSWORD, QUICK, Server

pytestmark = pytest.mark.slow
expect.set_options(timeout=90_000)
CODE = "document.getElementById('code')"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    arena = Shell(tmp_path_factory.mktemp("editor"))
    with Server(arena, QUICK + "table_size: 3", "--jobs", 1) as server:
        yield server


@pytest.fixture
def address(server):
    return server.url


def test_typing_and_an_errors_line(either, server, request):
    page = either
    page.goto(server.link(f"typist {request.node.callspec.id}"))
    page.evaluate(f"document.querySelector('[name=password]').value = {PASSWORD!r}")
    page.click("button.main")
    wait_for(page, "#own-machine")
    page.goto(f"{server.url}/edit")
    wait_for(page, "#lines span")
    page.click("#code")
    page.evaluate(f"{CODE}.select()")
    for key in [*"if", " ", *"1:", "Enter", *"1/0", "Enter", "Backspace", "Tab", "x"]:
        page.keyboard.press(key)
    assert page.evaluate(f"{CODE}.value") == "if 1:\n    1/0\n    x"
    assert count(page, "#lines span") == 3
    page.evaluate("document.execCommand('undo')")
    assert not page.evaluate(f"{CODE}.value").endswith("x")
    page.evaluate("document.execCommand('redo')")
    page.keyboard.press("Escape"), page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.textContent") == "History"
    page.click("#try-it button")
    wait_for(page, "#reason", "ZeroDivisionError")
    assert text(page, "#lines .wrong") == "2"
    wait_for(page, "#saved", "Saved.")
    page.reload()
    assert page.evaluate(f"{CODE}.value") == "if 1:\n    1/0\n    x"


def test_the_first_bot_is_tried_and_entered_on_a_phone(browser, server):
    with watched_page(browser, server.url, phone=True) as page:
        join(page, server.link("ada"))
        look(page, "start")
        follow(page, "Open the editor")
        page.locator("#try-it select").select_option("sample:lowest")
        page.get_by_role("button", name="Try it").tap()
        expect(page.locator("#try")).to_contain_text("Watch its worst deal")
        expect(page.get_by_role("link", name="Watch its worst deal")).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        look(page, "editor-phone")
        page.set_viewport_size({"width": 1280, "height": 720})
        look(page, "editor")
        follow(page, "Watch its worst deal")
        expect(page.locator("#where")).to_contain_text("Deal 1 of 1")
        page.goto(f"{server.url}/edit")
        page.get_by_role("button", name="Enter it").tap()
        expect(page.locator("#standing")).to_contain_text("Version 1 is active")


def test_a_try_is_reviewed_and_its_costly_moves_are_marked(browser, server):
    with watched_page(browser, server.url) as page:
        join(page, server.link("cal"))
        page.goto(f"{server.url}/edit")
        page.fill("#code", (ROOT / "sample_bots/lowest.py").read_text())
        page.get_by_role("button", name="Try it").click()
        page.get_by_role("button", name="Review its moves").click()
        expect(page.locator("#review")).to_contain_text("That costs")
        expect(page.locator("#review .status")).to_have_count(0)
        expect(page.locator(".example .card").first).to_be_visible()
        assert_accessible(page)
        look(page, "review")
        page.set_viewport_size({"width": 360, "height": 740})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        look(page, "review-phone")
        page.set_viewport_size({"width": 1280, "height": 720})
        page.get_by_role("link", name="Watch it.").first.click()
        expect(page.locator("#caption .costly")).to_contain_text("It was better to")
        assert_accessible(page)
        look(page, "review-replay")
        page.keyboard.press("Home")
        expect(page.locator("#caption .costly")).to_have_count(0)
        page.keyboard.press("c")
        expect(page.locator("#caption .costly")).to_be_visible()
        page.locator("#marks .costly").last.click()
        page.set_viewport_size({"width": 360, "height": 740})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        look(page, "review-replay-phone")
