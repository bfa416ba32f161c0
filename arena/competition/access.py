"""Who is asking, and the one rule of who may see what, for pages and JSON alike."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from arena.competition.deadlines import Deadlines, Due
from arena.competition.worker.report import Leaderboard, Report
from arena.errors import Forbidden, MachineTrouble, NotSignedIn
from arena.events.spec import EventSpec
from arena.records import FINAL, EventKind
from arena.store.accounts import Account
from arena.store.actions import Actions, Actor
from arena.store.authors import Author, Authors
from arena.store.challenges import Challenges
from arena.store.database import Database
from arena.store.extensions import Extensions
from arena.store.ladder import LadderEvent, ladder_event
from arena.store.server_state import ServerState, server_state

Role = Literal["anyone", "member", "author", "staff", "admin"]
Source = Literal["ladder", "challenges", "final"]  # of a match
NO_LIMIT = 1 << 62  # a match number beyond any


@dataclass
class Access:
    """One request's. Every use case is handed it."""

    database: Database
    spec: EventSpec
    report: Report
    account: Account | None

    @cached_property
    def ladder(self) -> LadderEvent:
        return ladder_event(self.database)

    @cached_property
    def state(self) -> ServerState:
        return server_state(self.database)

    # Who is asking

    @property
    def is_admin(self) -> bool:
        return self.account is not None and self.account.admin

    @property
    def is_staff(self) -> bool:
        """An admin is too."""
        return self.account is not None and self.account.role != "student"

    @cached_property
    def own_authors(self) -> list[Author]:
        person = self.account.author if self.account else None
        return Authors(self.database).standing_for(person) if person else []

    @property
    def author(self) -> Author | None:
        """The author whose bot they upload."""
        return self.own_authors[0] if self.own_authors else None

    def require(self, role: Role) -> None:
        if role == "member":
            self.require_account()
        elif role == "author":
            self.require_author()
        elif role == "staff":
            self.require_staff()
        elif role == "admin":
            self.require_admin()

    def require_account(self) -> Account:
        if not self.account:
            raise NotSignedIn(
                "Sign in first; or, for the API, send a token from your account's page."
            )
        return self.account

    def require_author(self) -> Author:
        self.require_account()
        if not self.author:
            raise Forbidden(
                "This account has no bot. Ask the organiser for an author's invitation."
            )
        return self.author

    def require_staff(self) -> None:
        self.require_account()
        if not self.is_staff:
            raise Forbidden("That is only for the organisers.")

    def require_admin(self) -> Account:
        account = self.require_account()
        if not account.admin:
            who = "admins, and not for staff" if account.staff else "organisers"
            raise Forbidden(f"That is only for the {who}.")
        return account

    def actor(self, why: str | None = None) -> Actor:
        return Actor(self.require_account().shown_login, why)

    def log(
        self, what: str, about: Author | None = None, details: str | None = None, why: str = ""
    ) -> None:
        """Record what they have done."""
        whom, number = (about.name, about.number) if about else (None, None)
        Actions(self.database).add(self.actor(why), what, whom, number, details)

    def log_of_bot(self, what: str, bot: str, details: str | None = None, why: str = "") -> None:
        owners = Authors(self.database).with_key("bot", bot)
        number = owners[0].number if owners else None
        Actions(self.database).add(self.actor(why), what, bot, number, details)

    # The deadlines and the freeze

    @cached_property
    def deadlines(self) -> Deadlines:
        return Deadlines(self.spec.server.all_milestones, Extensions(self.database).all())

    @property
    def final(self) -> str:
        """The milestone of that name, or else the last."""
        return FINAL if FINAL in self.state.runs else self.deadlines.milestones[-1].name

    @cached_property
    def now(self) -> float:
        return self.database.clock()

    @property
    def next_due(self) -> Due | None:
        """For them, with any extension."""
        return self.deadlines.next_due(self.author, self.now)

    @cached_property
    def is_frozen(self) -> bool:
        freeze = self.spec.server.freeze
        if not freeze:
            return False
        has_begun = freeze.timestamp() <= self.database.clock()
        was_lifted = self.state.lifted == freeze.timestamp()
        return has_begun and not was_lifted

    # What they may see

    @property
    def sees_frozen(self) -> bool:
        return self.is_frozen and not self.is_staff

    def sees_run(self, milestone: str) -> bool:
        run = self.state.run(milestone)
        return run.event is not None and (run.published or self.is_admin)

    @property
    def board(self) -> Leaderboard:
        if self.sees_frozen and self.report.frozen:
            return self.report.frozen
        if not self.report.live:
            raise MachineTrouble("The worker has not rated the ladder yet.")
        return self.report.live

    @property
    def last_shown(self) -> int:
        """Of the ladder's matches."""
        return self.board.last_match if self.sees_frozen else NO_LIMIT

    def may_read(self, bot: str) -> bool:
        """Its code, its output and the text of its faults."""
        return self.is_staff or self.owns(bot)

    def owns(self, bot: str) -> bool:
        return any(bot in author.bots for author in self.own_authors)

    def may_play_against(self, bot: str) -> bool:
        """In a challenge, or at a table. During the freeze that is only the house bots."""
        if bot in self._left_out:
            return False
        return bot in self.ladder.settings.house or not self.is_frozen

    def may_watch(self, source: Source, match: int) -> bool:
        if source == "final":
            return self.sees_run(self.final)
        if self.is_staff:
            return True
        if source == "challenges":
            return self._may_watch_challenge(match)
        return match <= self.last_shown

    def _may_watch_challenge(self, match: int) -> bool:
        challenge = Challenges(self.database).holding(min(match, NO_LIMIT), self.ladder.settings)
        if not (challenge and any(map(self.owns, challenge.seating))):
            return False
        freeze = self.spec.server.freeze
        if not (freeze and self.is_frozen):
            return True
        challenges = ladder_event(self.database, EventKind.CHALLENGES)
        was_played_before = match <= challenges.last_match_before(freeze.timestamp())
        is_against_the_house = set(challenge.seating[1:]) <= set(self.ladder.settings.house)
        return was_played_before or is_against_the_house

    @cached_property
    def _left_out(self) -> set[str]:
        return self.ladder.left_out()
