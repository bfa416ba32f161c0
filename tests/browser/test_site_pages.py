"""The static site in real browsers: long names, eight seats, a forfeit and a disqualification."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from browsers import assert_accessible, count, follow, text, wait_for, watched_page
from harness import SCRIPT, Shell, bot_source, wait_until

pytestmark = pytest.mark.slow
NAMES = ["Lab Group Seventeen A", "Lab Group Seventeen B", "Lab Group Eighteen A", SCRIPT, "W" * 60]
BOTS = [
    *(
        {"name": name, "bot": f"sample:{('random', 'lowest')[n % 2]}"}
        for n, name in enumerate(NAMES)
    ),
    *("sample:greedy", "sample:counter", "quits.py"),
]
# Whether any of these is cut off, or runs out of the felt.
CLIPPED = """[...document.querySelectorAll('.stacks > *, .plate .tells:last-child, #caption > *')]
  .filter((one) => {
    const [box, all] = [one, felt].map((it) => it.getBoundingClientRect());
    const isCut = one.scrollWidth > one.clientWidth + 1;
    return isCut || box.left < all.left || box.right > all.right || box.bottom > all.bottom;
  }).map((one) => one.textContent)"""


@pytest.fixture(scope="module")
def event(tmp_path_factory):
    arena = Shell(tmp_path_factory.mktemp("site"))
    arena.write("quits.py", bot_source("if self.turn > 2: raise ValueError"))
    keys = {"format": "swiss", "rounds": 2, "table_size": 8, "transport": "stdio", "seed": "s" * 20}
    rules = {"preset": "open", "target": 1}
    arena("run", arena.write("cup.yaml", json.dumps(keys | {"bots": BOTS, "rules": rules})))
    arena.first = arena.records()[0]
    arena("disqualify", "counter")
    arena("site", "--all", "--out", "a term")
    arena.site = arena.folder / "a term/event-1"
    return arena


@pytest.fixture
def address(event):
    return event.site.parent.as_uri()


@pytest.fixture
def site(address):
    return f"{address}/event-1"


def test_a_newcomer_finds_their_way_on_a_plain_host(event, browser):
    handler, rows = partial(SimpleHTTPRequestHandler, directory=event.folder), event.standings()
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/a%20term"
        with watched_page(browser, address) as page:
            page.goto(f"{address}/index.html")
            follow(page, "cup")
            assert page.locator("tbody .name").all_text_contents() == [row["bot"] for row in rows]
            assert "Each bar" not in text(page, ".lead") and "Swiss" in text(page, "#key")
            page.get_by_role("button", name="Faults").click()
            assert text(page, "tbody .name") == "quits"
            follow(page, "Rounds")
            assert page.locator("tbody .name").all_text_contents() == [row["bot"] for row in rows]
            points = [f"{row['points']:.2f}" for row in rows]
            assert page.locator("td:last-child").all_text_contents() == points
            follow(page, "The tables of round 2")
            follow(page, "Watch match 9")
            wait_for(page, "#heading", "Match 9")
            assert page.title() == "Match 9 · cup"
        server.shutdown()


@pytest.mark.parametrize("phone", [False, True])
def test_every_kind_of_page_fits_has_a_title_and_is_accessible(event, browser, address, phone):
    pages = [path for path in event.site.glob("*.html") if not path.name.startswith("bot-")]
    pages += [event.site / "bot-8.html", event.site.parent / "index.html"]
    titles = set()
    with watched_page(browser, address, phone, color_scheme="dark" if phone else "light") as page:
        for path in pages:
            page.goto(f"{path.as_uri()}#match=1&deal=9")
            wait_for(page, "#result td" if path.name == "replay.html" else "h1")
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path.name
            wide = (
                "[...document.querySelectorAll('.scroll')].filter((it) => it.scrollWidth > "
                "it.clientWidth + 1)"
            )
            assert page.evaluate(f"{wide}.length") == count(page, ".sideways")
            assert page.evaluate(
                "[...document.querySelectorAll('.board tr')].every((it) => it.offsetHeight < 50)"
            )
            titles.add(page.title())
            assert_accessible(page)
    assert len(titles) == len(pages)


def test_the_accessibility_check_can_fail(browser):
    with watched_page(browser, "data:") as page, pytest.raises(AssertionError, match="image-alt"):
        page.set_content("<img>")
        assert_accessible(page)


def test_the_keys_after_a_menu_and_the_address(either, site):
    page = either
    page.goto(f"{site}/replay.html#match=1")
    wait_for(page, "#where", "move 0")
    for menu, value in (("#view", "1"), ("#speed", "150")):
        page.evaluate(f"document.querySelector('{menu}').focus()")
        page.select_option(menu, value)
        page.evaluate(f"document.querySelector('{menu}').focus()")
        page.keyboard.press("ArrowRight")
    assert (
        "move 2" in text(page, "#where")
        and page.evaluate("document.getElementById('view').value") == "1"
    )
    assert not count(page, ".peek") and count(page, "#seat1 .hand [role=img]:not([aria-hidden])")
    assert not count(page, "#seat0 .hand [role=img]:not([aria-hidden])")
    page.click("#link")
    wait_until(lambda: text(page, "#copied") == "Copied" or count(page, "#copied input"))
    assert page.evaluate("location.hash") == "#match=1&deal=1&move=2&seat=1"
    for key in ("End", "ArrowLeft", "ArrowLeft", "Space"):
        page.keyboard.press(key)
    wait_for(page, "#result td")
    last = text(page, "#where").split()[-1]
    wait_until(lambda: f"move={last}&" in page.evaluate("location.hash"))


def test_a_link_wins_over_a_move_that_is_yet_to_reach_the_address(browser, address, site):
    """A browser may run a timer between following a link and telling the page of it."""
    with watched_page(browser, address) as page:
        page.goto(f"{site}/replay.html#match=1")
        wait_for(page, "#where", "move 0")
        page.evaluate("""() => {
            const [real, timers] = [setTimeout, []];
            setTimeout = (timer) => void timers.push(timer);
            document.querySelector("[data-do=forward]").click();
            setTimeout = real;
            location.hash = "#match=1&deal=1&move=5";
            timers.forEach((timer) => timer());
        }""")
        wait_for(page, "#where", "move 5")


def test_a_fault_in_two_taps_and_a_forfeit_to_the_end(event, either, site):
    page, record = either, event.first
    seat = record["seats"].index("quits")
    page.set_viewport_size({"width": 500, "height": 800})
    page.goto(f"{site}/index.html")
    page.tap("a.count")
    wait_for(page, "#faults")
    page.tap("a.watch")
    wait_for(page, "#caption", "Fault by quits: error")
    assert "For quits, the referee" in text(page, "#caption")
    assert page.evaluate("document.getElementById('view').value") == str(seat)
    page.tap("#next-fault")
    page.keyboard.press("n")
    wait_for(page, "#caption", "which forfeits the match")
    assert "forfeit" in text(page, f"#seat{seat} .plate")
    page.keyboard.press("End")
    assert [int(text(page, f"#seat{n} .total")) for n in range(8)] == record["totals"]
    assert "7quitsforfeit" in text(page, "#result") and "counterdisqualified" in text(
        page, "#result"
    )
    assert "counter wins" not in text(page, "#caption")


@pytest.mark.parametrize(
    ("size", "seats"), [((1920, 1080), 8), ((1280, 720), 8), ((360, 740), 8), ((360, 740), 4)]
)
def test_the_largest_hand_can_be_read(event, browser, address, site, size, seats):
    hand = "AA2233445566778899TTJJQQKKKKK******"
    script = (event.site / "replays/1.js").read_text()
    replay = json.loads(script.removeprefix("showReplay(").removesuffix(");\n"))
    del replay["names"][seats:]
    cards = replay["frames"][0]["dealt"]
    cards[0] = cards[seats - 1] = f"{hand} 3-9- 25J-"
    frame = {"pile": "", "totals": [0] * seats, **replay["frames"][5], "seats": cards}
    with watched_page(browser, address, viewport={"width": size[0], "height": size[1]}) as page:
        page.goto(f"{site}/replay.html#match=1&move=5")
        wait_for(page, "#where", "move 5")
        page.evaluate("([replay, frame]) => Table.drawTable(replay, frame, null)", [replay, frame])
        assert page.evaluate(
            "[...document.querySelectorAll('.slots')].every((it) => {"
            "  const [first, all] = [it.firstChild, it].map((one) => one.getBoundingClientRect());"
            "  return first.left >= all.left })"
        )
        assert text(page, "#seat0 .stacks").endswith("10×2J×2Q×2K×5✱×6")
        assert page.evaluate(CLIPPED) == []
        assert page.evaluate(
            "document.getElementById('controls').getBoundingClientRect().bottom <= innerHeight"
        )
        assert page.evaluate(
            "felt.getBoundingClientRect().bottom <= controls.getBoundingClientRect().top + 1"
        )


def test_the_leaderboard_needs_no_script(browser, site):
    with watched_page(browser, site, java_script_enabled=False) as page:
        page.goto(f"{site}/index.html")
        assert page.locator("tbody tr").count() == 7


def test_space_on_a_button_presses_it(browser, address, site):
    with watched_page(browser, address) as page:
        page.goto(f"{site}/replay.html#match=1")
        wait_for(page, "#where", "move 0")
        page.get_by_label("Step forward").press("Space")
        assert (text(page, "#where").split()[-1], text(page, "#play")) == ("1", "Play")


def test_a_long_name_is_whole_on_the_leaderboard(browser, address, site):
    parts = "[...document.querySelector('.board .name').children]"
    with watched_page(browser, address) as page:
        page.goto(f"{site}/index.html")
        for name, is_whole in (
            ("A Made-Up Name of Thirty-Nine Character", True),
            ("W" * 60, False),
        ):
            page.evaluate(f"{parts}.forEach((one, at) => one.textContent = at ? '' : {name!r})")
            fits = page.evaluate(f"{parts}.every((one) => one.scrollWidth <= one.clientWidth + 1)")
            assert fits == is_whole
