"""Take in a whole class from a course site's download."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from arena.bots.entry import Entry, as_entry, default_name
from arena.bots.intake import Receipt, take_in
from arena.bots.layout import Layout
from arena.course.copies import find_copies
from arena.course.download import open_download
from arena.course.identity import Unclear, how_to_settle, identify
from arena.course.members import Members, changing
from arena.course.reading_uploads import read_upload, without_prose
from arena.course.sites import Download, SiteUpload, recognise
from arena.errors import BadInput, Invalid, printable
from arena.pools.runner import Runner
from arena.records import Conditions, Notice
from arena.store.authors import Author, Authors, HandIn
from arena.store.registry import BotVersion, Registry
from arena.wording import plural, some

Follow = Callable[[Iterable[Receipt], int], Iterable[Receipt]]  # shows progress through so many
_SITE_NAMES = {
    "github": "GitHub Classroom",
    "plain": "a folder, an archive or a script for each author",
}


@dataclass
class Imported:
    """One author's entry. `author` is None where the sender could not be told."""

    author: Author | None
    upload: SiteUpload
    receipt: Receipt
    same_as: Sequence[str] = ()


def import_class(
    path: Path,
    site: str | None,
    conditions: Conditions | None,
    runner: Runner,
    open_registry: Callable[[], Registry],
    notice: Notice,
    follow: Follow,
) -> tuple[str, list[Imported]]:
    """Gives the site, and what became of each entry."""
    with ExitStack() as stack:
        try:
            download = recognise(stack.enter_context(open_download(path)), default_name(path), site)
        except BadInput as error:
            raise error.within(path) from None
        layout = _SITE_NAMES.get(download.site, download.site.title())
        notice(f"Layout: {layout}, with {plural(len(download.uploads), 'upload')}.")
        if download.strays:
            notice(f"Left out, as nobody's: {some(download.strays)}.")
        registry = open_registry()  # only now, so that a wrong path makes no home
        with changing(registry.database) as members:
            found = _assign(download, members, path, registry)
        by_receipt, authors = {id(one.receipt): one for one in found}, Authors(registry.database)
        receipts = take_in((one.receipt for one in found), conditions, runner, registry, notice)
        for receipt in follow(receipts, len(found)):
            one = by_receipt[id(receipt)]
            name = "" if one.author else next((s.name for s in one.upload.senders), "")
            hand_in = HandIn(
                printable(name),
                printable(one.upload.prefix),
                one.upload.late,
                receipt.version,
                receipt.reason,
            )
            authors.add_hand_in(one.author.number if one.author else None, hand_in)
    playing = {
        name: one.program.hash for name, one in registry.latest().items() if not one.withdrawn
    }
    copies = find_copies(playing, registry.copies)
    return download.site, [
        replace(one, same_as=copies.get(one.receipt.name, ()) if one.receipt.stored else ())
        for one in found
    ]


def _assign(download: Download, members: Members, path: Path, registry: Registry) -> list[Imported]:
    senders = list(dict.fromkeys(one for upload in download.uploads for one in upload.senders))
    known = dict(zip(senders, identify([[one] for one in senders], members), strict=True))
    has_roster, latest = any(author.listed for author in members), registry.latest()
    people = {
        sender: who if isinstance(who, Unclear) else members.person_for(sender, who)
        for sender, who in known.items()
    }
    attempts, found = defaultdict[int, list[SiteUpload]](list), list[Imported]()
    for upload in download.uploads:
        who = [people[sender] for sender in upload.senders] or [
            Unclear("the download does not say who sent it. Download it again.")
        ]
        if doubts := [one.reason for one in who if isinstance(one, Unclear)]:
            receipt = Receipt(upload.prefix, path, partial(read_upload, upload, download.site))
            receipt.problem = Invalid(f"The arena {doubts[0]}" if upload.senders else doubts[0])
            found.append(Imported(None, upload, receipt))
        else:
            author = members.author_for([one for one in who if isinstance(one, Author)])
            attempts[author.number].append(upload)
    for number, uploads in attempts.items():
        author, last = members.by_number[number], max(uploads, key=lambda one: one.order)
        level = [upload for upload in uploads if upload.order == last.order]
        read = partial(_read, level, download.site, latest.get(author.bot), registry)
        receipt = Receipt(last.prefix, path, read, author.bot, author.name, bring_back=False)
        if len(level) < len(uploads):
            receipt.remarks.append(f"It is the latest of {len(uploads)} attempts.")
        for sender in last.senders:
            if has_roster and isinstance(person := people[sender], Author) and not person.listed:
                receipt.remarks.append(
                    f"{sender} is not on the roster. If they should be, {how_to_settle(sender)}."
                )
        receipt.remarks += _other_bots(author, members, latest)
        found.append(Imported(author, last, receipt))
    return sorted(found, key=lambda one: (one.receipt.name or one.receipt.word).casefold())


def _other_bots(author: Author, members: Members, latest: dict[str, BotVersion]) -> list[str]:
    """Someone who changed teams may have left a bot behind."""
    people = {author.number, *author.members}
    others = (
        one
        for one in members.by_number.values()
        if one.number != author.number and people & {one.number, *one.members}
    )
    return [
        f"{one.bot} is also by its author, or one of them. Withdraw one, unless both should play."
        for one in others
        if one.bot in latest and not latest[one.bot].withdrawn
    ]


def _read(
    uploads: Sequence[SiteUpload], site: str, before: BotVersion | None, registry: Registry
) -> Entry:
    entry = read_upload(uploads[0], site)
    code = without_prose(entry.files)
    if any(without_prose(read_upload(other, site).files) != code for other in uploads[1:]):
        raise Invalid(
            f"{some([one.prefix for one in uploads])} differ, and the download does not say which "
            "is the latest. Remove all but one."
        )
    if (
        before
        and before.program.hash != entry.program.hash
        and registry.copies.holds(before.program.hash)
    ):
        stored = registry.copies.read(before.program.hash)
        if without_prose(stored) == code:
            return replace(as_entry(Layout(stored, entry.plays), "", True), remarks=entry.remarks)
    return entry
