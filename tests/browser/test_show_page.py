"""The show in a browser, with eight long names. The clock is the test's."""

import json
import re
import signal
from contextlib import contextmanager

import pytest
from boxes import LONG_NAMES, ON_THE_FELT, clashes
from browsers import assert_accessible, count, text, wait_for, watched_page
from harness import SCRIPT, Shell, wait_until

pytestmark = pytest.mark.slow
NAMES = [*LONG_NAMES[:7], SCRIPT]
EVERYTHING = (
    f"{ON_THE_FELT}, #top > *, #headline > *, .row, .portrait, .block, .verdict, #bottom > *"
)


def write_cup(arena, names, **keys):
    kinds = ("sample:random", "sample:lowest", "sample:greedy")
    bots = [{"name": name, "bot": kinds[n % 3]} for n, name in enumerate(names)]
    keys |= {"bots": bots, "rules": {"target": 1}, "seed": "s" * 20, "transport": "stdio"}
    return arena.write("cup.yaml", json.dumps(keys))


@pytest.fixture(scope="module")
def event(tmp_path_factory):
    arena = Shell(tmp_path_factory.mktemp("show"))
    arena("run", write_cup(arena, NAMES, table_size=8, cycles=1, prizes=3))
    arena("site", "--out", "site", "--replays", "none")
    return arena


@pytest.fixture
def address(event):
    return (event.folder / "site").as_uri()


@contextmanager
def show_at(browser, address, first=0, **options):
    options = {"viewport": {"width": 1280, "height": 720}, "reduced_motion": "reduce"} | options
    with watched_page(browser, address, **options) as page:
        page.clock.install(time=0)
        page.clock.pause_at(1)
        page.goto(f"{address}/show.html#scene={first}")
        wait_for(page, "[data-kind]")
        yield page


def scene(page):
    return int(page.evaluate("location.hash").removeprefix("#scene="))


def is_over(page):
    return bool(count(page, "[data-over=true]"))


def podium(page):
    return page.evaluate("[...document.querySelectorAll('.step .name')].map((one) => one.title)")


def test_every_scene_fits_and_can_be_read_and_the_podium_is_official(event, browser, address):
    smallest = """Math.min(...[...document.querySelectorAll('.name')]
        .filter((one) => one.checkVisibility())
        .map((one) => parseFloat(getComputedStyle(one).fontSize)), 99)"""
    kinds = set()
    with show_at(browser, address) as page:
        for _ in range(60):
            kinds.add(page.get_attribute("#show", "data-kind"))
            assert clashes(page, EVERYTHING) == [], scene(page)
            assert page.evaluate(smallest) >= 18 and page.title() == "The show · cup"
            if count(page, "#board:not([hidden]) .row:not(.unknown)") == 8:
                assert "Alpha" in text(page, "#board") and "Beta" in text(page, "#board")
            if is_over(page):
                break
            assert len(podium(page)) <= 1
            page.keyboard.press("ArrowRight")
        assert kinds == {"opening", "meet", "race", "frozen", "deal", "podium"}
        assert podium(page) == [row["bot"] for row in event.standings()[:3]]
        page.clock.resume()
        assert_accessible(page)


def test_it_plays_to_the_end_by_itself_on_time(event, browser, address):
    script = (event.folder / "site/show-scenes.js").read_text()
    scenes = json.loads(script.removeprefix("Show.receive(").removesuffix(");\n"))["scenes"]
    frozen = [one["kind"] for one in scenes].index("frozen")
    seconds = sum(beat for one in scenes[frozen:-1] for beat in one["beats"])
    with show_at(browser, address, frozen) as page:
        page.clock.run_for(round(1000 * seconds) - 500)
        assert text(page, "#headline") == "Two are left"
        page.clock.run_for(1000)
        assert is_over(page)


def test_the_keys_and_a_reload(browser, address):
    with show_at(browser, address) as page:
        page.keyboard.press("Space")
        page.clock.run_for(60_000)
        assert scene(page) == 0 and "Paused" in text(page, "#count")
        for key, expected in (("ArrowRight", 1), ("ArrowDown", 9), ("ArrowLeft", 8), ("End", 8)):
            page.keyboard.press(key)
            assert scene(page) == expected
        page.click("[data-do=back]")
        page.keyboard.press("Space")
        page.clock.run_for(4_100)
        assert scene(page) == 8
        page.reload()
        wait_for(page, "[data-kind=meet]")
        assert scene(page) == 8


@pytest.mark.parametrize(("motion", "moves"), [("reduce", False), ("no-preference", True)])
def test_nothing_moves_for_those_who_ask(browser, address, motion, moves):
    skip = """() => {
        document.querySelector("[data-do=forward]").click();
        return document.getAnimations().length;
    }"""
    with show_at(browser, address, reduced_motion=motion) as page:
        assert any(page.evaluate(skip) for _ in range(14)) == moves


def test_it_plays_in_either_browser(event, either, address):
    either.goto(f"{address}/show.html#scene=999")
    wait_for(either, "[data-over=true]")
    assert podium(either) == [row["bot"] for row in event.standings()[:3]]


def test_it_follows_an_event_that_is_still_playing(arena, browser):
    stages = [{"name": "heats", "cycles": 1}, {"name": "final", "keep": 3, "cycles": 1}]
    arena("run", write_cup(arena, "abc", table_size=3, stages=stages), "--until", "heats")
    with arena.start("show", "--minutes", 1) as process:
        try:
            address = re.search(r"http://[\d.:]+", process.stdout.readline())[0]
            with show_at(browser, address) as page:
                page.clock.run_for(120_000)
                assert "Live: 0 of 3 matches" in text(page, "#count")
                arena("resume")
                wait_until(lambda: page.clock.run_for(10_000) or is_over(page))
                assert podium(page) == [row["bot"] for row in arena.standings()]
        finally:
            process.send_signal(signal.SIGINT)
