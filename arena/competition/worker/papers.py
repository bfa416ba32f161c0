"""Make a gradebook or the feedback when an admin asks. They take fits, which no request may do."""

from arena.competition.worker.duty import LOOK, Tools
from arena.competition.worker.report import Answer
from arena.course.gradebook import gradebook
from arena.errors import BadInput, MachineTrouble
from arena.store.events import find_event
from arena.store.server_state import Ask, change_state, server_state

_KEPT = 3  # earlier answers, whose admins may not have fetched them yet


class Papers:
    job = "make the gradebook"

    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._database = tools.open_database()

    def step(self) -> float:
        for ask in server_state(self._database).asks:
            earlier = list(self._tools.reporter.report.answers.items())[-_KEPT:]
            self._tools.reporter.change(answers={**dict(earlier), ask.id: self._answer(ask)})
            with self._database.transaction():
                left = tuple(one for one in server_state(self._database).asks if one != ask)
                change_state(self._database, asks=left)
        return LOOK

    def _answer(self, ask: Ask) -> Answer:
        try:
            event = find_event(self._database, ask.event)
            return gradebook(event) if ask.paper == "gradebook" else self._tools.zip_feedback(event)
        except BadInput as error:
            return error
        except Exception as error:
            self._tools.tell_admins(f"The {ask.paper} could not be made", error)
            return MachineTrouble(f"The {ask.paper} could not be made.")
