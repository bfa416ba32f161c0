"""Follow a server's links as one person would, and note each that is broken."""

import re
from collections import Counter, deque
from html.parser import HTMLParser
from urllib.parse import parse_qs, urldefrag, urljoin, urlsplit

from terms import words

OF_A_KIND = 3
MOST_ADDRESSES = 1000
_ADDRESSES = {"href", "src", "data-live", "data-script"}  # a page's scripts fetch the last two


class _Links(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.found += [value for name, value in attrs if name in _ADDRESSES]
        if tag == "form" and attributes.get("method", "get") == "get":
            self.found.append(attributes.get("action", ""))


def _addresses_in(answer):
    if answer.is_redirect:
        yield urljoin(str(answer.url), answer.headers["location"])
    elif "html" in answer.headers.get("content-type", ""):
        for link in _Links(answer.text).found:
            address, fragment = urldefrag(urljoin(str(answer.url), link))
            yield address
            if address.endswith("/replay.html"):  # a static site's viewer fetches what it is told
                for match in parse_qs(fragment).get("match", []):
                    yield urljoin(address, f"replays/{match}.js")


def kind_of(address):
    """Such as "/logs?bot&faults" or "/tries/N/best". A milestone is a kind of its own."""
    parts = urlsplit(address)
    query = parse_qs(parts.query)
    keys = sorted(f"{key}={query[key][0]}" if key == "milestone" else key for key in query)
    return re.sub(r"\b\d+\b", "N", parts.path) + ("?" + "&".join(keys) if keys else "")


def walk(client, read=lambda answer: None, of_a_kind=OF_A_KIND):
    """Gives the kinds of address that it reached, and a line for each broken link.

    It starts from the front page, and never leaves the server. `read` is given every answer.
    """
    front = f"{client.server.url}/"
    waiting = deque([(front, "the start")])
    seen = {front}
    kinds = Counter([kind_of(front)])
    broken = []
    while waiting:
        assert len(seen) < MOST_ADDRESSES, kinds
        address, source = waiting.popleft()
        answer = client.get(address)
        read(answer)
        if answer.status_code >= 400:
            broken.append(f"{answer.status_code} at {address}, from {source}: {words(answer)}")
            continue
        for link in _addresses_in(answer):
            if link.startswith(front) and link not in seen and kinds[kind_of(link)] < of_a_kind:
                seen.add(link)
                kinds[kind_of(link)] += 1
                waiting.append((link, address))
    return set(kinds), broken
