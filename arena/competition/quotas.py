"""How many uploads and challenges an author may have in any 24 hours."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.competition.access import Access
from arena.errors import OverQuota
from arena.store.challenges import Challenges
from arena.store.uploads import Uploads
from arena.wording import duration, plural

_DAY = 86_400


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
            advice = f"Try again in {duration(next_to_lapse + _DAY - self.now)}."
        raise OverQuota(f"You may have {plural(self.limit, self.thing)} in 24 hours. {advice}")


def upload_quota(access: Access, now: float) -> Quota:
    used = Uploads(access.database).counted_since(access.require_author().number, now - _DAY)
    return Quota("upload", access.spec.server.uploads_per_day, used, now)


def challenge_quota(access: Access, now: float) -> Quota:
    used = Challenges(access.database).counted_since(access.require_author().number, now - _DAY)
    return Quota("challenge", access.spec.server.challenges_per_day, used, now)
