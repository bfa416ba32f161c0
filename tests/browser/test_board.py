"""The leaderboard at its fullest: a long name, faults, and every column that it can have."""

import json

import pytest
from browsers import count, look, text, wait_for, watched_page
from harness import bot_source
from servers import QUICK, Server

pytestmark = pytest.mark.slow
LONG = "The Made-Up Society for Wonderfully Long Names of Workshops"
SHOWN = """[...document.querySelectorAll('.board thead th')]
  .filter((one) => one.offsetWidth && one.getBoundingClientRect().right <= innerWidth)
  .map((one) => one.matches('.chart') ? 'Chart' : one.textContent.trim())"""
PANEL = "document.querySelector('.scroll')"


@pytest.mark.parametrize("has_final", [False, True])
def test_it_shows_the_columns_that_fit_and_always_the_range_and_faults(arena, browser, has_final):
    arena.write("quits.py", bot_source("if self.turn > 2: raise ValueError"))
    bots = [{"name": LONG, "bot": "sample:greedy"}, "sample:random", "sample:lowest", "quits.py"]
    stages = [{"name": "Qualifier", "format": "swiss", "rounds": 3}]
    if has_final:
        stages.append({"name": "Final", "keep": 3, "table_size": 3, "carry": False})
    event = {"bots": bots, "stages": stages, "rules": {"target": 1}, "seed": "s" * 20}
    arena("run", arena.write("cup.yaml", json.dumps(event)))
    arena("site", "--out", "site")
    site, shown = (arena.folder / "site").as_uri(), {}
    with watched_page(browser, site) as page:
        page.goto(f"{site}/index.html")
        for width in (1920, 1280, 900, 800, 360, 320):
            page.set_viewport_size({"width": width, "height": 1080})
            page.reload()
            shown[width] = page.evaluate(SHOWN)
            assert {"#", "Bot", "Chart", "Faults"} <= set(shown[width]), width
            assert not count(page, ".sideways"), width
        look(page, f"board-{has_final}")
        assert len(shown[1920]) == count(page, ".board thead th")
        assert "95% range" in shown[800]


def test_a_servers_board_explains_its_marks_and_keeps_its_place(arena, browser):
    with Server(arena, QUICK + "cycles: 1", "--jobs", 1) as server:
        server.member("ada").submit()
        server.wait_for_tables("ada")
        with watched_page(browser, server.url) as page:
            # The test says when news comes.
            page.add_init_script("setTimeout = (then) => { window.news = then }")
            page.goto(server.url)
            assert set(page.locator("tbody th small").all_text_contents()) == {"house", "v1"}
            assert "house, v1" in text(page, "#key")
            page.set_viewport_size({"width": 160, "height": 600})  # as when it is zoomed in
            page.reload()
            wait_for(page, ".sideways")
            page.evaluate(f"{PANEL}.id = 'old', {PANEL}.focus(), {PANEL}.scrollLeft = 10")
            page.evaluate("news()")
            assert not count(page, "#old") and page.evaluate(f"{PANEL}.scrollLeft") == 10
            assert count(page, ".scroll:focus")
