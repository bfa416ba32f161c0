"""Write each author's page, under a name that their course site takes back."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import jinja2

from arena import __version__
from arena.course.feedback import Feedback
from arena.errors import Invalid, Remedy, printable
from arena.naming import first_free_name
from arena.site.templating import STATIC, environment

_MARK = '<meta name="generator" content="Swoop Arena feedback">'
_LONGEST_STEM = 230  # bytes


class Written(NamedTuple):
    pages: int
    others: int  # pages from before, that are still in the folder


def feedback_templates() -> jinja2.Environment:
    templates = environment()
    templates.filters.update(printable=printable)
    return templates


def write_feedback(pages: Iterable[Feedback], folder: Path) -> Written:
    if os.path.lexists(folder) and not folder.is_dir():
        raise Invalid(f"{folder} is not a folder.", Remedy.OTHER_OUTPUT)
    template = feedback_templates().get_template("feedback.html")
    style = (STATIC / "site.css").read_text("utf-8")
    written = set[str]()
    for page in pages:
        stem = first_free_name(
            f"{_stem(page)}_feedback", lambda name: f"{name}.html".casefold() in written
        )
        path = folder / f"{stem}.html"
        if os.path.lexists(path) and not _is_ours(path):
            raise Invalid(
                f"{path} is in the way, and is no page of feedback. Move it.", Remedy.OTHER_OUTPUT
            )
        folder.mkdir(0o700, parents=True, exist_ok=True)
        path.write_text(template.render(vars(page), style=style, version=__version__), "utf-8")
        written.add(path.name.casefold())
    old = (path for path in folder.glob("*.html") if path.name.casefold() not in written)
    return Written(len(written), sum(map(_is_ours, old)))


def _stem(page: Feedback) -> str:
    """The start of a page's file name. It is cut from the left, as a site reads the ids last."""
    result = page.result
    hand_ins = [result.counts.hand_in, *result.counts.hand_ins]
    prefixes = [hand_in.prefix for hand_in in hand_ins if hand_in and hand_in.prefix]
    name = prefixes[-1] if prefixes else result.author.id
    stem = re.sub(r'[\\/:*?"<>|\x00-\x1f]|^\.', "-", name)
    return stem.encode()[-_LONGEST_STEM:].decode(errors="ignore")


def _is_ours(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return _MARK.encode() in file.read(300)
