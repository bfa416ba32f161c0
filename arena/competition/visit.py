"""One request's view of the competition, and the one rule of who may see what.

Pages and JSON alike read the ladder only through this.
"""

import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from arena.competition.ladder_setup import house_bots
from arena.competition.report import Board, Report
from arena.errors import Forbidden, NotFound, NotSignedIn
from arena.events.spec import EventSpec
from arena.records import Entrant, EventKind, Files, Record, Settings, Summary
from arena.results.replay.seat_log import SeatLog, seat_log
from arena.results.standings.of_ladder import active_entrants
from arena.store.accounts import Account
from arena.store.authors import Author, Authors
from arena.store.challenges import Challenges
from arena.store.database import Database
from arena.store.events import StoredEvent, find_event
from arena.store.home import FINAL_SITE
from arena.store.ladder import LadderEvent, RatingPoint, ladder_event
from arena.store.registry import Registry
from arena.store.server_state import ServerState, server_state
from arena.store.uploads import Upload, Uploads

Who = Literal["anyone", "member", "author", "admin"]
Source = Literal["ladder", "challenges", "final"]
NO_LIMIT = 1 << 62
_MOST_POINTS = 150  # of a bot's history


class OwnMatch(NamedTuple):
    """As much as its author may know of a match during the freeze."""

    match: int
    seat: int
    version: int
    faults: int


@dataclass
class Visit:
    database: Database
    spec: EventSpec
    report: Report
    account: Account | None

    # Who is asking

    @property
    def is_admin(self) -> bool:
        return bool(self.account and self.account.admin)

    @cached_property
    def _own(self) -> list[Author]:
        """Their team on the roster, any groups that they handed in with, and they themselves."""
        number = self.account and self.account.author
        authors = Authors(self.database).all() if number else []
        own = [one for one in reversed(authors) if number in (one.number, *one.members)]
        return sorted(own, key=lambda one: (not one.is_team, not one.listed))

    @property
    def owner(self) -> Author | None:
        """The author whose bot they upload."""
        return next(iter(self._own), None)

    @property
    def author(self) -> Author:
        if not self.owner:
            raise Forbidden(
                "This account has no bot. Ask the organiser for an author's invitation."
            )
        return self.owner

    def require(self, who: Who) -> None:
        if who != "anyone" and not self.account:
            raise NotSignedIn(
                "Sign in first; or, for the API, send a token from your account's page."
            )
        if who == "admin" and not self.is_admin:
            raise Forbidden("That is only for the organisers.")
        if who == "author":
            assert self.author

    def may_read(self, bot: str) -> bool:
        """Its code, its output and the text of its faults."""
        return self.is_admin or any(bot in author.bots for author in self._own)

    # What is hidden

    @cached_property
    def state(self) -> ServerState:
        return server_state(self.database)

    @cached_property
    def is_frozen(self) -> bool:
        freeze = self.spec.server.freeze
        return bool(freeze and self.state.lifted != freeze.timestamp() <= time.time())

    @property
    def sees_frozen(self) -> bool:
        return self.is_frozen and not self.is_admin

    @property
    def board(self) -> Board:
        assert self.report.live
        return (self.sees_frozen and self.report.frozen) or self.report.live

    @property
    def last_shown(self) -> int:
        return self.board.last_match if self.sees_frozen else NO_LIMIT

    @property
    def sees_final(self) -> bool:
        return bool(self.state.final and (self.state.published or self.is_admin))

    # The deadline

    def is_late(self, when: float) -> bool:
        deadline = self.spec.server.deadline
        return bool(deadline and when > deadline.timestamp())

    @cached_property
    def is_closed(self) -> bool:
        return self.is_late(time.time())

    # The ladder

    @cached_property
    def ladder(self) -> LadderEvent:
        return ladder_event(self.database)

    @property
    def settings(self) -> Settings:
        return self.ladder.settings

    def require_bot(self, name: str) -> None:
        is_new = not self.sees_frozen or self.may_read(name)
        if name not in self.board.versions and not (
            is_new and Registry(self.database).versions_of(name)
        ):
            raise NotFound("There is no such bot on the ladder. The standings list them.")

    def matches(
        self, bot: str | None, before: int, most: int, faults: bool = False
    ) -> list[Summary]:
        """Newest first."""
        if bot is not None:
            self.require_bot(bot)
        numbers = self.ladder.latest(min(before, self.last_shown + 1), most, bot, faults)
        return list(map(self.ladder.summary, numbers))

    def own_matches(self, bot: str, before: int, most: int, faults: bool) -> list[OwnMatch]:
        self._require_reading(bot)
        summaries = map(self.ladder.summary, self.ladder.latest(before, most, bot, faults))
        return [
            OwnMatch(summary.match, number, seat.version, seat.faults)
            for summary in summaries
            for number, seat in enumerate(summary.seats)
            if seat.name == bot
        ]

    def opponents(self) -> dict[str, Entrant]:
        """The bots that they may sit down with: in the freeze, only the house's and theirs."""
        if not self.account:
            return {}
        house = house_bots(self.ladder)
        out = self.ladder.benched().union(self.ladder.disqualified())
        return {
            one.name: one
            for one in active_entrants(house, Registry(self.database).versions())
            if self.may_read(one.name)
            or (one.name not in out and (one in house or not self.sees_frozen))
        }

    def history(self, bot: str) -> list[RatingPoint]:
        return self.ladder.history(bot, self.board.last_match, _MOST_POINTS)

    def is_shown(self, source: Source, match: int) -> bool:
        if self.is_admin:
            return True
        if source != "challenges":
            return self.sees_final if source == "final" else match <= self.last_shown
        challenge = Challenges(self.database).holding(min(match, NO_LIMIT))
        if not (challenge and self.owner and challenge.author == self.owner.number):
            return False
        if not (self.sees_frozen and self.spec.server.freeze):
            return True
        played = ladder_event(self.database, EventKind(source)).last_match_before(
            self.spec.server.freeze.timestamp()
        )
        return match <= played or set(challenge.seating[1:]) <= set(self.settings.house)

    def record(self, source: Source, match: int) -> Record:
        """As anyone may have it, without the text of faults or a worker's address."""
        if not self.is_shown(source, match):
            raise _no_match(match)
        return replace(self._record(source, match).without_fault_text(), worker=None)

    def logs(self, source: Source, match: int) -> list[SeatLog]:
        """The asker's own seat; or for an admin, every seat."""
        is_shown = self.is_shown(source, match)
        if not is_shown and source != "ladder":
            raise _no_match(match)
        refusal = Forbidden(f"Your bot did not play in match {match}, so you have no log there.")
        try:
            record = self._record(source, match)
        except NotFound:
            if is_shown:
                raise
            raise refusal from None  # or it would tell how many are hidden
        seats = [number for number, seat in enumerate(record.seats) if self.may_read(seat.name)]
        if not seats:
            raise refusal
        event = self._event(source)
        return [seat_log(record, seat, event.log(match, seat), is_shown) for seat in seats]

    def final_site(self) -> Path:
        if not self.sees_final:
            raise NotFound("The final has not been published.")
        return self.database.home / FINAL_SITE

    # What is an author's alone

    def upload(self, id: int) -> tuple[Upload, str]:
        """With its bot's name."""
        upload = Uploads(self.database).find(id)
        if not upload or not (self.is_admin or upload.author == self.author.number):
            raise NotFound(f"You have no submission {id}.")
        authors = Authors(self.database).all()
        return upload, next((one.bot for one in authors if one.number == upload.author), "")

    def code(self, bot: str, version: int) -> Files:
        self._require_reading(bot)
        registry = Registry(self.database)
        for one in registry.versions_of(bot):
            if one.version == version and not one.dropped:
                return registry.copies.read(one.program.hash)
        raise NotFound(f"There is no code of version {version}. It may have gone to make room.")

    def _require_reading(self, bot: str) -> None:
        if not self.may_read(bot):
            raise Forbidden("That is only for the bot's own author.")

    def _event(self, source: Source) -> StoredEvent:
        if source != "final":
            return ladder_event(self.database, EventKind(source))
        if not self.state.final:
            raise NotFound("There is no final yet.")
        return find_event(self.database, self.state.final)

    def _record(self, source: Source, match: int) -> Record:
        try:
            return self._event(source).record(match)
        except NotFound:
            raise _no_match(match) from None


def _no_match(match: int) -> NotFound:
    return NotFound(f"There is no match {match} to show. The list of matches has those that are.")
