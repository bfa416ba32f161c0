"""Tell an upload that was imported before from a new one."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from arena.counting.facts import HandIn
from arena.course.members import Members
from arena.course.reading_uploads import digest_of, read_upload
from arena.course.sites import Download, SiteUpload
from arena.errors import BadInput, printable
from arena.store.authors import Author, Sender
from arena.store.hand_ins import HandIns
from arena.store.registry import Registry


class Attempt(NamedTuple):
    upload: SiteUpload
    digest: str
    earlier: list[HandIn]  # that it made before, for any milestone

    def made_for(self, milestone: str | None) -> list[HandIn]:
        """If no milestone is named now, it is meant for whichever it was before."""
        return [one for one in self.earlier if milestone in (None, one.milestone)]


def as_attempts(uploads: Sequence[SiteUpload], site: str, registry: Registry) -> list[Attempt]:
    attempts = []
    for upload in uploads:
        digest = digest_of(upload, site)
        earlier = HandIns(registry.database).of_upload(digest)
        earlier = earlier or _with_its_name_and_code(upload, site, registry)
        attempts.append(Attempt(upload, digest, earlier))
    return attempts


def earlier_owners(
    download: Download, milestone: str | None, members: Members, registry: Registry
) -> list[Author | None]:
    """For each upload, whose it was when it came before. Its sender may have changed teams."""
    if not any(author.is_team for author in members):
        return [None] * len(download.uploads)
    owners = []
    for attempt in as_attempts(download.uploads, download.site, registry):
        made = attempt.made_for(milestone)
        owners.append(members.by_number.get(made[-1].author or 0) if made else None)
    return owners


def maybe_erased(download: Download, registry: Registry) -> set[Sender]:
    """The senders of uploads that were still undecided when one who could have sent them went."""
    undecided = {one.number for one in HandIns(registry.database).of_nobody() if not one.prefix}
    if not undecided:
        return set()
    return {
        sender
        for attempt in as_attempts(download.uploads, download.site, registry)
        if any(one.number in undecided for one in attempt.earlier)
        for sender in attempt.upload.senders
    }


def in_turns(attempts: Sequence[Attempt], milestone: str | None) -> list[list[Attempt]]:
    """One author's attempts that are to be taken in, the earliest first.

    Those that the site puts in no order share a turn. Of those, a new one is after a known one.
    """
    turns = [list(attempts)]
    if all(map(_order, attempts)):
        turns = [list(turn) for _, turn in groupby(sorted(attempts, key=_order), _order)]
    last = [one for one in turns[-1] if not one.earlier] or turns[-1]
    has_a_new_milestone = all(one.earlier and not one.made_for(milestone) for one in last)
    latest_known = max((_order(one) for one in attempts if one.made_for(milestone)), default=())

    def is_wanted(attempt: Attempt) -> bool:
        if attempt.made_for(milestone) or (attempt.earlier and not has_a_new_milestone):
            return False
        # With no time, it would displace a later one that has been taken in.
        return attempt.upload.sent is not None or _order(attempt) > latest_known

    earlier = (list(filter(is_wanted, turn)) for turn in turns[:-1])
    return [*filter(None, earlier), last]


def _order(attempt: Attempt) -> tuple[int, ...]:
    return attempt.upload.order


def _with_its_name_and_code(upload: SiteUpload, site: str, registry: Registry) -> list[HandIn]:
    """It may have been packed in another way since."""
    namesakes = HandIns(registry.database).with_prefix(printable(upload.prefix))
    if not namesakes:
        return []
    try:
        content = read_upload(upload, site).program.hash
    except (BadInput, OSError):
        return []
    return [hand_in for hand_in in namesakes if hand_in.hash == content]
