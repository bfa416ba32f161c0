"""All that a request of an admin's, or of staff's, can do. Its route says which it is for."""

from typing import BinaryIO

from arena.competition import admin, invitations, people, person_actions, rosters, runs
from arena.competition.access import Access
from arena.competition.admin import BotControls, Dashboard
from arena.competition.invitations import Invitation
from arena.competition.people import PersonPage, Progress
from arena.competition.rosters import Roster, read_sent_roster
from arena.competition.runs import LatestReport, RunView
from arena.course.grade_sheet import Filled
from arena.results.csv_output import CsvTable
from arena.results.standings.rows import Standings
from arena.store.actions import Action

__all__ = ["Invitation", "Organising", "Roster", "read_sent_roster"]


class Organising:
    def __init__(self, access: Access, latest_report: LatestReport) -> None:
        self._access = access
        self._latest_report = latest_report

    # The ladder

    def dashboard(self) -> Dashboard:
        return admin.dashboard(self._access)

    def bot_controls(self, name: str) -> BotControls:
        return admin.bot_controls(self._access, name)

    def act_on_bot(self, name: str, milestone: str, action: str, why: str) -> None:
        """On the ladder, unless a milestone is named."""
        if milestone:
            admin.act_on_entrant(self._access, name, milestone, action, why)
        else:
            admin.act_on_bot(self._access, name, action, why)

    def refuse_waiting_upload(self, id: int) -> None:
        admin.refuse_waiting_upload(self._access, id)

    def lift_freeze(self) -> None:
        admin.lift_freeze(self._access)

    # The log

    def recorded_actions(self, skip: int, most: int) -> list[Action]:
        return admin.recorded_actions(self._access, skip, most)

    def actions_as_csv(self) -> CsvTable:
        return admin.actions_as_csv(self._access)

    def last_action(self) -> int:
        return admin.last_action(self._access)

    def own_action(self, number: int) -> Action | None:
        return admin.own_action(self._access, number)

    # Milestones

    def runs(self) -> list[RunView]:
        return [self.run(one.name) for one in self._access.deadlines.milestones]

    def run(self, milestone: str) -> RunView:
        return runs.run_view(self._access, milestone)

    def act_on_run(self, milestone: str, action: str, why: str = "", anyway: bool = False) -> None:
        runs.act_on_run(self._access, milestone, action, why, anyway)

    def live_standings(self, milestone: str) -> tuple[RunView, Standings | None]:
        return runs.live_standings(self._access, milestone)

    def grades(self, milestone: str) -> tuple[str, CsvTable]:
        name, book = runs.grades(self._access, milestone, self._latest_report)
        return name, book.as_csv()

    def feedback_zip(self, milestone: str) -> bytes:
        return runs.feedback_zip(self._access, milestone, self._latest_report)

    def fill_in(self, milestone: str, file: BinaryIO, heading: str, field: str) -> Filled:
        _, book = runs.grades(self._access, milestone, self._latest_report)
        return runs.filled_sheet(book, file, heading, field)

    # People

    def people(self, section: str) -> list[Progress]:
        return people.progress(self._access, section)

    def people_as_csv(self, section: str) -> CsvTable:
        return people.as_csv(self.people(section))

    def person(self, number: int) -> PersonPage:
        return people.person_page(self._access, number)

    def preview_roster(self, roster: Roster) -> list[str]:
        return rosters.preview(self._access, roster)

    def load_roster(self, roster: Roster, why: str) -> list[str]:
        return rosters.load(self._access, roster, why)

    def invite_newcomers(self) -> CsvTable:
        return invitations.as_csv(person_actions.invite_newcomers(self._access))

    def invite(self, person: int, why: str) -> Invitation:
        return person_actions.invite(self._access, person, why)

    def add_helper(self, name: str, role: str) -> Invitation:
        return person_actions.add_helper(self._access, name, role)

    def shut_out(self, person: int, why: str) -> None:
        person_actions.shut_out(self._access, person, why)

    def set_role(self, person: int, role: str, why: str) -> None:
        person_actions.set_role(self._access, person, role, why)

    def set_dropped(self, person: int, is_dropped: bool, why: str) -> None:
        person_actions.set_dropped(self._access, person, is_dropped, why)

    def set_team(self, person: int, team: str, why: str) -> None:
        person_actions.set_team(self._access, person, team, why)

    def rename_bot(self, person: int, name: str, why: str) -> None:
        person_actions.rename_bot(self._access, person, name, why)

    def extend(self, person: int, milestone: str, until: str, why: str) -> None:
        person_actions.extend(self._access, person, milestone, until, why)

    def end_extension(self, person: int, milestone: str, why: str) -> None:
        person_actions.end_extension(self._access, person, milestone, why)

    def hand_in_for(
        self, person: int, file: tuple[str, BinaryIO], milestone: str, at: str, why: str
    ) -> None:
        person_actions.hand_in_for(self._access, person, file, milestone, at, why)
