"""All that one request to a server can do. Each method is a use case of `competition`."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import BinaryIO

from arena.api.organising import Organising
from arena.competition import (
    accounts,
    campus,
    challenges,
    drafts,
    own_bot,
    people,
    reviews,
    runs,
    tries,
    uploads,
    viewing,
)
from arena.competition.access import NO_LIMIT, Access, Role, Source
from arena.competition.campus import Identity
from arena.competition.deadlines import Due
from arena.competition.drafts import MOST_BYTES as MOST_DRAFT_BYTES
from arena.competition.own_bot import OwnBot
from arena.competition.reviews import ReviewView
from arena.competition.tries import TryView
from arena.competition.uploads import too_large
from arena.competition.viewing import OwnMatch
from arena.competition.worker.report import Leaderboard, Report
from arena.errors import ArenaError
from arena.events.review import can_review
from arena.human_play.lobby import Offer
from arena.records import CostlyMove, Files, Record, Settings, Summary
from arena.results.replay.seat_log import SeatLog
from arena.store.accounts import Account, Credential
from arena.store.actions import Actions
from arena.store.authors import Author
from arena.store.drafts import Draft
from arena.store.ladder import EVERY, Only, RatingPoint
from arena.store.reviews import AskedReview
from arena.store.server_state import ServerState
from arena.store.tries import Try
from arena.store.uploads import Upload

__all__ = [
    "MOST_DRAFT_BYTES",
    "NO_LIMIT",
    "Account",
    "Identity",
    "Only",
    "RatingPoint",
    "Role",
    "Source",
    "Visit",
    "too_large",
]


class Visit:
    def __init__(self, access: Access, latest_report: Callable[[], Report]) -> None:
        self._access = access
        self.organising = Organising(access, latest_report)
        self.account = access.account
        self.is_admin = access.is_admin
        self.is_staff = access.is_staff
        self.spec = access.spec

    # Who is asking, and how things stand for them

    def require(self, role: Role) -> None:
        self._access.require(role)

    def require_account(self) -> Account:
        return self._access.require_account()

    def require_author(self) -> Author:
        return self._access.require_author()

    @property
    def next_due(self) -> Due | None:
        """For them. None once uploads are closed."""
        return self._access.next_due

    @property
    def next_due_for_all(self) -> Due | None:
        return self._access.deadlines.next_due(None, self._access.now)

    @property
    def changes(self) -> int:
        """It grows with every change of people or results."""
        return Actions(self._access.database).last_number()

    @property
    def is_frozen(self) -> bool:
        return self._access.is_frozen

    @property
    def sees_frozen(self) -> bool:
        return self._access.sees_frozen

    @property
    def state(self) -> ServerState:
        return self._access.state

    @property
    def report(self) -> Report:
        self._access.require_staff()
        return self._access.report

    def ailment(self) -> str | None:
        """What is wrong with the server, in words that anyone may read."""
        try:
            _ = self._access.state
        except ArenaError:
            return "The store cannot be read."
        return self._access.report.ailment(time.time())

    # The ladder

    @property
    def ladder_name(self) -> str:
        return self._access.ladder.name

    @property
    def settings(self) -> Settings:
        return self._access.ladder.settings

    @property
    def board(self) -> Leaderboard:
        return self._access.board

    def find_bot(self, name: str) -> str:
        return viewing.find_bot(self._access, name)

    def history(self, bot: str) -> list[RatingPoint]:
        return viewing.history(self._access, bot)

    def matches(self, bot: str | None, before: int, most: int, only: Only = EVERY) -> list[Summary]:
        return viewing.matches(self._access, bot, before, most, only)

    def own_matches(self, bot: str, before: int, most: int, faults: bool) -> list[OwnMatch]:
        return viewing.own_matches(self._access, bot, before, most, faults)

    def may_watch(self, source: Source, match: int) -> bool:
        return self._access.may_watch(source, match)

    def record(self, source: Source, match: int) -> Record:
        return viewing.record(self._access, source, match)

    def logs(self, source: Source, match: int) -> list[SeatLog]:
        return viewing.logs(self._access, source, match)

    def code(self, bot: str, version: int) -> Files:
        return viewing.code(self._access, bot, version)

    def sections(self) -> list[str]:
        return people.sections(self._access)

    def bots_of_section(self, section: str) -> set[str]:
        return people.bots_of_section(self._access, section)

    def published(self) -> list[str]:
        return runs.published(self._access)

    def site(self, milestone: str) -> Path:
        return runs.site(self._access, milestone)

    def own_result(self, milestone: str) -> str:
        return runs.own_result(self._access, milestone)

    def offer(self) -> Offer:
        return Offer(viewing.opponents(self._access))

    # Accounts. Each method that signs in gives a session.

    def find_account(self, word: str) -> Account | None:
        return accounts.find_account(self._access, word)

    def sign_in(self, account: Account | None, password: str) -> str:
        return accounts.sign_in(self._access, account, password)

    def sign_in_from_campus(self, identity: Identity) -> tuple[Account, str]:
        return campus.sign_in(self._access, identity)

    def link_to_campus(self, identity: Identity) -> None:
        campus.link(self._access, identity)

    def sign_out(self, session: str) -> None:
        accounts.sign_out(self._access, session)

    def require_open_signup(self) -> None:
        accounts.require_open_signup(self._access)

    def sign_up(self, login: str, name: str, password: str) -> str:
        return accounts.sign_up(self._access, login, name, password)

    def invited(self, secret: str) -> Account:
        return accounts.invited(self._access, secret)

    def accept_invitation(self, secret: str, password: str) -> tuple[Account, str]:
        return accounts.accept_invitation(self._access, secret, password)

    def change_password(self, old: str, new: str) -> str:
        return accounts.change_password(self._access, old, new)

    def tokens(self) -> list[Credential]:
        return accounts.tokens(self._access)

    def new_token(self, label: str) -> str:
        return accounts.new_token(self._access, label)

    def revoke_token(self, id: int) -> None:
        accounts.revoke_token(self._access, id)

    # An author

    def own_bot(self) -> OwnBot:
        return own_bot.own_bot(self._access)

    def admit_upload(self, size: int, arrived: float) -> None:
        uploads.admit_upload(self._access, size, arrived)

    def store_upload(self, filename: str, file: BinaryIO, arrived: float, milestone: str) -> Upload:
        return uploads.store_upload(self._access, filename, file, arrived, milestone)

    def find_upload(self, id: int) -> tuple[Upload, str]:
        return uploads.find_upload(self._access, id)

    def go_back(self, version: int, arrived: float) -> None:
        uploads.go_back(self._access, version, arrived)

    def draft(self) -> Draft:
        return drafts.own_draft(self._access)

    def save_draft(self, file: BinaryIO, revision: int) -> tuple[bool, Draft]:
        return drafts.save_draft(self._access, file, revision)

    def try_rivals(self) -> list[str]:
        return tries.rivals(self._access)

    def try_seconds_left(self) -> float:
        return tries.seconds_left(self._access)

    def admit_try(self, size: int) -> None:
        tries.admit_try(self._access, size)

    def store_try(self, filename: str, file: BinaryIO, against: str) -> Try:
        return tries.store_try(self._access, filename, file, against)

    def own_tries(self) -> list[Try]:
        return tries.own_tries(self._access)

    def find_try(self, id: int) -> TryView:
        return tries.find_try(self._access, id)

    def try_replay(self, id: int, which: str) -> tuple[Record, SeatLog]:
        return tries.try_replay(self._access, id, which)

    @property
    def can_review(self) -> bool:
        return can_review()

    def ask_for_review(self, try_id: int | None) -> AskedReview:
        return reviews.ask_for_review(self._access, try_id)

    def own_reviews(self) -> list[AskedReview]:
        return reviews.own_reviews(self._access)

    def find_review(self, id: int) -> ReviewView:
        return reviews.find_review(self._access, id)

    def reviewed_match(self, id: int, match: int) -> tuple[Record, list[CostlyMove]]:
        return reviews.reviewed_match(self._access, id, match)

    def store_challenge(self, rivals: Sequence[str]) -> None:
        challenges.store_challenge(self._access, rivals)
