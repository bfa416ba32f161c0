"""An author's uploads: storing one for the worker to check, and going back to an old version."""

import io
import re
from collections.abc import Iterable
from datetime import datetime
from typing import BinaryIO, Literal, NamedTuple

from msgspec.structs import replace

from arena.bots.acceptance import UPLOAD, Delivery, accepting
from arena.competition.access import Access
from arena.competition.quotas import upload_quota
from arena.counting.deadlines import Due, towards
from arena.counting.facts import HandIn, Milestone
from arena.errors import (
    Conflict,
    DiskFull,
    Forbidden,
    Invalid,
    NotFound,
    OverQuota,
    TooLarge,
    printable,
)
from arena.store.authors import Author, Authors
from arena.store.database import Database, as_stored_time
from arena.store.disk import disk_space
from arena.store.facts import read_facts_of
from arena.store.hand_ins import HandIns
from arena.store.jobs import Job, Jobs, UploadRequest
from arena.store.registry import Registry
from arena.wording import moment


class Upload(NamedTuple):
    """A hand-in that came through a server, with the job of checking it."""

    job: Job[UploadRequest]
    hand_in: HandIn
    bot: str

    @property
    def id(self) -> int:
        return self.job.number

    @property
    def arrived(self) -> float:
        return self.job.asked

    @property
    def status(self) -> Literal["queued", "checking", "accepted", "refused"]:
        if self.job.is_pending:
            return "queued" if self.job.state == "waiting" else "checking"
        return "accepted" if self.hand_in.is_accepted else "refused"

    @property
    def reason(self) -> str | None:
        """Why it was refused, or why it waits; or what its author should know."""
        return self.job.reason

    @property
    def is_set_aside(self) -> bool:
        """Whether it waits because the server could not check it."""
        return self.job.is_pending and self.job.reason is not None


def as_uploads(database: Database, jobs: Iterable[Job[UploadRequest]]) -> list[Upload]:
    found = ((job, HandIns(database).of_job(job.id)) for job in jobs)
    name_of = "SELECT name FROM bots WHERE author = ? AND NOT is_former"
    return [
        Upload(job, hand_in, database.value(name_of, job.author))
        for job, hand_in in found
        if hand_in
    ]


def own_uploads(access: Access, most: int) -> list[Upload]:
    """Newest first. One of their own may have been for their team of an earlier milestone."""
    theirs = """id IN (SELECT job FROM hand_ins WHERE author = ? UNION
        SELECT job FROM hand_ins WHERE sender = ?) ORDER BY id DESC LIMIT ?"""
    author = access.require_author().number
    jobs = Jobs(access.database, UploadRequest).where(theirs, author, access.person, most)
    return as_uploads(access.database, jobs)


def find_upload(access: Access, id: int) -> Upload:
    for upload in as_uploads(
        access.database, filter(None, [Jobs(access.database, UploadRequest).find(id)])
    ):
        if access.is_staff or upload.job.author == access.require_author().number:
            return upload
        if upload.hand_in.sender == access.person:
            return upload
    raise NotFound(f"You have no submission {id}.")


# Whether it is taken


def admit_upload(access: Access, size: int, arrived: float) -> None:
    """It is asked before the file is read, with its declared size, and again once it is here."""
    author = access.require_author()
    if not any(due.is_open_late(arrived) for due in access.dues):
        _towards(access, arrived)
    if size > access.spec.server.upload_mb << 20:
        raise too_large(access.spec.server.upload_mb)
    upload_quota(access, arrived).require()
    _require_room(access, author, size)


def _require_room(access: Access, author: Author, size: int) -> None:
    pending = Jobs(access.database, UploadRequest).pending_of(author.number)
    waiting = sum(job.request.size for job in pending)
    if waiting and waiting + size > access.spec.server.storage_mb << 20:
        raise OverQuota(
            "Your earlier uploads fill your storage until they are checked. Wait for them."
        )
    require_disk_space(access, size)


def require_disk_space(access: Access, size: int) -> None:
    space = disk_space(access.database.home)
    if space.free - 2 * size < space.reserve:
        raise DiskFull(
            "The server's disk is nearly full, so it takes no uploads for now. Tell the organiser."
        )


def too_large(limit_mb: int) -> TooLarge:
    return TooLarge(f"An upload may have {limit_mb} MB. Leave out what the bot does not need.")


def _towards(access: Access, arrived: float) -> Due:
    if due := towards(access.facts, access.person, arrived):
        return due
    advice = ""
    if late := [due for due in access.dues if due.is_open_late(arrived)]:
        name = late[-1].milestone.name
        advice = f' You can still hand in late, by asking for the milestone "{name}".'
    deadline = moment(access.dues[-1].deadline or arrived)
    raise Forbidden(f"The deadline was {deadline}, so uploads are closed.{advice}")


def _milestone_for(access: Access, word: str, arrived: float) -> Milestone:
    if not word:
        return _towards(access, arrived).milestone
    milestone = access.milestone(word)
    [due] = [due for due in access.dues if due.milestone.id == milestone.id]
    if due.last_chance and due.is_closed(arrived):
        raise Forbidden(
            f"Hand-ins for {milestone.title} closed at {moment(due.last_chance)}. Ask the "
            "organiser."
        )
    if not due.has_passed(arrived) and (first := _towards(access, arrived)) != due:
        raise Invalid(f"Uploads now go towards {first.milestone.title}. Name no milestone.")
    return milestone


# Storing it


def store_upload(
    access: Access, filename: str, file: BinaryIO, arrived: float, milestone: str = ""
) -> Upload:
    """Once this returns, it would survive a power cut. The worker finds it in the store."""
    with access.transaction():
        admit_upload(access, file.seek(0, io.SEEK_END), arrived)
        hand_in = HandIn(
            sender=access.person,
            milestone=_milestone_for(access, milestone, arrived).name,
            is_named=bool(milestone),
            route="upload",
            sent=as_stored_time(arrived),
        )
        upload, author = _store(access.database, hand_in, filename, file, arrived)
        details = f"upload {upload.id}" + (f", for {hand_in.milestone}" if milestone else "")
        access.log("uploaded for {}", author, details)
        return upload


def store_for(
    access: Access, person: int, file: tuple[str, BinaryIO], milestone: str, sent: datetime
) -> tuple[Upload, Author]:
    """An admin's, for this person. It is held to no deadline and no quota."""
    hand_in = HandIn(
        sender=person, milestone=milestone, is_named=True, sent=sent.isoformat(timespec="seconds")
    )
    _require_room(access, _author_of(access.database, hand_in), file[1].seek(0, io.SEEK_END))
    return _store(access.database, hand_in, *file, access.database.clock())


def _store(
    database: Database, hand_in: HandIn, filename: str, file: BinaryIO, arrived: float
) -> tuple[Upload, Author]:
    author = _author_of(database, hand_in)
    request = UploadRequest(plain_filename(filename), file.seek(0, io.SEEK_END))
    job = Jobs(database, UploadRequest).add(request, author.number, file, asked=arrived)
    hand_in = replace(hand_in, author=author.number)
    HandIns(database).add(hand_in, job=job.id)
    return Upload(job, hand_in, author.bot), author


def _author_of(database: Database, hand_in: HandIn) -> Author:
    """Its sender's team for that milestone; or else those whom they last handed in with."""
    person = hand_in.sender or 0
    facts = read_facts_of(database, person)
    alone = [person, *facts.groups.get(person, ())][-1]
    if author := Authors(database).find(facts.teams_for(hand_in.milestone).get(person, alone)):
        return author
    raise NotFound("There is no such person. Load the page again.")


def plain_filename(filename: str) -> str:
    without_folders = re.split(r"[/\\]", filename)[-1]
    return printable(" ".join(without_folders.split()))[-100:]


def go_back(access: Access, number: int, arrived: float, milestone: str = "") -> None:
    """The code of that version becomes the newest version, with the record that it had.

    It needs no check and uses no upload, so that there is always a way out of a bad version.
    With a `milestone`, it is handed in for that, as an upload would be.
    """
    database = access.database
    registry = Registry(database)
    jobs = Jobs(database, UploadRequest)
    with access.transaction():
        own = access.require_author()
        hand_in = HandIn(
            sender=access.person,
            milestone=_milestone_for(access, milestone, arrived).name,
            is_named=bool(milestone),
            route="going back",
            sent=as_stored_time(arrived),
        )
        versions = registry.versions_of(own.bot)
        wanted = next((one for one in versions if one.version == number and not one.dropped), None)
        if not wanted:
            raise NotFound(f"There is no code of version {number}. Upload it again.")
        if wanted.withdrawn_alone:
            raise Conflict(f"The organiser withdrew version {number}, and can bring it back.")
        if milestone:
            same_code = {one.version for one in versions if one.program.hash == wanted.program.hash}
            last = [upload.hand_in for upload in own_uploads(access, 1)]
            is_repeat = any(
                one.is_named and one.milestone == hand_in.milestone and one.version in same_code
                for one in last
            )
        else:
            is_repeat = wanted.program.hash == versions[-1].program.hash
        if is_repeat and not jobs.pending_of(own.number):
            return  # as after a double click
        upload, author = _store(database, hand_in, f"version {number} again", io.BytesIO(), arrived)
        delivery = Delivery(UPLOAD, author, hand_in, job=upload.job.id)
        with accepting(wanted.entrant(), registry.copies, delivery, registry) as accepted:
            jobs.finish(upload.job, "\n".join(accepted.placing.remarks) or None)
            if milestone:
                details = f"version {number}, for {hand_in.milestone}"
                access.log("handed in a stored version of {}", author, details)
            else:
                access.log("went back to an earlier version of {}", author, f"version {number}")
