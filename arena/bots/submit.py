"""Submit bots by their paths or URLs. Each goes under the name that it, or the organiser, gives."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from difflib import get_close_matches
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from arena.bots.acceptance import milestone_towards
from arena.bots.entry import Entry, default_name, path_of, read_entry
from arena.bots.git_urls import is_git_url, without_secret
from arena.bots.intake import Receipt, point_out_copies, refusing, take_in
from arena.bots.layout import refuse_several_archives
from arena.bots.repositories import fetch_entry
from arena.bots.samples import SAMPLE, sample
from arena.counting.facts import HandIn
from arena.errors import Invalid, NotFound, Remedy, printable, suggest
from arena.folders import scratch_folder
from arena.parsing.names import check_name, name_key, split_version
from arena.pools.runner import Runner
from arena.records import Conditions, Notice
from arena.store.authors import Author, Authors
from arena.store.database import Database
from arena.store.events import kept_events
from arena.store.find_author import Directory, require_present
from arena.store.frozen import FrozenCopies
from arena.store.milestones import Milestones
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
    """Only the organiser's own word can give an entry to an author.

    The receipts have their copies once the last has been taken.
    """
    with scratch_folder("arena-fetched-") as folder:
        fetched = FrozenCopies(folder)
        distinct = {without_secret(word): word for word in words}.values()
        receipts = [_receipt(word, runner, fetched, notice) for word in distinct]
        _name_all(receipts, said, registry)
        for receipt in take_in(receipts, conditions, runner, registry, notice):
            if not receipt.author:
                _warn_of_new_source(receipt)
                _warn_of_no_owner(receipt, registry.database)
            yield receipt
    point_out_copies(receipts, registry)


def _name_all(receipts: Sequence[Receipt], said: HandedIn, registry: Registry) -> None:
    """Before any is taken in, so that two of one name are both refused."""
    database = registry.database
    milestone = Milestones(database).called(said.milestone) if said.milestone else None
    named = _named(said, registry)
    sent = said.sent.timestamp() if said.sent else database.clock()
    author = named and Directory(database).author_for(
        named, milestone or milestone_towards(database, named.number, sent)
    )
    name = author.bot if author else said.name
    if name is not None:
        name = check_name(name)
    owned = {*Authors(database).owners(), *registry.public_names()}
    house = {bot for event in kept_events(database) for bot in event.settings.house}
    for receipt in receipts:
        if named:
            receipt.author = author
            _hand_in_for(named, receipt, milestone, said.sent, database)
        with refusing(receipt):
            receipt.name = name_key(name or "")
            entry = receipt.read()
            _name(receipt, name, entry)
            if receipt.name in house:
                raise Invalid(
                    f'"{receipt.name}" is a house bot of the ladder.', Remedy.NAME_THE_BOT
                )
            if registry.name_now(receipt.name) in owned and not author:
                raise Invalid(
                    f'the name "{receipt.name}" belongs to an author.', Remedy.NAME_THE_AUTHOR
                )
            _follow_rename(receipt, entry, name is not None, registry)
    _refuse_namesakes(receipts)


def submitted_name(word: str, registry: Registry) -> str:
    """A bot's exact name, or else whatever names its author."""
    known = list(registry.ids())
    if (name := registry.name_now(name_key(word))) in known:
        return name
    directory = Directory(registry.database)
    if (named := directory.look_up(word)) and (bot := directory.bot_of(named)):
        return bot
    advice = suggest(word, known) if known else "Nothing has been submitted."
    raise NotFound(f'There is no submitted bot "{word}". {advice}')


def _named(said: HandedIn, registry: Registry) -> Author | None:
    directory = Directory(registry.database)
    named = None
    if said.author is not None:
        named = directory.find(said.author)
    elif said.name is not None:
        owned = {bot for author in directory.authors for bot in author.bots}
        has_no_owner = name_key(said.name) in registry.ids().keys() - owned
        named = None if has_no_owner else directory.look_up(said.name)
    if named:
        require_present(named)
        return named
    if said.milestone or said.sent:
        raise Invalid("A milestone or a time is of an author's hand-in.", Remedy.NAME_THE_AUTHOR)
    return None


def _hand_in_for(
    named: Author,
    receipt: Receipt,
    milestone: str | None,
    sent: datetime | None,
    database: Database,
) -> None:
    if sent and sent.timestamp() > database.clock() + _CLOCKS_DIFFER:
        raise Invalid(f"{moment(sent)} is still to come. Give the time at which it was sent.")
    when = sent.isoformat(timespec="seconds") if sent else database.now()
    sender = None if named.is_team else named.number
    receipt.hand_in = HandIn(
        sender=sender, milestone=milestone, is_named=bool(milestone), sent=when
    )
    if remark := Milestones(database).remark_on(milestone):
        receipt.remarks.append(remark)


def _warn_of_no_owner(receipt: Receipt, database: Database) -> None:
    if receipt.status == "accepted" and not receipt.before:
        students = [author.name for author in Authors(database).all() if author.listed]
        for nearest in get_close_matches(receipt.name, students, n=1, cutoff=0.8):
            receipt.remarks.append(f"It belongs to nobody, and so not to {nearest} on the roster.")


def _receipt(word: str, runner: Runner, fetched: FrozenCopies, notice: Notice) -> Receipt:
    if is_git_url(word):
        return Receipt(without_secret(word), None, _fetching_once(word, fetched, notice))
    if word.startswith(SAMPLE):
        return Receipt(word, None, lambda: read_entry(sample(word)))
    path = path_of(word, Path())
    return Receipt(word, path, partial(read_entry, path, runner.private))


def _fetching_once(word: str, fetched: FrozenCopies, notice: Notice) -> Callable[[], Entry]:
    """An entry is read for its name, and again for its check. Its files wait on the disk."""

    @cache
    def without_files() -> Entry:
        notice(f"Fetching {printable(without_secret(word))}")
        entry = fetch_entry(word)
        fetched.add(entry.program.hash, entry.files)
        return replace(entry, files={})

    return lambda: replace(without_files(), files=fetched.read(without_files().program.hash))


def _name(receipt: Receipt, name: str | None, entry: Entry) -> None:
    refuse_several_archives(entry.files)
    receipt.name = name_key(check_name(name or entry.name))
    receipt.plays = entry.plays
    if split_version(receipt.name)[1] or receipt.name.startswith(SAMPLE):
        raise Invalid(
            f'"{receipt.name}" would be read as a version or a sample.', Remedy.NAME_THE_BOT
        )


def _follow_rename(receipt: Receipt, entry: Entry, is_named: bool, registry: Registry) -> None:
    """A name that a bot once had, such as `main`, may as well be a new entrant's."""
    now = registry.name_now(receipt.name)
    if now == receipt.name:
        return
    is_the_same = any(
        one.source == receipt.source or one.program.hash == entry.program.hash
        for one in registry.versions_of(now)
    )
    if not (is_named or is_the_same):
        raise Invalid(
            f'"{receipt.name}" was renamed "{now}", and this may be another bot.',
            Remedy.NAME_THE_BOT,
        )
    receipt.name = now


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
    name_of_file = default_name(receipt.path) if receipt.path else receipt.word.removeprefix(SAMPLE)
    if before.source or name_key(name_of_file) != receipt.name:
        earlier = f"came from {before.source}" if before.source else "may be another author's"
        receipt.remarks.append(f"The source changed: {before.name}@{before.version} {earlier}.")
