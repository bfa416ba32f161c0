"""Why campus sign-ins have failed lately, for the admins' page and the log. It is not stored."""

import logging
import threading
import time
from typing import NamedTuple

from arena.competition.campus import Identity
from arena.errors import printable

_KEPT = 20
_SECONDS = 86_400


class Failure(NamedTuple):
    why: str
    at: float  # when it last happened
    times: int


class FailedSignIns:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._failures = dict[str, Failure]()  # the latest last

    def add(self, why: str, identity: Identity | None) -> None:
        """A repeat is only counted. The log names nobody, since an erasure cannot reach it."""
        why = printable(why + _way_out(identity))
        with self._lock:
            before = self._failures.pop(why, None)
            self._failures[why] = Failure(why, time.time(), before.times + 1 if before else 1)
            if len(self._failures) > _KEPT:
                del self._failures[next(iter(self._failures))]
        if not before:
            nameless = why.replace(identity.shown, "…") if identity and identity.claims else why
            logging.getLogger("uvicorn.error").warning("A campus sign-in failed: %s", nameless)

    def latest(self) -> list[Failure]:
        with self._lock:
            failures = list(reversed(self._failures.values()))
        return [one for one in failures if one.at > time.time() - _SECONDS]


def _way_out(identity: Identity | None) -> str:
    if identity and not identity.claims:
        return f" The provider gives {', '.join(identity.offered):.300}. Choose `claim` from those."
    if identity and identity.is_unverified:
        return ' If Keycloak over LDAP says so of everyone, turn on its "Trust Email".'
    return ""
