"""Make the gradebook when an admin asks for it. It takes several fits, which no request may do."""

from arena.competition.worker.duty import LOOK, Tools
from arena.competition.worker.report import MadeGradebook
from arena.course.gradebook import gradebook
from arena.errors import ArenaError, BadInput, MachineTrouble
from arena.results.csv_output import CsvTable
from arena.store.events import find_event
from arena.store.ladder import ladder_event
from arena.store.server_state import change_state, server_state


class Gradebooks:
    job = "make the gradebook"

    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._database = tools.open_database()

    def step(self) -> float:
        state = server_state(self._database)
        if state.gradebooks_made < state.gradebooks_asked:
            event = "final" if state.final else "ladder"
            made = MadeGradebook(state.gradebooks_asked, event, self._table(state.final))
            self._tools.reporter.change(gradebook=made)
            change_state(self._database, gradebooks_made=made.asked)
        return LOOK

    def _table(self, final: str | None) -> CsvTable | ArenaError:
        """Of the final, once there is one; and else of the ladder."""
        try:
            event = find_event(self._database, final) if final else ladder_event(self._database)
            return gradebook(event).as_csv()
        except BadInput as error:
            return error
        except Exception as error:
            self._tools.tell_admins("The gradebook could not be made", error)
            return MachineTrouble("The gradebook could not be made.")
