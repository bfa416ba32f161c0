"""How many uploads and challenges an author may have in any 24 hours."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.competition.access import Access
from arena.errors import OverQuota
from arena.store.jobs import DAY, ChallengeRequest, Jobs, UploadRequest
from arena.wording import duration, plural


class Quota(NamedTuple):
    thing: str
    limit: int
    used: Sequence[float]  # the times of those in the 24 hours before `now`
    now: float

    @property
    def left(self) -> int:
        return max(0, self.limit - len(self.used))

    def require(self) -> None:
        if self.left:
            return
        advice = "Ask the organiser."
        if self.limit:
            next_to_lapse = sorted(self.used)[-self.limit]
            advice = f"Try again in {duration(next_to_lapse + DAY - self.now)}."
        raise OverQuota(f"You may have {plural(self.limit, self.thing)} in 24 hours. {advice}")


def upload_quota(access: Access, now: float) -> Quota:
    """Only their own count, and none that the server gave up on."""
    theirs = """state != 'failed' AND asked > ?2 AND id IN (
        SELECT job FROM hand_ins WHERE author = ?3 AND route = 'upload'
        UNION SELECT job FROM hand_ins WHERE sender = ?4 AND route = 'upload')"""
    author = access.require_author().number
    jobs = Jobs(access.database, UploadRequest).where(theirs, now - DAY, author, access.person)
    used = [job.asked for job in jobs]
    return Quota("upload", access.spec.server.uploads_per_day, used, now)


def challenge_quota(access: Access, now: float) -> Quota:
    jobs = Jobs(access.database, ChallengeRequest).since(access.require_author().number, now - DAY)
    used = [job.asked for job in jobs if job.state != "failed"]
    return Quota("challenge", access.spec.server.challenges_per_day, used, now)
