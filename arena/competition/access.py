"""Who is asking, and the one rule of who may see what, for pages and JSON alike."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from arena.competition.worker.report import Leaderboard, Report
from arena.counting.deadlines import Due, dues_of, is_open, towards
from arena.counting.facts import Facts, Milestone
from arena.errors import ArenaError, Forbidden, MachineTrouble, NotFound, NotSignedIn, suggest
from arena.events.review import can_review
from arena.events.spec import EventSpec
from arena.parsing.names import person_key
from arena.store.accounts import Account
from arena.store.actions import Actions, Actor
from arena.store.authors import Author, Authors
from arena.store.database import Database
from arena.store.events import LadderKind, find_ladder
from arena.store.facts import read_facts_of
from arena.store.ladder import Ladder
from arena.store.milestones import Milestones
from arena.store.public_names import NONE, PublicNames, names_in_public, public_names
from arena.store.registry import Registry
from arena.store.server import ServerState, server_state

Role = Literal["anyone", "member", "author", "staff", "admin"]
Source = Literal["ladder", "challenges"]  # of a match
NO_LIMIT = 1 << 62  # a match number beyond any


@dataclass
class Access:
    """One request's. Every use case is handed it."""

    database: Database
    spec: EventSpec
    report: Report
    account: Account | None

    @cached_property
    def ladder(self) -> Ladder:
        return self.matches_of("ladder")

    def matches_of(self, kind: LadderKind) -> Ladder:
        """Under the names that they may see."""
        log = find_ladder(self.database, kind)
        return log if self.is_staff else log.as_public()

    @cached_property
    def state(self) -> ServerState:
        return server_state(self.database)

    @property
    def changes(self) -> int:
        """It grows with every change of people or results."""
        return self.database.changes()

    @property
    def can_review(self) -> bool:
        return can_review()

    def ailment(self) -> str | None:
        """What is wrong with the server, in words that anyone may read."""
        try:
            _ = self.state
        except ArenaError:
            return "The store cannot be read."
        return self.report.ailment(time.time())

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Within it, all is read afresh: a request may have begun long before it writes."""
        with self.database.transaction():
            for name in ("own_authors", "facts", "dues", "milestones", "_left_out", "_hidden"):
                self.__dict__.pop(name, None)
            yield

    # Who is asking

    @property
    def person(self) -> int | None:
        return self.account.author if self.account else None

    @property
    def is_admin(self) -> bool:
        return self.account is not None and self.account.admin

    @property
    def is_staff(self) -> bool:
        """An admin is too."""
        return self.account is not None and self.account.role != "student"

    @cached_property
    def own_authors(self) -> list[Author]:
        return Authors(self.database).standing_for(self.person) if self.person else []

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
            raise NotSignedIn("You are signed out. Sign in first.")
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
        Actions(self.database).add_of_bot(self.actor(why), what, bot, details)

    # The deadlines and the freeze

    @cached_property
    def facts(self) -> Facts:
        """Those that bear on them."""
        return read_facts_of(self.database, self.person)

    @cached_property
    def milestones(self) -> list[Milestone]:
        return Milestones(self.database).served()

    @property
    def closed_milestones(self) -> list[Milestone]:
        """Those that keep their teams, unless a change is a correction."""
        return [one for one in self.milestones if not is_open(self.facts, one, self.now)]

    def milestone(self, word: str) -> Milestone:
        for milestone in self.milestones:
            if person_key(milestone.name) == person_key(word):
                return milestone
        advice = suggest(word, [milestone.name for milestone in self.milestones])
        raise NotFound(f'There is no milestone "{word}". {advice}')

    @cached_property
    def dues(self) -> list[Due]:
        return dues_of(self.facts, self.person)

    @property
    def published(self) -> list[str]:
        """The milestones whose sites anyone may open."""
        return Milestones(self.database).published()

    @cached_property
    def now(self) -> float:
        return self.database.clock()

    @property
    def next_due(self) -> Due | None:
        """For them, with any extension."""
        return towards(self.facts, self.person, self.now)

    @property
    def next_due_for_all(self) -> Due | None:
        return towards(self.facts, None, self.now)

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

    @cached_property
    def board(self) -> Leaderboard:
        board = (self.sees_frozen and self.report.frozen) or self.report.live
        if not board:
            raise MachineTrouble("The worker has not rated the ladder yet.")
        return board if self.sees_real_names else board.as_public(names_in_public(self.database))

    @property
    def sees_real_names(self) -> bool:
        """And the sections, of which a small one would tell whose a bot is."""
        return self.is_staff or self.spec.names == "real"

    def shown(self, bot: str) -> str:
        """What they know a bot as, from its real name. Every method here takes such a name."""
        return self._hidden.by_bot.get(bot, bot)

    def real_name(self, word: str) -> str | None:
        """Of the bot that they may mean: by its public name, its own, or one that it had."""
        if bot := public_names(self.database).bots.get(word):
            return bot
        bot = Registry(self.database).name_now(word)
        return None if bot in self._hidden.by_bot and not self.owns(self.shown(bot)) else bot

    @cached_property
    def _hidden(self) -> PublicNames:
        return NONE if self.is_staff else public_names(self.database)

    @property
    def last_shown(self) -> int:
        """Of the ladder's matches."""
        return self.board.last_match if self.sees_frozen else NO_LIMIT

    def may_read(self, bot: str) -> bool:
        """Its code, its output and the text of its faults."""
        return self.is_staff or self.owns(bot)

    def owns(self, bot: str) -> bool:
        return any(bot in map(self.shown, author.bots) for author in self.own_authors)

    def may_play_against(self, bot: str) -> bool:
        """In a challenge, or at a table. During the freeze that is only the house bots."""
        if bot in self._left_out:
            return False
        return bot in self.ladder.settings.house or not self.is_frozen

    def may_watch(self, source: Source, match: int) -> bool:
        if self.is_staff:
            return True
        if source == "challenges":
            return self._may_watch_challenge(match)
        return match <= self.last_shown

    def _may_watch_challenge(self, match: int) -> bool:
        challenges = self.matches_of("challenges")
        challenge = challenges.table_of(match)
        if not (challenge and any(map(self.owns, challenge.seating))):
            return False
        freeze = self.spec.server.freeze
        if not (freeze and self.is_frozen):
            return True
        was_played_before = match <= challenges.last_match_before(freeze.timestamp())
        is_against_the_house = set(challenge.seating[1:]) <= set(self.ladder.settings.house)
        return was_played_before or is_against_the_house

    @cached_property
    def _left_out(self) -> set[str]:
        return self.ladder.left_out()
