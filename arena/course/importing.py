"""Take in a whole class from a course site's download."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from arena.bots.bundle import Bundle, as_bundle, default_name
from arena.bots.intake import Entry, take_in
from arena.bots.layout import Layout
from arena.course.copies import find_copies
from arena.course.download import open_download
from arena.course.identity import Unclear, how_to_settle, identify
from arena.course.members import Members, changing
from arena.course.sites import Download, Upload, recognise
from arena.course.uploads import read_upload, without_prose
from arena.errors import BadInput, Invalid, printable
from arena.pools.runner import Runner
from arena.records import Conditions, Notice
from arena.store.authors import Author, Authors, HandIn
from arena.store.registry import Registry, Submission
from arena.wording import plural, some

Follow = Callable[[Iterable[Entry], int], Iterable[Entry]]  # shows progress through so many
_SITE_NAMES = {
    "github": "GitHub Classroom",
    "plain": "a folder, an archive or a script for each author",
}


@dataclass
class Imported:
    """One author's entry. `author` is None where the sender could not be told."""

    author: Author | None
    upload: Upload
    entry: Entry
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
        by_entry, authors = {id(one.entry): one for one in found}, Authors(registry.database)
        entries = take_in((one.entry for one in found), conditions, runner, registry, notice)
        for entry in follow(entries, len(found)):
            one = by_entry[id(entry)]
            name = "" if one.author else next((s.name for s in one.upload.senders), "")
            hand_in = HandIn(
                printable(name),
                printable(one.upload.prefix),
                one.upload.late,
                entry.version,
                entry.reason,
            )
            authors.add_hand_in(one.author.number if one.author else None, hand_in)
    playing = {
        name: one.program.hash for name, one in registry.latest().items() if not one.withdrawn
    }
    copies = find_copies(playing, registry.copies)
    return download.site, [
        replace(one, same_as=copies.get(one.entry.name, ()) if one.entry.stored else ())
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
    attempts, found = defaultdict[int, list[Upload]](list), list[Imported]()
    for upload in download.uploads:
        who = [people[sender] for sender in upload.senders] or [
            Unclear("the download does not say who sent it. Download it again.")
        ]
        if doubts := [one.reason for one in who if isinstance(one, Unclear)]:
            entry = Entry(upload.prefix, path, partial(read_upload, upload, download.site))
            entry.problem = Invalid(f"The arena {doubts[0]}" if upload.senders else doubts[0])
            found.append(Imported(None, upload, entry))
        else:
            author = members.author_for([one for one in who if isinstance(one, Author)])
            attempts[author.number].append(upload)
    for number, uploads in attempts.items():
        author, last = members.by_number[number], max(uploads, key=lambda one: one.order)
        level = [upload for upload in uploads if upload.order == last.order]
        read = partial(_read, level, download.site, latest.get(author.bot), registry)
        entry = Entry(last.prefix, path, read, author.bot, author.name, bring_back=False)
        if len(level) < len(uploads):
            entry.remarks.append(f"It is the latest of {len(uploads)} attempts.")
        for sender in last.senders:
            if has_roster and isinstance(person := people[sender], Author) and not person.listed:
                entry.remarks.append(
                    f"{sender} is not on the roster. If they should be, {how_to_settle(sender)}."
                )
        entry.remarks += _other_bots(author, members, latest)
        found.append(Imported(author, last, entry))
    return sorted(found, key=lambda one: (one.entry.name or one.entry.word).casefold())


def _other_bots(author: Author, members: Members, latest: dict[str, Submission]) -> list[str]:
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
    uploads: Sequence[Upload], site: str, before: Submission | None, registry: Registry
) -> Bundle:
    bundle = read_upload(uploads[0], site)
    code = without_prose(bundle.files)
    if any(without_prose(read_upload(other, site).files) != code for other in uploads[1:]):
        raise Invalid(
            f"{some([one.prefix for one in uploads])} differ, and the download does not say which "
            "is the latest. Remove all but one."
        )
    if (
        before
        and before.program.hash != bundle.program.hash
        and registry.copies.holds(before.program.hash)
    ):
        stored = registry.copies.read(before.program.hash)
        if without_prose(stored) == code:
            return replace(
                as_bundle(Layout(stored, bundle.plays), "", True), remarks=bundle.remarks
            )
    return bundle
