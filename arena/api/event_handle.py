"""All that can be done with one stored event."""

import dataclasses
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from arena.api.reading import EventReader
from arena.api.resources import Resources
from arena.course.feedback import feedback
from arena.course.grade_sheet import Filled, Filling, fill_in
from arena.course.gradebook import Gradebook, gradebook
from arena.errors import ArenaError, Invalid, Remedy, printable
from arena.events.advise import Show, with_samples_in_referees
from arena.events.disqualifying import disqualify, reinstate
from arena.events.extend import extend_event
from arena.events.newcomers import add_bots
from arena.events.requests import requests
from arena.events.rerun import rerun_match
from arena.events.review import (
    ADVICE_SECONDS,
    Reviewed,
    against_the_rival,
    as_it_last_played,
    latest_matches,
    require_numba,
    review_matches,
)
from arena.events.run import play_event
from arena.events.schedule import outline
from arena.events.verify import Verification, verify_event
from arena.pools.runner import Runner
from arena.results import bot_results
from arena.results.aliases import as_shown, make_aliases
from arena.results.code_export import export_code
from arena.results.matches import find_seat
from arena.results.outline import StageOutline
from arena.results.progress import Progress
from arena.results.publication import Publication, publication
from arena.results.replay.playback import Place
from arena.results.show.story import Story, stage_story
from arena.store.costly_moves import mark_costly_moves
from arena.store.events import event_with_id
from arena.store.home import is_writable
from arena.store.league import League
from arena.store.match_log import MatchLog
from arena.store.removal import delete_event
from arena.store.scheduled import ScheduledEvent
from arena.wording import plural
from swoop.messages import Request

if TYPE_CHECKING:  # jinja2 and trio are slow to import
    from arena.events.ask import Question
    from arena.site.feedback_pages import Written
    from arena.site.publish import Published


class EventHandle(EventReader):
    """One event of an arena."""

    def __init__(self, resources: Resources, stored: MatchLog, own_code: bool = False) -> None:
        super().__init__(stored)
        self._resources = resources
        self._own_code = own_code

    def play(self, until: int | None = None) -> Generator[Progress, None, None]:
        """Play what is left, or up to the end of the stage `until`.

        It yields once it is ready, and then after storing each match.
        """
        event = self._playable().as_played()
        runner = self._runner()
        playing = set(event.cuts()[-1].field) - event.stopped()
        entrants = [entrant for entrant in event.entrants() if entrant.name in playing]
        runner.require_intact(entrants)
        with event.locked():
            runner = self._resources.on_cluster(
                runner, entrants, event.settings, event.disqualified()
            )
            progress = Progress(event, self._outline(), until)
            yield progress
            with closing(play_event(event, runner, until)) as records:
                for record in records:
                    progress.add(record.summary())
                    yield progress

    def extend(self, rounds: int, top: int | None) -> None:
        """Add a stage, ready to play."""
        event = self._playable()
        self._runner()  # first, so that a machine which cannot play it changes nothing
        with event.locked():
            extend_event(self._playable().as_played(), rounds, top)
        self._for_writing()
        self._resources.log(f"extended {self.name} by {plural(rounds, 'round')}")

    def add(self, words: Sequence[str]) -> list[str]:
        """Add bots, ready to play. Gives what the organiser should know of them."""
        event = self._playable()
        runner = self._runner()
        with event.locked():
            remarks = add_bots(self._playable(), words, runner, self._resources.notice)
        self._for_writing()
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

    def requests(self, match: int, seat: str, until: Place | None = None) -> Iterator[Request]:
        record = self._stored.record(match)
        if until:
            until.require_in(record)
        return requests(self._stored, record, find_seat(self._stored, record, seat), until)

    def question(self, match: int, seat: str | None, place: Place) -> "Question":
        from arena.events.ask import question  # trio is slow to import

        record = self._stored.record(match)
        number = None if seat is None else find_seat(self._stored, record, seat)
        return question(self._stored, record, number, place)

    def review(self, bot: str, seed: str, deals: int, show: Show) -> Iterator[Reviewed]:
        """Its habits; and then with advice, if its code is here and may run."""
        require_numba()
        name = bot_results.find_entrant(self._stored, bot).name
        records = latest_matches(self._stored, name)
        reviewed = review_matches(records, name, deals, seed, self._resources.jobs, show)
        try:
            mark_costly_moves(self._for_writing(), name, reviewed.costly)
        except (ArenaError, OSError) as error:
            self._resources.notice(f"Its costly moves are not marked in the replays: {error}")
        yield reviewed
        if self.is_trial:
            return
        try:
            runner = dataclasses.replace(self._runner(), copies=self._resources.temporary_copies)
            entrant = as_it_last_played(self._stored, name)
            runner.copies.copy_from(self._resources.copies, entrant)
            runner.require_runnable([entrant])
        except ArenaError as error:
            self._resources.notice(f"No advice can be tried: {error}")
            return
        lineup = against_the_rival(entrant, reviewed, self.settings.limits, runner)
        lineup = with_samples_in_referees(lineup, self._resources.new_copies())
        yield reviewed.with_advice(lineup, seed, ADVICE_SECONDS, show)

    def write_site(
        self,
        out: Path,
        replays: Sequence[range] | None = None,
        anonymous: bool = False,
        key: Path | None = None,
        real_names: bool = False,
    ) -> "Published":
        from arena.site.publish import publish

        self.note_cards_seen()
        aliases = make_aliases(self._stored) if anonymous else {}
        shown = self.publication(as_shown(self._stored, aliases, real_names), replays)
        return publish(shown, out, key, self._resources.home)

    def publication(self, view: MatchLog, replays: Sequence[range] | None) -> Publication:
        return publication(view, self._outline(), self._has_points, replays)

    def story(self, stage: str | None, minutes: int) -> Story:
        """For a show. A room is public, so it has public names."""
        self._refuse_trial()
        if not isinstance(self._stored, ScheduledEvent):
            raise Invalid(f"{self.name} has no end, and so no podium. Name another event.")
        self.note_cards_seen()
        return stage_story(self._stored.as_public(), self._outline(), stage, minutes)

    def gradebook(self) -> Gradebook:
        return gradebook(self._stored)

    def fill_in(self, file: Path, filling: Filling) -> Filled:
        """A course site's file of grades, with one field of the gradebook in one column."""
        return fill_in(self.gradebook(), file, filling)

    def export_code(self, folder: Path) -> int:
        self._refuse_trial()
        return export_code(self._stored, folder)

    def write_feedback(self, out: Path, anonymous: bool, real_names: bool) -> "Written":
        from arena.site.feedback_pages import write_feedback

        self.note_cards_seen()
        return write_feedback(feedback(self._stored, anonymous, real_names), out)

    def note_cards_seen(self) -> None:
        """So that a benchmark's late entries get others. A read-only home can take none."""
        if self.settings.is_benchmark and is_writable(self._resources.home):
            self._playable().note_cards_seen()

    def delete(self) -> int:
        """Gives the number of frozen copies that nothing else needed."""
        discarded = delete_event(self._for_writing())
        self._resources.log(f"deleted the event {self.name}")
        return discarded

    def _outline(self) -> list[StageOutline]:
        if not isinstance(self._stored, ScheduledEvent):
            return []
        return outline(self.settings, len(self._stored.entrants()))

    def _runner(self) -> Runner:
        runner = self._resources.runner(self._resources.copies, own_code=self._own_code)
        return runner.providing(self._stored.settings.environment, self._resources.notice)

    def _refuse_trial(self) -> None:
        if self.is_trial:
            raise Invalid(
                f"{self.name} holds only an author's last matches, to replay and to read."
            )

    def _playable(self) -> ScheduledEvent:
        self._refuse_trial()
        event = self._for_writing()
        if isinstance(event, League):
            raise Invalid(f"{self.name} has no end.", Remedy.PLAY_THE_LEAGUE)
        if not isinstance(event, ScheduledEvent):
            raise Invalid(f"{self.name} has no end, and only its server plays it.", Remedy.SERVE_IT)
        return event

    def _for_writing(self) -> MatchLog:
        self._stored = event_with_id(self._resources.writer, self._stored.id)
        return self._stored
