"""All that one request to a server can do. Each method is a use case of `competition`."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import BinaryIO

from arena.competition import accounts, admin, challenges, own_bot, uploads, viewing
from arena.competition.access import NO_LIMIT, Access, Role, Source
from arena.competition.admin import Dashboard
from arena.competition.invitations import Invitation, as_csv
from arena.competition.own_bot import OwnBot
from arena.competition.uploads import too_large
from arena.competition.viewing import OwnMatch
from arena.competition.worker.report import Leaderboard, Report
from arena.errors import ArenaError
from arena.human_play.lobby import Offer
from arena.records import Files, Record, Settings, Summary
from arena.results.csv_output import CsvTable
from arena.results.replay.seat_log import SeatLog
from arena.store.accounts import Account, Credential
from arena.store.authors import Author
from arena.store.ladder import RatingPoint
from arena.store.server_state import Action, ServerState
from arena.store.uploads import Upload

__all__ = [
    "NO_LIMIT",
    "Account",
    "Invitation",
    "RatingPoint",
    "Role",
    "Source",
    "Visit",
    "too_large",
]


class Visit:
    def __init__(self, access: Access, latest_report: Callable[[], Report]) -> None:
        self._access = access
        self._latest_report = latest_report
        self.account = access.account
        self.is_admin = access.is_admin
        self.spec = access.spec

    # Who is asking, and how things stand for them

    def require(self, role: Role) -> None:
        self._access.require(role)

    def require_account(self) -> Account:
        return self._access.require_account()

    def require_author(self) -> Author:
        return self._access.require_author()

    @property
    def is_closed(self) -> bool:
        return self._access.is_closed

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
        self._access.require_admin()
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

    def matches(
        self, bot: str | None, before: int, most: int, faults: bool = False
    ) -> list[Summary]:
        return viewing.matches(self._access, bot, before, most, faults)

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

    def final_site(self) -> Path:
        return viewing.final_site(self._access)

    def offer(self) -> Offer:
        return Offer(viewing.opponents(self._access))

    # Accounts. Each method that signs in gives a session.

    def find_account(self, word: str) -> Account | None:
        return accounts.find_account(self._access, word)

    def sign_in(self, account: Account | None, password: str) -> str:
        return accounts.sign_in(self._access, account, password)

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

    def store_upload(self, filename: str, file: BinaryIO, arrived: float) -> Upload:
        return uploads.store_upload(self._access, filename, file, arrived)

    def find_upload(self, id: int) -> tuple[Upload, str]:
        return uploads.find_upload(self._access, id)

    def go_back(self, version: int, arrived: float) -> None:
        uploads.go_back(self._access, version, arrived)

    def store_challenge(self, rivals: Sequence[str]) -> None:
        challenges.store_challenge(self._access, rivals)

    # An admin

    def dashboard(self) -> Dashboard:
        return admin.dashboard(self._access)

    def people(self) -> list[tuple[Author, Account | None, str]]:
        return admin.people(self._access)

    def recorded_actions(self, skip: int, most: int) -> list[Action]:
        return admin.recorded_actions(self._access, skip, most)

    def take_roster(self, file: BinaryIO, encoding: str | None) -> list[str]:
        return admin.take_roster(self._access, file, encoding)

    def invite_newcomers(self) -> CsvTable:
        return as_csv(admin.invite_newcomers(self._access))

    def invite_one(self, person: int) -> Invitation:
        return admin.invite_one(self._access, person)

    def shut_out(self, person: int) -> None:
        admin.shut_out(self._access, person)

    def act_on_bot(self, name: str, action: str, why: str) -> None:
        admin.act_on_bot(self._access, name, action, why)

    def refuse_waiting_upload(self, id: int) -> None:
        admin.refuse_waiting_upload(self._access, id)

    def lift_freeze(self) -> None:
        admin.lift_freeze(self._access)

    def start_final(self) -> None:
        admin.start_final(self._access)

    def publish_final(self, published: bool) -> None:
        admin.publish_final(self._access, published)

    def grades(self) -> tuple[str, CsvTable]:
        return admin.grades(self._access, self._latest_report)
