"""An author's draft in the editor. A team shares one, and no save undoes another's unseen.

A text that was typed is always stored: as the draft, or else aside, in its history.
"""

from collections.abc import Sequence
from typing import BinaryIO, NamedTuple

from msgspec.structs import replace

from arena.bots.samples import bundled
from arena.competition.access import Access
from arena.competition.differences import alike_at_the_ends
from arena.errors import Invalid, TooLarge
from arena.store.authors import Authors
from arena.store.drafts import Drafts, Save

MOST_BYTES = 256 << 10
# One page's saves are kept as one for so many seconds, unless one takes out more than a line.
_SPELL_SECONDS = 120
_LINE = 80


class Sent(NamedTuple):
    """What a page says of the text that it holds."""

    revision: int  # that it began from
    tabs: Sequence[str]  # its own name, and those of any pages whose unsaved text it took up
    sequence: int
    is_typed: bool  # or else it only asks whether that is still the draft


def starter() -> str:
    return (bundled("sample_bots") / "templates/python/bot.py").read_text("utf-8")


def own_draft(access: Access) -> Save:
    """To begin with, a working bot."""
    return Drafts(access.database).current(access.require_author().number) or Save(starter())


def who_saved(access: Access, save: Save) -> str:
    if save.person == access.person:
        return "You"
    person = Authors(access.database).find(save.person or 0)
    return person.name if person else "Someone"


def too_large() -> TooLarge:
    return TooLarge(f"A draft may have {MOST_BYTES >> 10} KB. Upload a larger bot as a file.")


def read_text(file: BinaryIO) -> str:
    try:
        return file.read().decode()
    except UnicodeDecodeError:
        raise Invalid("A draft must be text, in UTF-8.") from None


def save_draft(access: Access, text: str, sent: Sent) -> Save:
    """Gives the draft as it then is, which has another text if it was changed elsewhere."""
    drafts = Drafts(access.database)
    with access.transaction():
        there = own_draft(access)
        if there.text == text or not sent.is_typed:
            return there
        save = replace(_new_save(access, text), tab=sent.tabs[0], sequence=sent.sequence)
        last = drafts.last_from(save.author, save.tab)
        if last and last.sequence > save.sequence:  # it was overtaken on its way
            return there
        # A page does not know the revision of its own save, if the answer to that was lost.
        if there.revision != sent.revision and there.tab not in sent.tabs:
            if drafts.holds(save.author, text):
                return there
            save = replace(save, is_aside=True)
        if last and last == drafts.latest(save.author) and _continues(save, last):
            drafts.add(replace(save, began=last.began), in_place_of=last)
        else:
            drafts.add(save)
        return own_draft(access)


def replace_draft(access: Access, text: str) -> None:
    """What was there stays in the history."""
    if len(text.encode()) > MOST_BYTES:
        raise too_large()
    with access.transaction():
        if own_draft(access).text != text:
            Drafts(access.database).add(_new_save(access, text))


def _new_save(access: Access, text: str) -> Save:
    now = access.database.clock()
    author = access.require_author().number
    return Save(text, author=author, person=access.person, saved=now, began=now)


def _continues(save: Save, last: Save) -> bool:
    is_soon = (save.saved or 0) - (last.began or 0) < _SPELL_SECONDS
    taken_out = len(last.text) - sum(alike_at_the_ends(last.text, save.text))
    return is_soon and save.is_aside == last.is_aside and taken_out <= _LINE
