"""Check uploads as `submit` would, sharing the turns fairly between authors."""

import dataclasses
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from arena.bots.archives import SUFFIX
from arena.bots.build import built
from arena.bots.check import PARTNERS, Checked, check_matches, check_plan
from arena.bots.entry import Entry, read_entry
from arena.bots.layout import refuse_several_archives
from arena.bots.requirements import unmet_requirements
from arena.bots.resolve import Resolver
from arena.competition.ladder_setup import enter_active_versions
from arena.competition.storage import make_room
from arena.competition.work import CHECK, LOOK, Work
from arena.errors import ArenaError, BadInput, CheckFailed, Damaged, MachineTrouble, printable
from arena.records import Entrant, Program
from arena.results.replay.fault_report import fault_report
from arena.store.authors import Author, Authors, HandIn
from arena.store.database import Database
from arena.store.registry import Registry
from arena.store.removal import discard_unneeded
from arena.store.uploads import Upload, Uploads

_RESTARTS, _TRIES = 25, 3  # while it was being checked; after the machine's trouble
_OUR_FAULT = (
    "The server could not check it. That is not your bot's fault, and does not count towards "
    "your uploads. Send it again, or tell the organiser."
)
_LONGEST_REASON = 32_000


class Checks:
    """Several threads may share it."""

    def __init__(self, work: Work) -> None:
        self._work, self._runner = work, dataclasses.replace(work.local, priority=CHECK)
        self._lock, self._busy = threading.Lock(), dict[int, int]()  # uploads, by author
        self._served, self._troubles = Counter[int](), Counter[int]()  # by author; by upload
        self._turn = 0

    def step(self, database: Database) -> None:
        if not (upload := self._take(Uploads(database))):
            time.sleep(LOOK)
            return
        try:
            self._settle(upload, database)
        finally:
            with self._lock:
                del self._busy[upload.author]

    def _take(self, uploads: Uploads) -> Upload | None:
        """The oldest upload of the author who was served longest ago."""
        with self._lock:
            uploads.requeue(but=self._busy.values())
            waiting = [one for one in uploads.pending() if one.author not in self._busy]
            if not waiting:
                return None
            upload = min(waiting, key=lambda one: self._served[one.author])
            uploads.begin_check(upload)
            self._turn += 1
            self._busy[upload.author], self._served[upload.author] = upload.id, self._turn
            return upload

    def _settle(self, upload: Upload, database: Database) -> None:
        authors = {author.number: author for author in Authors(database).all()}
        tries = self._troubles[upload.id]
        if upload.author not in authors or upload.attempts >= _RESTARTS or tries >= _TRIES:
            Uploads(database).settle(upload, _OUR_FAULT, None, None, counts=False)
            return
        author, frozen = authors[upload.author], list[Program]()
        try:
            entry = _unpack(upload, Uploads(database))
            frozen.append(entry.program)
            frozen.append(self._build(author.bot, entry))
            self._play(Entrant(author.bot, frozen[-1]))
            warnings = [*entry.remarks, *unmet_requirements(entry.files, self._runner.packages)]
            frozen += self._accept(upload, author, frozen[-1], warnings, database)
        except (MachineTrouble, Damaged, OSError):
            self._troubles[upload.id] += 1
            raise
        except ArenaError as error:
            reason = printable(str(error)).replace(f"{self._runner.copies.folder}/", "")
            _refuse(upload, reason[:_LONGEST_REASON], database)
        finally:
            discard_unneeded(database, frozen)

    def _build(self, name: str, entry: Entry) -> Program:
        self._runner.copies.add(entry.program.hash, entry.files)
        return built(name, entry.program, self._runner, (), lambda _: None)

    def _play(self, entrant: Entrant) -> None:
        runner, conditions = self._runner, self._work.spec.conditions()
        runner.require_runnable([entrant])
        partners = [Resolver(runner.copies).resolve(word).entrant for word in PARTNERS]
        [match] = check_matches(1, conditions)
        checked = Checked(match, runner.play_one(check_plan(entrant, match, partners, conditions)))
        if checked.fault:
            report = fault_report(checked.outcome, checked.fault, not entrant.program.command)
            raise CheckFailed(str(report))

    def _accept(
        self,
        upload: Upload,
        author: Author,
        program: Program,
        warnings: Sequence[str],
        database: Database,
    ) -> list[Program]:
        """Gives the older versions whose code must go to make room."""
        registry = Registry(database)
        with database.transaction():
            if not Uploads(database).find(upload.id):  # its author was erased meanwhile
                return []
            registry.copies.require(Entrant(author.bot, program))
            stored = registry.add(author.bot, program, author.name, "an upload", bring_back=False)
            for member in Authors(database).all() if author.is_team else ():
                if member.number in author.members:  # a team has one bot
                    registry.set_withdrawn(member.bot, True)
            enter_active_versions(database)
            dropped = make_room(author.bot, self._work.spec.server.storage_mb, registry)
            Authors(database).add_hand_in(author.number, HandIn(version=stored.version))
            reason = printable("\n".join(warnings))[:_LONGEST_REASON] or None
            Uploads(database).settle(upload, reason, stored.version, program.hash, counts=True)
        return dropped


def _unpack(upload: Upload, uploads: Uploads) -> Entry:
    """Of the name that its author gave, only the kind of file is used."""
    packed, suffix = SUFFIX.search(upload.filename), Path(upload.filename).suffix.lower()
    suffix = packed[0] if packed else suffix if suffix in (".py", ".ipynb") else ""
    with tempfile.TemporaryDirectory(prefix="arena-") as folder:
        with (path := Path(folder, f"bot{suffix}")).open("wb") as file:
            uploads.copy_file(upload, file)
        try:
            entry = read_entry(path)
        except BadInput as error:
            raise type(error)(str(error).replace(str(path), upload.filename)) from None
    refuse_several_archives(entry.files)
    return entry


def _refuse(upload: Upload, reason: str, database: Database) -> None:
    with database.transaction():
        if Uploads(database).find(upload.id):
            Uploads(database).settle(upload, reason, None, None, counts=True)
            Authors(database).add_hand_in(upload.author, HandIn(reason=reason.split("\n\n")[0]))
