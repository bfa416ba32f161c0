"""All that can be done with one stored event."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from arena.api.reading import EventReader
from arena.api.resources import Resources
from arena.course.feedback import feedback
from arena.course.grade_sheet import Filled, fill_in
from arena.course.gradebook import Gradebook, gradebook
from arena.errors import ArenaError, Invalid, Remedy, printable
from arena.events.disqualifying import disqualify, reinstate
from arena.events.extend import extend_event
from arena.events.newcomers import add_bots
from arena.events.requests import requests
from arena.events.rerun import rerun_match
from arena.events.review import Reviewed, Show, latest_matches, require_numba, review_matches
from arena.events.run import play_event
from arena.events.schedule import outline
from arena.events.verify import Verification, verify_event
from arena.pools.runner import Runner
from arena.results import bot_results
from arena.results.aliases import make_aliases
from arena.results.code_export import export_code
from arena.results.matches import find_seat
from arena.results.outline import StageOutline
from arena.results.progress import Progress
from arena.results.publication import Publication, publication
from arena.store.costly_moves import mark_costly_moves
from arena.store.events import StoredEvent, find_event
from arena.store.removal import delete_event
from arena.wording import plural
from swoop.messages import Request

if TYPE_CHECKING:  # the pages need jinja2, which is slow to import
    from arena.site.feedback_pages import Written
    from arena.site.publish import Published


class EventHandle(EventReader):
    """One event of an arena."""

    def __init__(self, resources: Resources, stored: StoredEvent, own_code: bool = False) -> None:
        super().__init__(stored)
        self._resources = resources
        self._own_code = own_code

    def play(self) -> Generator[Progress, None, None]:
        """Play what is left. It yields once it is ready, and then after storing each match."""
        self._require_playable()
        event = self._for_writing()
        runner = self._runner()
        playing = set(event.cuts()[-1].field) - event.stopped()
        entrants = [entrant for entrant in event.entrants() if entrant.name in playing]
        runner.require_intact(entrants)
        with event.locked():
            runner = self._resources.on_cluster(
                runner, entrants, event.settings, event.disqualified()
            )
            progress = Progress(event, self._outline())
            yield progress
            with closing(play_event(event, runner)) as records:
                for record in records:
                    progress.add(record.summary())
                    yield progress

    def extend(self, rounds: int, top: int | None) -> None:
        """Add a stage, ready to play."""
        self._require_playable()
        self._runner()  # first, so that a machine which cannot play it changes nothing
        with self._for_writing().locked():
            extend_event(self._for_writing(), rounds, top)
        self._resources.log(f"extended {self.name} by {plural(rounds, 'round')}")

    def add(self, words: Sequence[str]) -> list[str]:
        """Add bots, ready to play. Gives what the organiser should know of them."""
        self._require_playable()
        runner = self._runner()
        with self._for_writing().locked():
            remarks = add_bots(self._for_writing(), words, runner, self._resources.notice)
        self._resources.log(f"added bots to {self.name}", details=", ".join(words))
        return remarks

    def disqualify(self, bot: str, stop: bool = False, why: str | None = None) -> str:
        """Gives the bot's name."""
        name = bot_results.find_entrant(self._stored, bot).name
        disqualify(self._for_writing(), name, stop, why and printable(" ".join(why.split())))
        self._resources.log(f"disqualified {{}} from {self.name}", name, why=why)
        return name

    def reinstate(self, bot: str) -> str:
        name = bot_results.find_entrant(self._stored, bot).name
        reinstate(self._for_writing(), name)
        self._resources.log(f"reinstated {{}} in {self.name}", name)
        return name

    def verify(self) -> Verification:
        self._refuse_trial()
        return verify_event(self._stored)

    def rerun(self, match: int) -> list[str]:
        self._refuse_trial()
        return rerun_match(self._stored, match, self._runner())

    def requests(self, match: int, seat: str) -> Iterator[Request]:
        record = self._stored.record(match)
        return requests(self._stored, record, find_seat(self._stored, record, seat))

    def review(self, bot: str, seed: str, deals: int, show: Show) -> Reviewed:
        require_numba()
        name = bot_results.find_entrant(self._stored, bot).name
        records = latest_matches(self._stored, name)
        reviewed = review_matches(records, name, deals, seed, self._resources.jobs, show)
        try:
            mark_costly_moves(self._for_writing(), name, reviewed.costly)
        except (ArenaError, OSError) as error:
            self._resources.notice(f"Its costly moves are not marked in the replays: {error}")
        return reviewed

    def write_site(
        self,
        out: Path,
        replays: Sequence[range] | None = None,
        anonymous: bool = False,
        key: Path | None = None,
    ) -> "Published":
        from arena.site.publish import publish

        aliases = make_aliases(self._stored) if anonymous else {}
        return publish(self.publication(aliases, replays), out, key, self._resources.home)

    def publication(
        self, aliases: Mapping[str, str], replays: Sequence[range] | None
    ) -> Publication:
        return publication(self._stored, self._outline(), self._has_points, aliases, replays)

    def gradebook(self) -> Gradebook:
        return gradebook(self._stored)

    def fill_in(self, file: Path, heading: str, field: str) -> Filled:
        """A course site's file of grades, with one field of the gradebook in one column."""
        book = self.gradebook()
        filled = fill_in(book, file, heading, field)
        return filled._replace(notes=[*book.cautions, *filled.notes])

    def export_code(self, folder: Path) -> int:
        self._refuse_trial()
        return export_code(self._stored, folder)

    def write_feedback(self, out: Path, anonymous: bool) -> "Written":
        from arena.site.feedback_pages import write_feedback

        return write_feedback(feedback(self._stored, anonymous), out)

    def delete(self) -> int:
        """Gives the number of frozen copies that nothing else needed."""
        discarded = delete_event(self._for_writing())
        self._resources.log(f"deleted the event {self.name}")
        return discarded

    def _outline(self) -> list[StageOutline]:
        if not self.settings.kind.is_ordinary:
            return []
        return outline(self.settings, len(self._stored.entrants()))

    def _runner(self) -> Runner:
        runner = self._resources.runner(self._resources.copies, own_code=self._own_code)
        return runner.providing(self._stored.settings.environment, self._resources.notice)

    def _refuse_trial(self) -> None:
        if not self.settings.kind.is_kept:
            raise Invalid(
                f"{self.name} holds only an author's last matches, to replay and to read."
            )

    def _require_playable(self) -> None:
        self._refuse_trial()
        if self.settings.kind.is_endless:
            raise Invalid(f"{self.name} has no end, and only its server plays it.", Remedy.SERVE_IT)

    def _for_writing(self) -> StoredEvent:
        self._stored = find_event(self._resources.writer, self.name)
        return self._stored
