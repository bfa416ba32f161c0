"""The replay viewer keeps everything in its place, with eight long names."""

import json
from pathlib import Path
from urllib.request import url2pathname

import pytest
from boxes import LONG_NAMES, ON_THE_FELT, clashes
from browsers import text, wait_for, watched_page
from harness import Shell

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    arena = Shell(tmp_path_factory.mktemp("viewer"))
    kinds = ("sample:random", "sample:lowest", "sample:greedy")
    bots = [{"name": name, "bot": kinds[n % 3]} for n, name in enumerate(LONG_NAMES)]
    keys = {"table_size": 8, "cycles": 1, "duplicate": False, "seed": "s" * 20}
    arena("run", arena.write("cup.yaml", json.dumps(keys | {"bots": bots, "rules": {"target": 1}})))
    arena("site", "--out", "site")
    return (arena.folder / "site").as_uri()


@pytest.mark.parametrize("height", [720, 600])
def test_nothing_overlaps_up_to_the_last_move(browser, site, height):
    with watched_page(browser, site, viewport={"width": 1280, "height": height}) as page:
        for move in (0, 20, 40, 60, 9999):
            page.goto("about:blank")
            page.goto(f"{site}/replay.html#match=1&move={move}")
            wait_for(page, "#where", "move")
            assert clashes(page, f"{ON_THE_FELT}, #result, #chart") == []
        assert "wins the match" in text(page, "#caption")
        page.evaluate("document.getElementById('centre').style.translate = '0 -100px'")
        assert clashes(page, ON_THE_FELT)


def test_a_phones_buttons_stay_where_they_are(browser, site):
    with watched_page(browser, site, viewport={"width": 412, "height": 915}) as page:
        page.goto(f"{site}/replay.html#match=1")
        wait_for(page, "#where", "move 0")
        places = page.evaluate("""() => Array.from({ length: 200 }, () => {
            const button = document.querySelector("[data-do=forward]");
            button.click();
            return JSON.stringify(button.getBoundingClientRect());
        })""")
        assert len(set(places)) == 1


def test_space_on_copy_link_copies(browser, site):
    with watched_page(browser, site) as page:
        page.goto(f"{site}/replay.html#match=1")
        wait_for(page, "#where", "move 0")
        page.get_by_role("button", name="Copy link").press("Space")
        assert (text(page, "#where").split()[-1], text(page, "#play")) == ("0", "Play")
        wait_for(page, "#copied:not(:empty)")


def test_a_replay_that_ends_before_its_match_has_no_winner(browser, site):
    """As a try's does."""
    folder = Path(url2pathname(site.removeprefix("file://"))) / "replays"
    script = (folder / "1.js").read_text()
    replay = json.loads(script.removeprefix("showReplay(").removesuffix(");\n"))
    (folder / "2.js").write_text(f"showReplay({json.dumps(replay | {'match': 2, 'result': None})})")
    with watched_page(browser, site) as page:
        page.goto(f"{site}/replay.html#match=2&move=9999")
        wait_for(page, "#caption .news")
        assert "the match" not in text(page, "#caption") and not text(page, "#result")
