"""What an author does: upload, go back to an earlier version, and challenge."""

import io
import re
import time
from collections.abc import Sequence
from typing import BinaryIO, NamedTuple

from arena.bots.acceptance import UPLOAD, Delivery, accepting
from arena.competition.storage import disk
from arena.competition.visit import Visit
from arena.errors import DiskFull, Forbidden, Invalid, NotFound, OverQuota, TooLarge, printable
from arena.records import Entrant, EventKind, Summary
from arena.results.standings.rows import Row
from arena.store.authors import HandIn
from arena.store.challenges import Challenge, Challenges
from arena.store.ladder import ladder_event
from arena.store.registry import BotVersion, Registry, first_versions
from arena.store.uploads import Upload, Uploads
from arena.wording import duration, moment, plural
from swoop.rules import MAX_PLAYERS

_DAY = 86_400
_SHOWN = 10  # of their uploads, and of their challenges


class OwnVersion(NamedTuple):
    submission: BotVersion
    first: int  # the first version with this content
    row: Row | None


class Overview(NamedTuple):
    standing: str | None  # why their bot is not playing
    uploads: list[Upload]
    uploads_left: int
    versions: list[OwnVersion]  # newest first
    challenges: list[tuple[Challenge, list[Summary]]]
    challenges_left: int
    rivals: list[str]


def overview(visit: Visit) -> Overview:
    author, server, since = visit.author, visit.spec.server, time.time() - _DAY
    uploads, challenges = Uploads(visit.database), Challenges(visit.database)
    versions = Registry(visit.database).versions_of(author.bot)
    rows = {one.hash: one.row for one in visit.board.versions.get(author.bot, ())}
    first = first_versions(versions)
    return Overview(
        _why_not_playing(visit, versions),
        uploads.of(author.number, _SHOWN),
        max(0, server.uploads_per_day - len(uploads.counted_since(author.number, since))),
        [
            OwnVersion(v, first[v.name, v.program.hash], rows.get(v.program.hash))
            for v in versions[::-1]
        ],
        [(one, _results(visit, one)) for one in challenges.of(author.number, _SHOWN)],
        max(0, server.challenges_per_day - len(challenges.counted_since(author.number, since))),
        _rivals(visit),
    )


def admit_upload(visit: Visit, size: int, arrived: float) -> None:
    """It is asked before the file is read, with its declared size, and again once it is here."""
    server, uploads, author = visit.spec.server, Uploads(visit.database), visit.author
    if server.deadline and visit.is_late(arrived):
        raise Forbidden(f"The deadline was {moment(server.deadline)}, so uploads are closed.")
    if size > server.upload_mb << 20:
        raise too_large(visit.spec.server.upload_mb)
    _require_quota(
        uploads.counted_since(author.number, arrived - _DAY), server.uploads_per_day, "upload"
    )
    waiting = sum(one.size for one in uploads.pending() if one.author == author.number)
    if waiting and waiting + size > server.storage_mb << 20:
        raise OverQuota(
            "Your earlier uploads fill your storage until they are checked. Wait for them."
        )
    free, reserve = disk(visit.database.home)
    if free - 2 * size < reserve:
        raise DiskFull(
            "The server's disk is nearly full, so it takes no uploads for now. Tell the organiser."
        )


def too_large(limit_mb: int) -> TooLarge:
    return TooLarge(f"An upload may have {limit_mb} MB. Leave out what the bot does not need.")


def upload(visit: Visit, filename: str, file: BinaryIO, arrived: float) -> Upload:
    """Once this returns, it would survive a power cut."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    name = printable(" ".join(re.split(r"[/\\]", filename)[-1].split()))[-100:]
    with visit.database.transaction():
        admit_upload(visit, size, arrived)
        return Uploads(visit.database).add(visit.author.number, arrived, name, size, file)


def go_back(visit: Visit, version: int) -> None:
    """The earlier code becomes the newest version, with the record that it had."""
    registry, uploads, author = Registry(visit.database), Uploads(visit.database), visit.author
    with visit.database.transaction():
        found = [one for one in registry.versions_of(author.bot) if one.version == version]
        if not found or found[0].dropped:
            raise NotFound(f"There is no code of version {version}. Upload it again.")
        if any(one.author == author.number for one in uploads.pending()):
            raise OverQuota("An upload of yours is being checked. Wait for its verdict first.")
        row = upload(visit, f"version {version} again", io.BytesIO(), time.time())
        entrant = Entrant(author.bot, found[0].program)
        delivery = Delivery(UPLOAD, author, HandIn())
        with accepting(entrant, registry.copies, delivery, registry) as (stored, _):
            uploads.settle(row, None, stored.version, stored.program.hash, counts=True)


def challenge(visit: Visit, rivals: Sequence[str]) -> None:
    """House bots fill any seats that are left at a table of the usual size."""
    author, challenges, now = visit.author, Challenges(visit.database), time.time()
    versions = Registry(visit.database).versions_of(author.bot)
    if not versions or versions[-1].withdrawn or author.bot in _left_out(visit):
        raise Invalid("A challenge needs a bot of yours on the ladder. Upload one first.")
    allowed = _rivals(visit)
    if not rivals or not set(rivals) <= set(allowed):
        who = "house bots, during the freeze" if visit.is_frozen else "bots on the ladder"
        raise Invalid(f"Choose from 1 to {MAX_PLAYERS - 1} rivals among the {who}.")
    chosen = dict.fromkeys([author.bot, *rivals])
    fillers = [name for name in visit.settings.house if name in allowed and name not in chosen]
    seating = [*chosen, *fillers][: max(len(chosen), visit.settings.table_size)]
    try:
        visit.settings.rules.pack(len(seating))
    except ValueError as error:
        raise Invalid(f"{error}. Choose another number of rivals.") from None
    with visit.database.transaction():
        earlier = challenges.counted_since(author.number, now - _DAY)
        _require_quota(earlier, visit.spec.server.challenges_per_day, "challenge")
        challenges.add(author.number, now, seating)


def _require_quota(earlier: Sequence[float], limit: int, thing: str) -> None:
    if len(earlier) >= limit:
        wait = duration(sorted(earlier)[-limit] + _DAY - time.time()) if limit else None
        advice = f"Try again in {wait}." if wait else "Ask the organiser."
        raise OverQuota(f"You may have {plural(limit, thing)} in 24 hours. {advice}")


def _left_out(visit: Visit) -> set[str]:
    return visit.ladder.benched().union(visit.ladder.disqualified())


def _rivals(visit: Visit) -> list[str]:
    names = [*(row.bot for row in visit.board.standings.rows), *visit.settings.house]
    out, house = {visit.author.bot, *_left_out(visit)}, visit.settings.house
    return [n for n in dict.fromkeys(names) if n not in out and (n in house or not visit.is_frozen)]


def _results(visit: Visit, challenge: Challenge) -> list[Summary]:
    first = challenge.first_match
    if not first or not visit.is_shown("challenges", first):
        return []
    event = ladder_event(visit.database, EventKind.CHALLENGES)
    return [
        event.summary(first + n) for n in range(event.settings.matches_at(len(challenge.seating)))
    ]


def _why_not_playing(visit: Visit, versions: Sequence[BotVersion]) -> str | None:
    bot, out = visit.author.bot, visit.ladder.disqualified()
    if bot in out:
        return f"Your bot is disqualified{f': {out[bot]}' if out[bot] else '.'}"
    if bot in visit.ladder.benched():
        return "The organiser has benched your bot, so it is not playing."
    if versions and versions[-1].withdrawn:
        return "Your bot is withdrawn. The organiser can bring it back."
    if bot in visit.report.forfeiting:
        return (
            "This version forfeited every recent match, so it is benched. Read its faults "
            "below, and upload a mended one."
        )
    return None
