"""Rate limits. They count by account, and only loosely by address, which a campus may share."""

import time

from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from arena.errors import OverQuota
from arena.wording import duration

_LIMITS = {
    "changes by an account": parse("120/minute"),
    "changes from an address": parse("600/minute"),
    "tries at a password": parse("10/15 minutes"),
    "returns to an earlier version": parse("30/hour"),
    "tries at a public name": parse("30/hour"),
    "campus sign-ins from an address": parse("1200/minute"),
    "saves of a draft": parse("300/minute"),
    "new tables": parse("30/minute"),
    "sign-ups from an address": parse("300/hour"),
    "replays and downloads by an account": parse("300/minute"),
    "replays from an address": parse("3000/minute"),
}


class Rates:
    def __init__(self) -> None:
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def count(self, what: str, key: object) -> None:
        limit = _LIMITS[what]
        if not self._limiter.hit(limit, what, str(key)):
            wait = self._limiter.get_window_stats(limit, what, str(key)).reset_time - time.time()
            raise OverQuota(f"There have been too many {what}. Try again in {duration(wait)}.")

    def forget(self, what: str, key: object) -> None:
        self._limiter.clear(_LIMITS[what], what, str(key))
