"""Every text that an author may compare with their draft, and load in its place."""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from importlib.util import decode_source
from typing import NamedTuple

from arena.competition import drafts, tries
from arena.competition.access import Access
from arena.errors import Invalid, NotFound
from arena.store.drafts import Drafts
from arena.store.registry import BotVersion, Registry


class Earlier(NamedTuple):
    key: str  # in its address
    what: str
    when: float | None
    read: Callable[[], str]


def history(access: Access) -> list[Earlier]:
    """Newest first."""
    found = [*_saves(access), *_versions(access), *_tries(access)]
    found.sort(key=lambda one: -(one.when or 0))
    return [*found, Earlier("starter", "The starter", None, drafts.starter)]


def find(access: Access, key: str) -> Earlier:
    for one in history(access):
        if one.key == key:
            return one
    raise NotFound("Your draft's history has no such text. Load its list again.")


def load(access: Access, key: str) -> None:
    drafts.replace_draft(access, find(access, key).read())


def _saves(access: Access) -> Iterator[Earlier]:
    authors = [author.number for author in access.own_authors]
    for save in Drafts(access.database).history(authors, access.person or 0):
        what = f"{drafts.who_saved(access, save)} saved it"
        if save.is_aside:
            what += ", while the draft was changed elsewhere"
        elif save.author == access.person != authors[0]:
            what += ", before your team"
        elif save.author != authors[0]:
            what += ", in an earlier team"
        yield Earlier(f"save-{save.revision}", what, save.saved, partial(str, save.text))


def _versions(access: Access) -> Iterator[Earlier]:
    registry = Registry(access.database)
    for author in access.own_authors:
        for version in registry.versions_of(author.bot):
            if not version.dropped:
                what = f"Version {version.version} of {author.bot}"
                when = datetime.fromisoformat(version.submitted).timestamp()
                read = partial(_source_of, registry, version)
                yield Earlier(f"version-{version.id}", what, when, read)


def _source_of(registry: Registry, version: BotVersion) -> str:
    files = registry.copies.read(version.program.hash, lambda name: name == "bot.py")
    if "bot.py" not in files:
        raise Invalid("The editor holds a bot.py, and that version has none. Download it instead.")
    return _decoded(files["bot.py"])


def _tries(access: Access) -> Iterator[Earlier]:
    for one in tries.own_tries(access):
        if source := tries.source_of(access, one.id):
            what = f"Your try against {one.against}"
            yield Earlier(f"try-{one.id}", what, one.asked, partial(_decoded, source))


def _decoded(source: bytes) -> str:
    if len(source) > drafts.MOST_BYTES:
        raise drafts.too_large()
    try:
        return decode_source(source)
    except (SyntaxError, LookupError, UnicodeDecodeError):
        raise Invalid("That file is not text that Python could read. Choose another.") from None
