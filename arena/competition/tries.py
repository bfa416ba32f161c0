"""An author's tries: asking for one, and reading how it went."""

import io
from typing import BinaryIO, Literal, NamedTuple

from arena.bots.samples import SAMPLE, sample_names
from arena.competition.access import Access
from arena.competition.drafts import own_draft
from arena.competition.uploads import plain_filename, require_disk_space, too_large
from arena.errors import Invalid, NotFound, OverQuota
from arena.records import Record
from arena.results.replay.seat_log import SeatLog, seat_log
from arena.store.jobs import ACTIVE, CODE, KEPT, Job, Jobs, Replays, State, TryRequest
from arena.store.registry import Registry
from arena.wording import some

_MOST_WAITING = 3  # of one author's
_MOST_KEPT_BYTES = 2 << 20  # of a try's file, for a review's advice to be played in


_STATUS: dict[State, Literal["queued", "playing", "done", "refused"]] = {
    "waiting": "queued",
    "working": "playing",
    "done": "done",
    "failed": "refused",
}


class Try(NamedTuple):
    id: int
    asked: float
    filename: str
    against: str
    status: Literal["queued", "playing", "done", "refused"]
    reason: str | None  # why it was refused, or ended early
    seconds: float  # that it has been charged
    deals: int = 0
    margin: float | None = None  # its lead, in points a deal
    low: float | None = None
    high: float | None = None

    @staticmethod
    def of(job: Job[TryRequest]) -> "Try":
        asked = (job.number, job.asked, job.request.filename, job.request.against)
        return Try(*asked, _STATUS[job.state], job.reason, job.seconds, **job.result or {})


class TryView(NamedTuple):
    stored: Try
    ahead: int  # tries that wait or play before it
    replays: list[str]  # "best", "worst" or "fault"
    is_the_draft: bool | None  # None unless it is of a .py file that is still kept


def rivals(access: Access) -> list[str]:
    """None is another author's, so a try tells nothing that the freeze hides."""
    has_version = Registry(access.database).versions_of(access.require_author().bot)
    house = access.ladder.settings.house
    samples = (SAMPLE + name for name in sample_names() if name not in house)
    return [*([ACTIVE] if has_version else []), *house, *samples]


def usual_rival(access: Access) -> str:
    """That of their last try, so that the next one's lead can be set beside it."""
    listed = rivals(access)
    return next((one.against for one in own_tries(access) if one.against in listed), listed[0])


def seconds_left(access: Access) -> float:
    used = Jobs(access.database, TryRequest).seconds_used(access.require_author().number)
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
    if len(Jobs(access.database, TryRequest).pending_of(author)) >= _MOST_WAITING:
        raise OverQuota(f"You have {_MOST_WAITING} tries under way. Wait for one to end.")
    require_disk_space(access, size)


def store_try(access: Access, filename: str, file: BinaryIO, against: str) -> Try:
    listed = rivals(access)
    against = against or access.ladder.settings.house[0]
    if against not in listed:
        if against.removeprefix(SAMPLE) not in sample_names():
            raise Invalid(f"Try it against one of these: {some(listed, 20)}.")
        against = SAMPLE + against.removeprefix(SAMPLE)
    with access.transaction():
        size = file.seek(0, io.SEEK_END)
        admit_try(access, size)
        author = access.require_author().number
        jobs = Jobs(access.database, TryRequest)
        job = jobs.add(TryRequest(plain_filename(filename), against), author, file)
        if size <= _MOST_KEPT_BYTES:
            file.seek(0)
            jobs.keep(job, CODE, file.read())
        jobs.keep_only(author, KEPT)
        return Try.of(job)


def own_tries(access: Access) -> list[Try]:
    jobs = Jobs(access.database, TryRequest).of([access.require_author().number], KEPT)
    return list(map(Try.of, jobs))


def find_try(access: Access, id: int) -> TryView:
    jobs = Jobs(access.database, TryRequest)
    job = own_job(access, id)
    replays = list(jobs.kept(job, "replays", Replays) or ())
    source = source_of(access, id)
    is_the_draft = source == own_draft(access).text.encode() if source else None
    return TryView(Try.of(job), jobs.ahead_of(job), replays, is_the_draft)


def source_of(access: Access, id: int) -> bytes | None:
    """If it was one Python file, and is still kept."""
    job = own_job(access, id)
    if not job.request.filename.lower().endswith(".py"):
        return None
    return Jobs(access.database, TryRequest).kept(job, CODE, bytes)


def own_job(access: Access, id: int) -> Job[TryRequest]:
    """Not even an admin sees another's."""
    job = Jobs(access.database, TryRequest).find(id)
    if not job or all(job.author != author.number for author in access.own_authors):
        raise NotFound(f"You have no try {id}. Only your latest few are kept.")
    return job


def try_replay(access: Access, id: int, which: str) -> tuple[Record, SeatLog]:
    replays = Jobs(access.database, TryRequest).kept(own_job(access, id), "replays", Replays) or {}
    if which not in replays:
        raise NotFound("That try has no such replay. Only your latest few keep theirs.")
    record, seat, log = replays[which]
    return record.without_fault_text(), seat_log(record, seat, log, positions=True)
