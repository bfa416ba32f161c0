"""Make a gradebook or the feedback when an admin asks. They take fits, which no request may do."""

from arena.competition.worker.duty import LOOK, Tools
from arena.competition.worker.queue import JobQueue
from arena.course.gradebook import gradebook
from arena.errors import BadInput
from arena.store.events import event_with_id
from arena.store.jobs import Jobs, PaperRequest


class Papers:
    job = "make the gradebook"

    def __init__(self, tools: Tools, queue: JobQueue) -> None:
        self._tools = tools
        self._queue = queue
        self._database = tools.open_database()
        self._jobs = Jobs(self._database, PaperRequest)

    def step(self) -> float:
        job = self._queue.take(PaperRequest)
        if not job:
            return LOOK
        paper = job.request.paper
        with self._queue.working_on(job, f"The {paper} could not be made"):
            try:
                event = event_with_id(self._database, job.request.event)
                made = gradebook(event) if paper == "gradebook" else self._tools.zip_feedback(event)
                self._jobs.keep(job, paper, made)
                self._jobs.finish(job)
            except BadInput as error:
                self._jobs.fail(job, str(error))
        return 0
