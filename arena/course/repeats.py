"""Tell an upload that was imported before from a new one."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.counting.facts import HandIn
from arena.course.members import Members
from arena.course.reading_uploads import digest_of, read_upload
from arena.course.sites import Download, SiteUpload
from arena.errors import BadInput, printable
from arena.store.authors import Author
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


def latest_attempts(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Several, if the site does not say which is the last. A new one is after a known one."""
    is_ordered = all(attempt.upload.order for attempt in attempts)
    last = max(attempt.upload.order for attempt in attempts)
    latest = [one for one in attempts if one.upload.order == last or not is_ordered]
    return [attempt for attempt in latest if not attempt.earlier] or latest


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
