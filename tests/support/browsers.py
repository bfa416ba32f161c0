"""Pages in a real browser, in which anything amiss fails the test."""

import os
import re
import shutil
import socket
from contextlib import contextmanager, suppress

from harness import ROOT, wait_until
from marionette_driver.errors import JavascriptException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from playwright.sync_api import Error
from servers import PASSWORD

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


@contextmanager
def watched_page(browser, address, phone=False, **options):
    """It may load only what lies under `address`. It says yes when it is asked to confirm."""
    context, problems = browser.new_context(**(PHONE if phone else {}), **options), []
    context.set_default_timeout(90_000)  # it may be waiting for a match, on a busy machine
    page = context.new_page()
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.on(
        "dialog",
        lambda it: (
            it.type in ("confirm", "beforeunload") or problems.append("a name ran"),
            it.accept(),
        ),
    )
    page.on("request", lambda sent: sent.url.startswith(address) or problems.append(sent.url))
    try:
        yield page
    finally:
        context.close()
    assert not problems


class FirefoxPage:
    """The few methods of Playwright's page that the tests share. Playwright cannot drive Debian's
    Firefox, so this goes through Mozilla's own driver."""

    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        closed = {"network.proxy.type": 1, "network.proxy.socks": "127.0.0.1"}  # all but loopback
        self._driver = Marionette(
            bin=shutil.which("firefox-esr"),
            port=port,
            headless=True,
            workspace=str(folder),
            gecko_log=str(folder / "log"),
            prefs=closed | {"network.proxy.socks_port": port, "network.dns.disabled": True},
        )
        self._driver.start_session()
        self.keyboard = self

    def close(self):
        self._driver.quit(in_app=False, clean=True)

    def goto(self, address):
        self._driver.navigate(address)

    def reload(self):
        self._driver.refresh()

    def set_viewport_size(self, size):
        self._driver.set_window_rect(**size)

    def evaluate(self, expression):
        return self._driver.execute_script(f"return {expression}", sandbox=None)

    def click(self, selector):
        self._driver.find_element("css selector", selector).click()

    def tap(self, selector):
        element = self._driver.find_element("css selector", selector)
        self._driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", [element])
        finger = self._driver.actions.sequence("pointer", "finger", {"pointerType": "touch"})
        finger.click(element=element).perform()

    def select_option(self, selector, value):
        self.click(f"{selector} option[value='{value}']")

    def press(self, key):
        name = re.sub("^Arrow", "", key).replace("Backspace", "Back_space").upper()
        code = getattr(Keys, name) if len(key) > 1 else key
        self._driver.actions.sequence("key", "keyboard").send_keys(code).perform()


def text(page, selector):
    return page.evaluate(f"document.querySelector({selector!r})?.textContent") or ""


def count(page, selector):
    return page.evaluate(f"document.querySelectorAll({selector!r}).length")


def follow(page, link):
    """A click returns as soon as the next page has begun to arrive."""
    page.get_by_role("link", name=link).click()
    page.wait_for_load_state()


def wait_for(page, selector, words=""):
    """And for the rest of its page, with the scripts."""

    def is_there():
        with suppress(Error, JavascriptException):  # the next page is being loaded
            found = words in text(page, selector) if words else count(page, selector)
            return found and page.evaluate("document.readyState") == "complete"

    wait_until(is_there, 60)


def assert_accessible(page):
    page.wait_for_load_state()
    page.evaluate((ROOT / ".venv/node_modules/axe-core/axe.min.js").read_text())
    found = page.evaluate("axe.run({preload: false})")["violations"]
    assert not found, [(page.url, one["id"], one["nodes"][0]["html"][:200]) for one in found]


def join(page, link):
    page.goto(link)
    page.get_by_label("A new password").fill(PASSWORD)
    page.get_by_role("button", name="Set the password").click()
    page.wait_for_load_state()


def look(page, name):
    """To see the pages too, name a folder in SCREENSHOTS."""
    assert_accessible(page)
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png", full_page=True)
