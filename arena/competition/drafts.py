"""An author's draft in the editor. A team shares one, and no save undoes another's unseen."""

from typing import BinaryIO

from arena.bots.samples import bundled
from arena.competition.access import Access
from arena.errors import Invalid
from arena.store.drafts import Draft, find_draft, store_draft

MOST_BYTES = 256 << 10


def own_draft(access: Access) -> Draft:
    """To begin with, a working bot."""
    if draft := find_draft(access.database, access.require_author().number):
        return draft
    return Draft((bundled("sample_bots") / "templates/python/bot.py").read_text("utf-8"), 0)


def save_draft(access: Access, file: BinaryIO, revision: int) -> tuple[bool, Draft]:
    """`revision` is the one that they began from. Gives whether it was saved, and what is there."""
    try:
        text = file.read().decode()
    except UnicodeDecodeError:
        raise Invalid("A draft must be text, in UTF-8.") from None
    with access.database.transaction():
        there = own_draft(access)
        if there.text == text:  # as when the answer to a save was lost
            return True, there
        if there.revision != revision:
            return False, there
        draft = Draft(text, revision + 1)
        store_draft(access.database, access.require_author().number, draft)
        return True, draft
