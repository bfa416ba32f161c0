"""Submit bots by their paths. Each goes under the name that it, or the organiser, gives."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import NamedTuple

from arena.bots.entry import Entry, default_name, path_of, read_entry
from arena.bots.intake import Receipt, refusing, take_in
from arena.bots.layout import refuse_several_archives
from arena.bots.samples import SAMPLE, sample
from arena.errors import Invalid, NotFound, Remedy, suggest
from arena.parsing.names import check_name, name_key, split_version
from arena.pools.runner import Runner
from arena.records import Conditions, Notice
from arena.store.authors import Author, Authors
from arena.store.database import Database
from arena.store.events import list_events
from arena.store.find_author import Directory, require_present
from arena.store.hand_ins import HandIn, HandIns
from arena.store.registry import Registry
from arena.wording import moment

_CLOCKS_DIFFER = 300  # seconds


class HandedIn(NamedTuple):
    """What the organiser says of an entry that they submit."""

    name: str | None = None  # of its bot; or anything that names its author
    author: str | None = None
    milestone: str | None = None
    sent: datetime | None = None


def submit_bots(
    words: Sequence[str],
    said: HandedIn,
    conditions: Conditions | None,
    runner: Runner,
    registry: Registry,
    notice: Notice,
) -> Iterator[Receipt]:
    """Only the organiser's own word can give an entry to an author."""
    database = registry.database
    receipts = [_receipt(word, runner) for word in dict.fromkeys(words)]
    milestone = HandIns(database).milestone_called(said.milestone) if said.milestone else None
    author = _author(said, milestone, registry)
    name = author.bot if author else said.name
    if name is not None:
        name = check_name(name)
    owned = {*Authors(database).owners(), *registry.former_names()}
    house = {bot for event in list_events(database) for bot in event.settings.house}
    for receipt in receipts:  # every name first, so that two of one name are both refused
        if author:
            _hand_in_for(author, receipt, milestone, said.sent, database)
        with refusing(receipt):
            receipt.name = name_key(name or "")
            entry = receipt.read()
            _name(receipt, name, entry)
            if receipt.name in house:
                raise Invalid(
                    f'"{receipt.name}" is a house bot of the ladder.', Remedy.NAME_THE_BOT
                )
            if receipt.name in owned and not author:
                raise Invalid(
                    f'the name "{receipt.name}" belongs to an author.', Remedy.NAME_THE_AUTHOR
                )
            if author and not said.sent:
                receipt.repeats = _same_again(entry, author, milestone, registry)
    _refuse_namesakes(receipts)
    for receipt in take_in(receipts, conditions, runner, registry, notice):
        if not receipt.author:
            _warn_of_new_source(receipt)
            _warn_of_no_owner(receipt, database)
        yield receipt


def submitted_name(word: str, registry: Registry) -> str:
    """A bot's exact name, or else whatever names its author."""
    known = registry.names()
    if name_key(word) in known:
        return name_key(word)
    directory = Directory(registry.database)
    if (named := directory.look_up(word)) and (bot := directory.bot_of(named)):
        return bot
    advice = suggest(word, known) if known else "Nothing has been submitted."
    raise NotFound(f'There is no submitted bot "{word}". {advice}')


def withdraw_bot(name: str, undo: bool, registry: Registry) -> None:
    owner = Authors(registry.database).owners().get(name)
    if undo and owner:
        require_present(owner)
    registry.set_withdrawn(name, not undo)


def _author(said: HandedIn, milestone: str | None, registry: Registry) -> Author | None:
    directory = Directory(registry.database)
    named = None
    if said.author is not None:
        named = directory.find(said.author)
    elif said.name is not None:
        owned = {bot for author in directory.authors for bot in author.bots}
        has_no_owner = name_key(said.name) in set(registry.names()) - owned
        named = None if has_no_owner else directory.look_up(said.name)
    if named:
        require_present(named)
        return directory.author_for(named, milestone)
    if said.milestone or said.sent:
        raise Invalid("A milestone or a time is of an author's hand-in.", Remedy.NAME_THE_AUTHOR)
    return None


def _hand_in_for(
    author: Author,
    receipt: Receipt,
    milestone: str | None,
    sent: datetime | None,
    database: Database,
) -> None:
    if sent and sent.timestamp() > database.clock() + _CLOCKS_DIFFER:
        raise Invalid(f"{moment(sent)} is still to come. Give the time at which it was sent.")
    when = sent.isoformat(timespec="seconds") if sent else database.now()
    receipt.author = author
    receipt.hand_in = HandIn(milestone=milestone, sent=when, route="submit")
    if remark := HandIns(database).remark_on(milestone):
        receipt.remarks.append(remark)


def _same_again(
    entry: Entry, author: Author, milestone: str | None, registry: Registry
) -> HandIn | None:
    """The same command a second time must not make a hand-in late."""
    hand_ins = HandIns(registry.database).of(author.number)
    last = hand_ins[-1] if hand_ins else None
    if not last or (last.hash, last.milestone) != (entry.program.hash, milestone):
        return None
    is_withdrawn = any(version.withdrawn for version in registry.versions_of(author.bot))
    return None if is_withdrawn else last


def _warn_of_no_owner(receipt: Receipt, database: Database) -> None:
    if receipt.status == "accepted" and not receipt.before:
        students = [author.name for author in Authors(database).all() if author.listed]
        for nearest in get_close_matches(receipt.name, students, n=1, cutoff=0.8):
            receipt.remarks.append(f"It belongs to nobody, and so not to {nearest} on the roster.")


def _receipt(word: str, runner: Runner) -> Receipt:
    if word.startswith(SAMPLE):
        return Receipt(word, None, lambda: read_entry(sample(word)))
    path = path_of(word, Path())
    return Receipt(word, path, partial(read_entry, path, runner.private))


def _name(receipt: Receipt, name: str | None, entry: Entry) -> None:
    refuse_several_archives(entry.files)
    receipt.name = name_key(check_name(name or entry.name))
    receipt.plays = entry.plays
    if split_version(receipt.name)[1] or receipt.name.startswith(SAMPLE):
        raise Invalid(
            f'"{receipt.name}" would be read as a version or a sample.', Remedy.NAME_THE_BOT
        )


def _refuse_namesakes(receipts: Iterable[Receipt]) -> None:
    by_name = defaultdict[str, list[Receipt]](list)
    for receipt in receipts:
        if not receipt.problem:
            by_name[receipt.name].append(receipt)
    for name, namesakes in by_name.items():
        if len(namesakes) == 1:
            continue
        for receipt in namesakes:
            other = next(other for other in namesakes if other is not receipt)
            reason = f'{other.word} would be called "{name}" too.'
            receipt.problem = Invalid(reason, Remedy.NAME_EACH_BOT)


def _warn_of_new_source(receipt: Receipt) -> None:
    """Anyone's bot.yaml can claim any name, so a replacement from elsewhere may be another's."""
    before = receipt.before
    if not before or receipt.status != "accepted" or before.source == receipt.source:
        return
    name_of_file = default_name(receipt.path or sample(receipt.word))
    if before.source or name_key(name_of_file) != receipt.name:
        earlier = f"came from {before.source}" if before.source else "may be another author's"
        receipt.remarks.append(f"The source changed: {before.name}@{before.version} {earlier}.")
