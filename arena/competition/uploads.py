"""An author's uploads: storing one for the worker to check, and going back to an old version."""

import io
import re
from datetime import datetime
from typing import BinaryIO

from arena.bots.acceptance import UPLOAD, Delivery, accepting
from arena.competition.access import Access
from arena.competition.ladder_setup import enter_active_versions
from arena.competition.quotas import upload_quota
from arena.errors import DiskFull, Forbidden, Invalid, NotFound, OverQuota, TooLarge, printable
from arena.records import Entrant
from arena.store.authors import Author, Authors
from arena.store.database import as_stored_time
from arena.store.disk import disk_space
from arena.store.hand_ins import HandIn
from arena.store.registry import Registry
from arena.store.uploads import Upload, Uploads
from arena.wording import moment


def admit_upload(access: Access, size: int, arrived: float) -> None:
    """It is asked before the file is read, with its declared size, and again once it is here."""
    author = access.require_author()
    if not access.deadlines.open_late(author, arrived):
        _require_in_time(access, arrived)
    if size > access.spec.server.upload_mb << 20:
        raise too_large(access.spec.server.upload_mb)
    upload_quota(access, arrived).require()
    _require_room(access, author, size)


def _require_room(access: Access, author: Author, size: int) -> None:
    server = access.spec.server
    waiting = sum(upload.size for upload in Uploads(access.database).pending_of(author.number))
    if waiting and waiting + size > server.storage_mb << 20:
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


def _require_in_time(access: Access, arrived: float) -> None:
    author = access.require_author()
    deadline = access.deadlines.of(author)[-1].deadline
    if deadline and not access.deadlines.next_due(author, arrived):
        advice = ""
        if late := access.deadlines.open_late(author, arrived):
            name = late[-1].milestone.name
            advice = f' You can still hand in late, by asking for the milestone "{name}".'
        raise Forbidden(f"The deadline was {moment(deadline)}, so uploads are closed.{advice}")


def _milestone_asked_for(access: Access, word: str, arrived: float) -> str | None:
    if not word:
        _require_in_time(access, arrived)
        return None
    due = access.deadlines.due(access.deadlines.named(word), access.require_author())
    if due.last_chance and due.is_closed(arrived):
        raise Forbidden(
            f"Hand-ins for {due.milestone.title} closed at {moment(due.last_chance)}. Ask the "
            "organiser."
        )
    if due.has_passed(arrived):
        return due.milestone.name
    towards = access.deadlines.next_due(access.author, arrived)
    if towards and towards != due:
        raise Invalid(f"Uploads now go towards {towards.milestone.title}. Name no milestone.")
    return None  # it is in time, like any other


def too_large(limit_mb: int) -> TooLarge:
    return TooLarge(f"An upload may have {limit_mb} MB. Leave out what the bot does not need.")


def store_upload(
    access: Access, filename: str, file: BinaryIO, arrived: float, milestone: str = ""
) -> Upload:
    """Once this returns, it would survive a power cut. The worker finds it in the store."""
    with access.database.transaction():
        admit_upload(access, file.seek(0, io.SEEK_END), arrived)
        author = access.require_author()
        late_for = _milestone_asked_for(access, milestone, arrived)
        uploads = Uploads(access.database)
        upload = uploads.add(
            author.number, arrived, plain_filename(filename), file, milestone=late_for
        )
        uploads.overtake(author.number, uploads.last_accepted(author.number))  # if it was held up
        details = f"upload {upload.id}" + (f", late for {late_for}" if late_for else "")
        access.log("uploaded for {}", author, details)
        return upload


def store_for(
    access: Access, author: Author, filename: str, file: BinaryIO, milestone: str, sent: datetime
) -> Upload:
    """An admin's, for this author. It is held to no deadline and no quota."""
    _require_room(access, author, file.seek(0, io.SEEK_END))
    return Uploads(access.database).add(
        author.number,
        access.database.clock(),
        plain_filename(filename),
        file,
        counts=False,
        milestone=milestone,
        sent=sent.isoformat(timespec="seconds"),
    )


def plain_filename(filename: str) -> str:
    without_folders = re.split(r"[/\\]", filename)[-1]
    return printable(" ".join(without_folders.split()))[-100:]


def find_upload(access: Access, id: int) -> tuple[Upload, str]:
    """With its bot's name."""
    upload = Uploads(access.database).find(id)
    if not upload or not (access.is_staff or upload.author == access.require_author().number):
        raise NotFound(f"You have no submission {id}.")
    author = Authors(access.database).find(upload.author)
    return upload, author.bot if author else ""


def go_back(access: Access, number: int, arrived: float) -> None:
    """The code of that version becomes the newest version, with the record that it had.

    It needs no check and uses no upload, so that there is always a way out of a bad version.
    """
    _require_in_time(access, arrived)
    database = access.database
    registry = Registry(database)
    uploads = Uploads(database)
    author = access.require_author()
    with database.transaction():
        in_order = registry.versions_of(author.bot)
        versions = {version.version: version for version in in_order}
        if number not in versions or versions[number].dropped:
            raise NotFound(f"There is no code of version {number}. Upload it again.")
        program = versions[number].program
        if program.hash == in_order[-1].program.hash:
            return  # as after a double click
        name = f"version {number} again"
        upload = uploads.add(author.number, arrived, name, io.BytesIO(), counts=False)
        entrant = Entrant(author.bot, program)
        delivery = Delivery(
            UPLOAD, author, HandIn(sent=as_stored_time(arrived), route="going back")
        )
        with accepting(entrant, registry.copies, delivery, registry) as accepted:
            uploads.accept(upload, accepted.version)
            enter_active_versions(database)
            access.log("went back to an earlier version of {}", author, f"version {number}")
