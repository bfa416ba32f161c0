"""An author's tries: asking for one, and reading how it went."""

import io
from typing import BinaryIO, NamedTuple

from arena.bots.samples import SAMPLE, sample_names
from arena.competition.access import Access
from arena.competition.uploads import plain_filename, require_disk_space, too_large
from arena.errors import Invalid, NotFound, OverQuota
from arena.records import Record
from arena.results.replay.seat_log import SeatLog, seat_log
from arena.store.registry import Registry
from arena.store.tries import ACTIVE, Tries, Try
from arena.wording import some

_MOST_WAITING = 3  # of one author's


class TryView(NamedTuple):
    stored: Try
    ahead: int  # tries that wait or play before it
    replays: list[str]  # "best", "worst" or "fault"


def rivals(access: Access) -> list[str]:
    """None is another author's, so a try tells nothing that the freeze hides."""
    has_version = Registry(access.database).versions_of(access.require_author().bot)
    samples = (SAMPLE + name for name in sample_names())
    return [*([ACTIVE] if has_version else []), *access.ladder.settings.house, *samples]


def seconds_left(access: Access) -> float:
    used = Tries(access.database).seconds_used(access.require_author().number)
    return max(0.0, 60 * access.spec.server.try_minutes_per_day - used)


def require_allowance(access: Access) -> None:
    if not seconds_left(access):
        minutes = access.spec.server.try_minutes_per_day
        raise OverQuota(
            f"Your tries and reviews may take {minutes:g} minutes in 24 hours, and they have. "
            "Try again later, or go on with your own machine."
        )


def admit_try(access: Access, size: int) -> None:
    """It is asked before the file is read, with its declared size, and again once it is here."""
    server = access.spec.server
    author = access.require_author().number
    if size > server.upload_mb << 20:
        raise too_large(server.upload_mb)
    require_allowance(access)
    if sum(one.author == author for one in Tries(access.database).pending()) >= _MOST_WAITING:
        raise OverQuota(f"You have {_MOST_WAITING} tries under way. Wait for one to end.")
    require_disk_space(access, size)


def store_try(access: Access, filename: str, file: BinaryIO, against: str) -> Try:
    allowed = rivals(access)
    against = against or access.ladder.settings.house[0]
    if against not in allowed and SAMPLE + against in allowed:
        against = SAMPLE + against
    if against not in allowed:
        raise Invalid(f"Try it against one of these: {some(allowed, 20)}.")
    with access.database.transaction():
        admit_try(access, file.seek(0, io.SEEK_END))
        author = access.require_author().number
        return Tries(access.database).add(author, plain_filename(filename), against, file)


def own_tries(access: Access) -> list[Try]:
    return Tries(access.database).of(access.require_author().number)


def find_try(access: Access, id: int) -> TryView:
    """Not even an admin sees another's."""
    tries = Tries(access.database)
    found = tries.find(id)
    if not found or all(found.author != author.number for author in access.own_authors):
        raise NotFound(f"You have no try {id}. Only your latest few are kept.")
    ahead = sum(other.id < id for other in tries.pending()) if found.status == "queued" else 0
    return TryView(found, ahead, list(tries.replays(found)))


def try_replay(access: Access, id: int, which: str) -> tuple[Record, SeatLog]:
    replays = Tries(access.database).replays(find_try(access, id).stored)
    if which not in replays:
        raise NotFound("That try has no such replay. Only your latest few keep theirs.")
    record, seat, log = replays[which]
    return record.without_fault_text(), seat_log(record, seat, log, positions=True)
