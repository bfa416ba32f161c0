"""Pages in a real browser, in which anything amiss fails the test."""

from contextlib import contextmanager

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


@contextmanager
def watched_page(browser, address, phone=False, **options):
    """It may load only what lies under `address`. It says yes when it is asked to confirm."""
    context, problems = browser.new_context(**(PHONE if phone else {}), **options), []
    page = context.new_page()
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.on(
        "dialog", lambda it: (it.type == "confirm" or problems.append("a name ran"), it.accept())
    )
    page.on("request", lambda sent: sent.url.startswith(address) or problems.append(sent.url))
    try:
        yield page
    finally:
        context.close()
    assert not problems
