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
from arena.store.authors import Author, HandIn, Sender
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
        receipts = take_in((one.receipt for one in found), conditions, runner, registry, notice)
        for _ in follow(receipts, len(found)):
            pass  # each receipt is filled in as it goes by
    playing = {
        name: one.program.hash for name, one in registry.latest().items() if not one.withdrawn
    }
    copies = find_copies(playing, registry.copies)
    return download.site, [
        replace(one, same_as=copies.get(one.receipt.name, ()) if one.receipt.stored else ())
        for one in found
    ]


def _assign(download: Download, members: Members, path: Path, registry: Registry) -> list[Imported]:
    """Find the author of each upload, and of each author's attempts the latest."""
    has_roster = any(author.listed for author in members)
    people = _people(download, members)
    latest = registry.latest()
    attempts = defaultdict[int, list[SiteUpload]](list)
    found = list[Imported]()
    for upload in download.uploads:
        senders = [people[sender] for sender in upload.senders]
        doubts = [sender.reason for sender in senders if isinstance(sender, Unclear)]
        if not senders:
            reason = "the download does not say who sent it. Download it again."
            found.append(_of_nobody(upload, reason, path, download.site))
        elif doubts:
            found.append(_of_nobody(upload, f"The arena {doubts[0]}", path, download.site))
        else:
            author = members.author_for([one for one in senders if isinstance(one, Author)])
            attempts[author.number].append(upload)
    for number, uploads in attempts.items():
        author = members.by_number[number]
        last = max(uploads, key=lambda upload: upload.order)
        as_late = [upload for upload in uploads if upload.order == last.order]
        receipt = Receipt(
            last.prefix,
            path,
            partial(_read, as_late, download.site, latest.get(author.bot), registry),
            name=author.bot,
            author=author,
            hand_in=HandIn(prefix=printable(last.prefix), late=last.late),
            brings_back=False,
        )
        if len(as_late) < len(uploads):
            receipt.remarks.append(f"It is the latest of {len(uploads)} attempts.")
        for sender in last.senders:
            person = people[sender]
            if has_roster and isinstance(person, Author) and not person.listed:
                receipt.remarks.append(
                    f"{sender} is not on the roster. If they should be, {how_to_settle(sender)}."
                )
        receipt.remarks += _other_bots(author, members, latest)
        found.append(Imported(author, last, receipt))
    return sorted(found, key=lambda one: (one.receipt.name or one.receipt.word).casefold())


def _people(download: Download, members: Members) -> dict[Sender, Author | Unclear]:
    """Who each sender is. One whom the arena does not know becomes a new person."""
    senders = list(dict.fromkeys(one for upload in download.uploads for one in upload.senders))
    known = identify([[sender] for sender in senders], members)
    return {
        sender: who if isinstance(who, Unclear) else members.person_for(sender, who)
        for sender, who in zip(senders, known, strict=True)
    }


def _of_nobody(upload: SiteUpload, reason: str, path: Path, site: str) -> Imported:
    name = upload.senders[0].name if upload.senders else ""
    receipt = Receipt(
        upload.prefix,
        path,
        partial(read_upload, upload, site),
        hand_in=HandIn(printable(name), printable(upload.prefix), upload.late),
        problem=Invalid(reason),
    )
    return Imported(None, upload, receipt)


def _other_bots(author: Author, members: Members, latest: dict[str, BotVersion]) -> list[str]:
    """Someone who changed teams may have left a bot behind."""
    people = {author.number, *author.members}
    # Accepting the bot of a team on the roster withdraws its members' own.
    passed_over = people if author.listed else {author.number}
    others = (
        other
        for other in members.by_number.values()
        if other.number not in passed_over and people & {other.number, *other.members}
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
