import shutil
from contextlib import closing

import pytest
from browsers import FirefoxPage, watched_page
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with closing(FirefoxPage(tmp_path_factory.mktemp("firefox"))) as page:
        yield page


@pytest.fixture(params=["chromium", "firefox"])
def either(request, address):
    """A page in each browser."""
    if request.param == "firefox":
        yield request.getfixturevalue("firefox")
        return
    with watched_page(request.getfixturevalue("browser"), address, has_touch=True) as page:
        yield page
