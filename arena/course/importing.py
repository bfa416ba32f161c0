"""Take in a whole class from a course site's download."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from arena.bots.entry import Entry, as_entry, default_name
from arena.bots.intake import Receipt, point_out_copies, take_in
from arena.bots.layout import Layout
from arena.counting.facts import HandIn
from arena.course.download import open_download
from arena.course.identity import Unclear, erased_among, how_to_settle, identify
from arena.course.members import Members, changing, read_members
from arena.course.reading_uploads import read_upload, without_prose
from arena.course.repeats import Attempt, as_attempts, earlier_owners, in_turns, maybe_erased
from arena.course.sites import Download, SiteUpload, recognise
from arena.errors import Ambiguous, BadInput, Invalid, printable
from arena.pools.runner import Runner
from arena.records import Conditions, Notice
from arena.store.authors import Author, Sender
from arena.store.erasures import Erasure, Erasures
from arena.store.facts import read_facts
from arena.store.milestones import Milestones
from arena.store.registry import BotVersion, Registry
from arena.wording import plural, some

Follow = Callable[[Iterable[Receipt], int], Iterable[Receipt]]  # shows progress through so many
People = dict[Sender, Author | Unclear]
_FEWEST_STRANGERS = 3  # for which a download is refused,
_MOST_STRANGE = 0.8  # if they are more than this share of its senders
_SITE_NAMES = {
    "github": "GitHub Classroom",
    "plain": "a folder, an archive or a script for each author",
}


@dataclass
class Imported:
    """One author's last attempt. `author` is None where the sender could not be told."""

    author: Author | None
    upload: SiteUpload
    receipt: Receipt


class Request(NamedTuple):
    """What the organiser asks of an import."""

    path: Path
    site: str | None = None
    milestone: str | None = None
    conditions: Conditions | None = None
    dry_run: bool = False


def import_class(
    request: Request,
    runner: Runner,
    open_registry: Callable[[], Registry],
    notice: Notice,
    follow: Follow,
) -> tuple[str, list[Imported]]:
    """Gives the site, and what became of each entry; or in a dry run, what would."""
    path = request.path
    with ExitStack() as stack:
        try:
            files = stack.enter_context(open_download(path))
            download = recognise(files, default_name(path), request.site)
        except BadInput as error:
            raise error.within(path) from None
        layout = _SITE_NAMES.get(download.site, download.site.title())
        notice(f"Layout: {layout}, with {plural(len(download.uploads), 'upload')}.")
        if download.strays:
            notice(f"Left out, as nobody's: {some(download.strays)}.")
        registry = open_registry()  # only now, so that a wrong path makes no home
        database = registry.database
        milestone = request.milestone and Milestones(database).called(request.milestone)
        with (
            nullcontext(read_members(database))
            if request.dry_run
            else changing(database) as members
        ):
            download = _without_erased(download, members, Erasures(database).all(), notice)
            people = _people(download, members, registry, path)
            owners = earlier_owners(download, milestone or None, members, registry)
            teams = read_facts(database).teams_for(milestone or None)
            by_author, found = _by_author(download, people, owners, members, teams, notice)

        taker = _Taker(download.site, path, milestone or None, members, registry)
        imported = [taker.of_nobody(upload, reason) for upload, reason in found]
        imported += [
            taker.of_author(number, uploads, people) for number, uploads in by_author.items()
        ]
        imported.sort(key=lambda one: (one.receipt.name or one.receipt.word).casefold())
        is_all_old = all(one.receipt.repeats or one.receipt.refused_before for one in imported)
        if (remark := Milestones(database).remark_on(milestone or None)) and not is_all_old:
            notice(remark)
        receipts = [one.receipt for one in imported]
        waves = list(_waves(receipts))
        verdicts = chain.from_iterable(
            take_in(wave, request.conditions, runner, registry, notice, not request.dry_run)
            for wave in waves
        )
        for _ in follow(verdicts, sum(map(len, waves))):
            pass  # each receipt is filled in as it goes by
        point_out_copies(receipts, registry)
    return download.site, imported


def _waves(lasts: Sequence[Receipt]) -> Iterator[list[Receipt]]:
    """Those of a wave are checked at once, and an author's attempts one after another."""
    for wave in zip_longest(*(receipt.earlier for receipt in lasts)):
        yield list(filter(None, wave))
    yield list(lasts)


# Who sent what


def _without_erased(
    download: Download, members: Members, erasures: Sequence[Erasure], notice: Notice
) -> Download:
    """What one of them sent with others is left as the others'."""
    erased = erased_among(_senders(download), list(members), erasures)
    if not erased:
        return download
    notice(
        f"Passed over, as erased: {some(list(map(str, erased)))}. To bring one back, load a roster "
        f"that lists them. If one is somebody else, {how_to_settle(erased[0])}."
    )
    uploads = []
    for upload in download.uploads:
        staying = tuple(sender for sender in upload.senders if sender not in erased)
        if staying or not upload.senders:
            uploads.append(replace(upload, senders=staying))
    return download._replace(uploads=uploads)


def _senders(download: Download) -> list[Sender]:
    return list(dict.fromkeys(one for upload in download.uploads for one in upload.senders))


def _people(download: Download, members: Members, registry: Registry, path: Path) -> People:
    """Who each sender is. One whom the arena does not know becomes a new person."""
    senders = _senders(download)
    known = identify([[sender] for sender in senders], members, maybe_erased(download, registry))
    unknown = [sender for sender, who in zip(senders, known, strict=True) if who is None]
    has_roster = any(author.listed for author in members)
    if (
        has_roster
        and len(unknown) >= _FEWEST_STRANGERS
        and len(unknown) > _MOST_STRANGE * len(senders)
    ):
        raise Invalid(
            f"{path}: {len(unknown)} of its {len(senders)} senders are not on the roster, such as "
            f"{some(list(map(str, unknown)), 3)}. Nothing was imported. Is it this class's "
            f"download, in this layout? If it is, {how_to_settle(unknown[0])}; and so for the rest."
        )
    return {
        sender: who if isinstance(who, Unclear) else members.person_for(sender, who)
        for sender, who in zip(senders, known, strict=True)
    }


def _by_author(
    download: Download,
    people: People,
    owners: Sequence[Author | None],
    members: Members,
    teams: Mapping[int, int],
    notice: Notice,
) -> tuple[dict[int, list[SiteUpload]], list[tuple[SiteUpload, str]]]:
    """Each author's uploads; and those that are nobody's, with why."""
    uploads = defaultdict[int, list[SiteUpload]](list)
    unclaimed = []
    dropped = dict[str, None]()
    in_teams = {*teams, *teams.values()}  # what they sent is the team's, even once they have left
    for upload, owner in zip(download.uploads, owners, strict=True):
        senders = [people[sender] for sender in upload.senders]
        doubts = [sender.reason for sender in senders if isinstance(sender, Unclear)]
        authors = [sender for sender in senders if isinstance(sender, Author)]
        present = [one for one in authors if not one.has_left or one.number in in_teams]
        if not senders:
            unclaimed.append((upload, "the download does not say who sent it. Download it again."))
        elif doubts:
            unclaimed.append((upload, f"The arena {doubts[0]}"))
        elif present and owner:
            uploads[owner.number].append(upload)
        elif present:
            uploads[members.author_for(present, teams).number].append(upload)
        else:
            dropped |= dict.fromkeys(author.name for author in authors)
    if dropped:
        notice(f"Left out, as dropped from the roster: {some(list(dropped))}.")
    return uploads, unclaimed


# What each upload is to be taken as


class _Taker:
    def __init__(
        self, site: str, path: Path, milestone: str | None, members: Members, registry: Registry
    ) -> None:
        self._site = site
        self._path = path
        self._milestone = milestone
        self._members = members
        self._registry = registry
        self._latest = registry.latest()
        self._hand_ins = read_facts(registry.database).hand_ins
        self._batch = secrets.token_hex(8)
        self._has_roster = any(author.listed for author in members)

    def of_nobody(self, upload: SiteUpload, reason: str) -> Imported:
        [attempt] = as_attempts([upload], self._site, self._registry)
        name = upload.senders[0].name if upload.senders else ""
        receipt = Receipt(
            upload.prefix,
            self._path,
            partial(read_upload, upload, self._site),
            hand_in=structs.replace(self._hand_in(upload, self._batch), name=printable(name)),
            digests=(attempt.digest,),
            refused_before=printable(reason) if attempt.made_for(self._milestone) else None,
            problem=Ambiguous(reason),
        )
        return Imported(None, upload, receipt)

    def of_author(self, number: int, uploads: Sequence[SiteUpload], people: People) -> Imported:
        """Each of their attempts is a hand-in, so that the rule can choose among them."""
        author = self._members.by_number[number]
        attempts = as_attempts(uploads, self._site, self._registry)
        turns = in_turns(attempts, self._milestone)
        receipts = list[Receipt]()
        for turn in turns:
            batch = self._batch if turn is turns[-1] else None
            for attempt in turn:
                hand_in = self._hand_in(attempt.upload, batch, _sole_sender(attempt.upload, people))
                receipts.append(self._receipt(attempt, turn, hand_in, author, list(receipts)))
        receipt, last = receipts[-1], turns[-1][-1].upload
        taken = {attempt.digest for turn in turns for attempt in turn}
        receipt.digests += tuple(one.digest for one in attempts if one.digest not in taken)
        if len(turns[-1]) < len(uploads):
            receipt.remarks.append(f"It is the latest of {len(uploads)} attempts.")
        senders = [people[sender] for sender in last.senders]
        for named, person in zip(last.senders, senders, strict=True):
            if self._has_roster and isinstance(person, Author) and not person.listed:
                receipt.remarks.append(
                    f"{named} is not on the roster. If they should be, {how_to_settle(named)}."
                )
        receipt.remarks += _other_bots(author, self._members, self._latest)
        return Imported(author, last, receipt)

    def _receipt(
        self,
        attempt: Attempt,
        turn: Sequence[Attempt],
        hand_in: HandIn,
        author: Author,
        earlier: list[Receipt],
    ) -> Receipt:
        receipt = Receipt(
            attempt.upload.prefix,
            self._path,
            partial(self._read, [one.upload for one in turn], author),
            name=author.bot,
            author=author,
            hand_in=hand_in,
            digests=(attempt.digest,),
            brings_back=False,
            earlier=earlier,
        )
        self._note_earlier_import(receipt, attempt, author)
        return receipt

    def _hand_in(self, upload: SiteUpload, batch: str | None, sender: int | None = None) -> HandIn:
        return HandIn(
            sender=sender,
            milestone=self._milestone,
            is_named=self._milestone is not None,
            batch=batch,
            sent=upload.sent.isoformat() if upload.sent else None,
            route="import",
            late=upload.late,
            prefix=printable(upload.prefix),
        )

    def _note_earlier_import(self, receipt: Receipt, attempt: Attempt, author: Author) -> None:
        """An upload that comes again changes nothing, unless it was refused and nothing has come
        since, or it is now for another milestone."""
        if not (attempt.earlier and receipt.hand_in):
            return
        own = self._hand_ins.get(author.number, ())
        since = [one for one in own if one.is_accepted and one.number > attempt.earlier[-1].number]
        made = [one for one in attempt.made_for(self._milestone) if one.author is not None]
        if accepted := [one for one in made if one.is_accepted]:
            receipt.repeats = accepted[-1]
        elif made:
            milestone = made[-1].milestone
            receipt.hand_in = structs.replace(receipt.hand_in, milestone=milestone)
            receipt.refused_before = made[-1].reason
            if any(one.milestone == milestone for one in since):
                receipt.problem = Invalid("it was refused before, and a later one was accepted.")
        is_old = any(one.milestone is None or not self._milestone for one in since)
        receipt.hand_in = structs.replace(receipt.hand_in, is_old=is_old)

    def _read(self, uploads: Sequence[SiteUpload], author: Author) -> Entry:
        entry = read_upload(uploads[0], self._site)
        code = without_prose(entry.files)
        others = (read_upload(other, self._site) for other in uploads[1:])
        if any(without_prose(other.files) != code for other in others):
            raise Ambiguous(
                f"{some([one.prefix for one in uploads])} differ, and the download does not say "
                "which is the latest. Remove all but one."
            )
        before = next(reversed(self._registry.versions_of(author.bot)), None)
        copies = self._registry.copies
        if (
            before
            and before.program.hash != entry.program.hash
            and copies.holds(before.program.hash)
        ):
            stored = copies.read(before.program.hash)
            if without_prose(stored) == code:
                return replace(
                    as_entry(Layout(stored, entry.plays), "", True), remarks=entry.remarks
                )
        return entry


def _sole_sender(upload: SiteUpload, people: People) -> int | None:
    sender = people[upload.senders[0]] if len(upload.senders) == 1 else None
    return sender.number if isinstance(sender, Author) and not sender.is_team else None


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
