"""The parts of the SDK's manual that a first bot needs, as HTML."""

import re
from functools import cache

from markdown_it import MarkdownIt

from arena.bots.samples import bundled

_SECTIONS = ("Bot", "View", "Moves and events", "Notation")


@cache
def reference() -> dict[str, str]:
    """By heading. Links become plain words, since the rest of the manual is not served."""
    manual = (bundled("docs") / "reference/sdk.md").read_text("utf-8")
    manual = re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", manual)
    sections = dict(re.findall(r"(?ms)^## (.+?)\n(.*?)(?=^## |\Z)", manual))
    markdown = MarkdownIt("js-default")
    return {heading: markdown.render(sections[heading]) for heading in _SECTIONS}
