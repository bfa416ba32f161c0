"""The site in a real browser, from disk and from a plain host."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from browsers import watched_page
from harness import SCRIPT
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(gala, tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "a site"
    gala("site", "--out", folder)
    return folder


@pytest.fixture(params=["file", "http"])
def address(request, folder):
    if request.param == "file":
        yield folder.as_uri()
        return
    handler = partial(SimpleHTTPRequestHandler, directory=folder.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/a%20site"
        server.shutdown()


@pytest.fixture
def page(browser, address):
    with watched_page(browser, address) as page:
        yield page


def test_navigating_and_sorting(gala, page, address):
    rows = gala.standings()
    page.goto(f"{address}/index.html")
    assert page.locator("tbody th").all_inner_texts() == [row["bot"] for row in rows]
    page.get_by_role("button", name="Faults").click()
    assert page.locator("tbody th").first.inner_text() == SCRIPT
    page.get_by_role("link", name=SCRIPT).click()
    expect(page.locator("h1")).to_have_text(SCRIPT)
    page.locator("a.watch").first.click()
    expect(page.locator(".seat .name", has_text=SCRIPT)).to_be_visible()
    for name in ("Head to head", "Rounds", "Replays", "Rules"):
        page.get_by_role("link", name=name, exact=True).click()
        expect(page.locator("main")).to_contain_text(SCRIPT)
    page.goto(f"{address}/rounds.html")
    points = [f"{row['points']:.2f}" for row in gala.standings("--sort", "points")]
    assert page.locator("td:last-child small").all_inner_texts() == points


def test_a_replay_steps_to_the_recorded_score(gala, page, address):
    record = next(r for r in gala.records() if r["faults"] and len(r["deals"]) > 1)
    page.goto(f"{address}/replay.html#match={record['match']}")
    expect(page.locator("#where")).to_contain_text("move 0")
    steps, faults = sum(len(deal["moves"]) + 1 for deal in record["deals"]) - 1, 0
    for _ in range(steps):
        caption = page.inner_text("#caption")
        assert "wins the match" not in caption
        faults += "Fault by" in caption
        page.keyboard.press("ArrowRight")
    expect(page.locator("#caption")).to_contain_text("wins the match")
    totals = [int(page.inner_text(f"#seat{seat} .total")) for seat in range(3)]
    assert (totals, faults) == (record["totals"], 1)


def test_a_link_a_seats_view_and_the_controls(gala, page, address):
    page.goto(f"{address}/replay.html#match=1&seat=1")
    expect(page.locator("#seat0 .hand [aria-label='hidden card']")).to_have_count(11)
    hand = page.locator("#seat1 .hand .card").evaluate_all("all => all.map(c => c.ariaLabel)")
    assert hand == [
        "A23456789TJQK*"[c - 1] for c in gala.records()[0]["deals"][0]["cards"][1]["hand"]
    ]
    assert page.locator(".peek").count() == 0
    page.select_option("#view", label="All cards")
    assert page.locator(".peek").count() == 12
    page.locator("#scrub").fill("5")
    page.wait_for_url("**move=5")
    felt = page.inner_html("#felt")
    page.reload()
    expect(page.locator("#where")).to_contain_text("move 5")
    assert page.inner_html("#felt") == felt
    page.keyboard.press("Space")
    expect(page.locator("#where")).to_contain_text("move 7")
    page.get_by_role("button", name="Pause").click()
    expect(page.locator("#play")).to_have_text("Play")


def test_it_fits_a_phone_and_the_leaderboard_needs_no_script(browser, folder):
    phone = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}
    page = browser.new_page(**phone)
    for path in folder.glob("*.html"):
        page.goto(f"{path.as_uri()}#match=1")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path.name
    plain = browser.new_page(java_script_enabled=False)
    plain.goto((folder / "index.html").as_uri())
    assert plain.locator("tbody tr").count() == 6
