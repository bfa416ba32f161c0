"""A person at the table, through whole matches."""

import re
from itertools import pairwise

import pytest
from browsers import assert_accessible, count, look, text, wait_for, watched_page
from harness import Shell, bot_source, wait_until
from processes import alive, descendants

pytestmark = pytest.mark.slow
READY = "#hint:enabled, dialog[open]"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    arena = Shell(tmp_path_factory.mktemp("play"))
    arena.write("mine.py", bot_source())
    arena.write("short.yaml", "rules: {preset: open, target: 70}")
    with arena.start("play", "--web", "mine.py", "--event", "short.yaml", "--seed", 1) as run:
        try:
            yield re.search(r"(http\S+)/play", run.stdout.readline())[1]
        finally:
            family = descendants(run.pid)
            run.terminate()
        assert "Traceback" not in run.communicate()[1]
    wait_until(lambda: not any(map(alive, family)), 5)


def sit_down(page, address):
    page.goto(f"{address}/play/new")
    page.click("button.main")
    wait_for(page, "#pace")
    page.select_option("#pace", "0")
    wait_for(page, READY)


def by_keyboard(page):
    page.keyboard.press("h")
    page.keyboard.press("Enter")


def by_pointer(page, press):
    """The last card that can be played, and another of its rank if that can go too."""
    cards = "[...document.querySelectorAll('#own button')]"
    page.evaluate(f"{cards}.findLast((one) => one.matches('.can'))?.setAttribute('id', 'chosen')")
    is_card = count(page, "#chosen[aria-pressed]")
    press("#chosen" if count(page, "#chosen") else "#done:not([hidden]), #pickup:not([hidden])")
    if is_card:
        wait_for(page, "#play:enabled")
        press("#play")


def test_a_whole_match_by_keys_taps_and_clicks(either, address):
    page, deals = either, 1
    sit_down(page, address)
    assert "mine" in text(page, "#seat1 .plate") and "East" in text(page, "#seat2 .plate")
    for step in range(600):
        wait_for(page, READY)
        if count(page, "#after:not([hidden])"):
            break
        if count(page, "dialog[open]"):
            assert (
                re.search(rf"[Dd]eal {deals}", text(page, "#score-title"))
                and count(page, "#score tbody tr") == 3
            )
            if deals == 1:
                title = text(page, "#score-title")
                page.reload()
                wait_for(page, "dialog[open] #score-title", title)
            deals += 1
            page.keyboard.press("Enter")
            continue
        if step == 5:
            felt = text(page, "#own")
            page.reload()
            wait_for(page, READY)
            assert text(page, "#own") == felt
        page.evaluate("document.querySelector('#log li').className = 'seen'")
        if step % 4 > 1 or step > 16:
            by_keyboard(page)
        else:
            by_pointer(page, (page.tap, page.click)[step % 2])
        wait_for(page, "#log li:first-child:not(.seen)")
    assert re.match("You won|You placed", text(page, "#score-title"))
    places = text(page, "#score-table table")
    assert text(page, "#says a") == "Watch the replay"  # for one who closes the dialog
    page.click("#after a")
    wait_for(page, "#where", f"Deal 1 of {deals}")
    assert count(page, "#near #seat0")
    page.keyboard.press("End")
    assert text(page, "#result table") == places


def test_it_says_why_not_and_warns_before_the_pile_is_taken(browser, address):
    with watched_page(browser, address, phone=True) as page:
        page.goto(f"{address}/play/new")
        assert_accessible(page)
        for rules, words in (("classic", "you can play nothing"), ("open", "a higher rank")):
            page.select_option("[name=rules]", rules)
            assert words in page.locator(".how:visible").inner_text()
        sit_down(page, address)
        assert "East is " in text(page, "#samples")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.keyboard.press("f")
        assert "all covered" in text(page, "#says")
        own = text(page, "#own .left")
        for key in ("Space", "Enter"):  # the first card that can be played has the focus
            page.keyboard.press(key)
        wait_until(lambda: text(page, "#own .left") != own)
        wait_for(page, READY)
        for _ in range(30):
            if count(page, ".held .costly"):
                break
            by_keyboard(page)
            wait_for(page, READY)
        before, pile = count(page, ".held button"), int(text(page, "#pile small").split()[-1])
        page.locator(".held .costly").first.tap()
        wait_for(page, "#says", "you will first take")
        assert_accessible(page)
        cookies = page.context.storage_state()
        page.evaluate("document.querySelector('#log li').className = 'seen'")
        page.tap("#play")
        wait_for(page, "#log li:first-child:not(.seen)")
        wait_for(page, READY)
        assert count(page, ".held button") == before + pile - 1
    with watched_page(browser, address, storage_state=cookies) as page:  # as after a restart
        page.goto(address)
        wait_for(page, READY)
        assert count(page, ".held button") == before + pile - 1
        assert_accessible(page)


def test_a_second_tab_asks_first_and_the_old_one_says_so(browser, address):
    context = browser.new_context()
    first, second = context.new_page(), context.new_page()
    sit_down(first, address)
    second.goto(f"{address}/play/new")
    second.once("dialog", lambda dialog: dialog.dismiss())
    second.click("button.main")
    second.evaluate("document.querySelector('[name=rules] option:checked').value = 'wrong'")
    second.on("dialog", lambda dialog: dialog.accept())
    second.click("button.main")
    wait_for(second, "[role=alert]")
    first.route("**/play/move", lambda route: route.abort(), times=1)
    by_keyboard(first)
    wait_for(first, "#says", "did not reach the server")
    sit_down(second, address)
    by_keyboard(first)
    wait_for(first, "#score-title", "This match has ended")
    context.close()


def test_a_tap_flips_no_other_card_and_no_button_is_cut_at_320_px(browser, address):
    mystery = "#own [data-place=mystery]"
    cut = """[...document.querySelectorAll('#controls button')].filter((one) =>
      one.scrollWidth > one.clientWidth || one.scrollHeight > one.clientHeight
      || one.getBoundingClientRect().right > 320).map((one) => one.textContent)"""
    with watched_page(browser, address, phone=True) as page:
        page.set_viewport_size({"width": 320, "height": 640})
        sit_down(page, address)
        for _ in range(30):  # face-up cards go first, until two mystery cards are uncovered
            if count(page, mystery) > 1 and count(page, f"{mystery}.can"):
                break
            page.evaluate("document.querySelector('#log li').className = 'seen'")
            assert page.evaluate(cut) == []
            if count(page, ".over:is(.can, .costly)"):
                page.locator(".over:is(.can, .costly)").first.tap()
            else:
                page.keyboard.press("h")
            assert page.evaluate(cut) == []
            page.keyboard.press("Enter")
            wait_for(page, "#log li:first-child:not(.seen)")
            wait_for(page, READY)
        assert count(page, f"{mystery}.can") == 1
        page.locator(mystery).nth(1).tap()
        assert "from the left" in text(page, "#says") and count(page, "#hint:enabled")
        look(page, "table-320")
        page.tap(f"{mystery}.can")
        wait_for(page, "#log", "You flipped")


@pytest.mark.parametrize("path", ["move", "state?*"])
def test_a_request_that_hangs_is_told_of_and_then_given_up(browser, address, path):
    with watched_page(browser, address) as page:
        page.clock.install()
        sit_down(page, address)
        held = []
        page.route(f"**/play/{path}", lambda route: held.append(route), times=1)
        by_keyboard(page)
        wait_until(lambda: count(page, "body") and held)
        page.clock.fast_forward(5_000)
        assert "slow to answer" in text(page, "#says")
        page.clock.fast_forward(20_000)
        wait_for(page, READY)
        assert ("did not reach" if path == "move" else "Your turn") in text(page, "#says")


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    arena = Shell(tmp_path_factory.mktemp("crowded"))
    names = [f"{'Long Made-Up Name ' * 2:.{length}}{length}" for length in range(15, 37, 3)][1:]
    bots = [arena.write(f"{name}.py", bot_source(top=repr(name))) for name in names]
    with arena.start("play", "--web", *bots, "--seed", 1) as run:
        try:
            yield re.search(r"(http\S+)/play", run.stdout.readline())[1]
        finally:
            run.terminate()


def test_eight_seats_with_long_names_fit_each_screen(browser, crowded):
    boxes = "(all) => all.map((one) => one.getBoundingClientRect().toJSON())"
    clipped = "(all) => all.filter((one) => one.scrollWidth > one.clientWidth + 1).length"
    with watched_page(browser, crowded) as page:
        sit_down(page, crowded)
        for width, height in ((1920, 1080), (1280, 720), (1024, 700), (844, 340), (360, 560)):
            page.set_viewport_size({"width": width, "height": height})
            page.reload()
            wait_for(page, READY)
            look(page, f"table-{width}")
            if width >= 1280:
                assert not page.locator(".plate .name, .plate .name span").evaluate_all(clipped)
            cards = page.locator("#own button").evaluate_all(boxes)
            [controls] = page.locator("#controls").evaluate_all(boxes)
            assert max(card["bottom"] for card in cards) <= controls["top"], width
            assert controls["bottom"] <= height + 1, width
            slots = page.locator("#far .slots").evaluate_all(
                "(all) => all.map((one) => [one.firstChild, one.lastChild]"
                ".map((end) => end.getBoundingClientRect().toJSON()))"
            )
            for (_, last), (first, _) in pairwise(slots):
                assert first["top"] != last["top"] or first["left"] - last["right"] >= 4, width
