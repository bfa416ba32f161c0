"""Who is asking, and the one rule of who may see what, for pages and JSON alike."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from arena.competition.worker.report import Leaderboard, Report
from arena.errors import Forbidden, MachineTrouble, NotSignedIn
from arena.events.spec import EventSpec
from arena.records import EventKind
from arena.store.accounts import Account
from arena.store.authors import Author, Authors
from arena.store.challenges import Challenges
from arena.store.database import Database
from arena.store.ladder import LadderEvent, ladder_event
from arena.store.server_state import ServerState, server_state

Role = Literal["anyone", "member", "author", "admin"]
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

    @cached_property
    def own_authors(self) -> list[Author]:
        """Their team on the roster, any groups that they handed in with, and they themselves."""
        if not (self.account and self.account.author):
            return []
        authors = Authors(self.database)
        teams = authors.teams_of(self.account.author)
        person = authors.find(self.account.author)
        return [*teams, person] if person else teams

    @property
    def author(self) -> Author | None:
        """The author whose bot they upload."""
        return self.own_authors[0] if self.own_authors else None

    def require(self, role: Role) -> None:
        if role == "member":
            self.require_account()
        elif role == "author":
            self.require_author()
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

    def require_admin(self) -> Account:
        account = self.require_account()
        if not account.admin:
            raise Forbidden("That is only for the organisers.")
        return account

    # The deadline and the freeze

    def is_late(self, when: float) -> bool:
        deadline = self.spec.server.deadline
        return deadline is not None and when > deadline.timestamp()

    @cached_property
    def is_closed(self) -> bool:
        return self.is_late(self.database.clock())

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
        return self.is_frozen and not self.is_admin

    @property
    def sees_final(self) -> bool:
        return self.state.final is not None and (self.state.published or self.is_admin)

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
        return self.is_admin or any(bot in author.bots for author in self.own_authors)

    def may_play_against(self, bot: str) -> bool:
        """In a challenge, or at a table. During the freeze that is only the house bots."""
        if bot in self._left_out:
            return False
        return bot in self.ladder.settings.house or not self.is_frozen

    def may_watch(self, source: Source, match: int) -> bool:
        if self.is_admin:
            return True
        if source == "final":
            return self.sees_final
        if source == "challenges":
            return self._may_watch_challenge(match)
        return match <= self.last_shown

    def _may_watch_challenge(self, match: int) -> bool:
        challenge = Challenges(self.database).holding(min(match, NO_LIMIT), self.ladder.settings)
        if not (challenge and self.author and challenge.author == self.author.number):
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
