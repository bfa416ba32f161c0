"""All that can be done with one stored event."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from arena.api.resources import Resources
from arena.course.feedback import feedback
from arena.course.grade_sheet import Filled, fill_in
from arena.course.gradebook import Gradebook, gradebook
from arena.errors import Invalid, Remedy, printable
from arena.events.disqualifying import disqualify, reinstate
from arena.events.extend import extend_event
from arena.events.formats import format_named
from arena.events.newcomers import add_bots
from arena.events.requests import requests
from arena.events.rerun import rerun_match
from arena.events.run import play_event
from arena.events.schedule import outline
from arena.events.verify import Verification, verify_event
from arena.pools.runner import Runner
from arena.records import Log, Record, Settings, Summary
from arena.results import bot_results, exports
from arena.results.aliases import make_aliases
from arena.results.code_export import export_code
from arena.results.csv_output import CsvTable
from arena.results.event_list import event_line
from arena.results.matches import MatchFilter, find_seat, list_matches
from arena.results.outline import StageOutline
from arena.results.profiles import Profile, Profiles
from arena.results.progress import Progress
from arena.results.publication import Publication, publication
from arena.results.standings.of_event import event_standings
from arena.results.standings.pooled import overall_standings
from arena.results.standings.rows import Standings
from arena.store.events import StoredEvent, find_event, list_events
from arena.store.removal import delete_event
from arena.wording import plural
from swoop.messages import Request

if TYPE_CHECKING:  # the pages need jinja2, which is slow to import
    from arena.site.feedback_pages import Written
    from arena.site.publish import Published


class EventHandle:
    """One event of an arena. A bot may be given by its name, or by the word that entered it."""

    def __init__(self, resources: Resources, stored: StoredEvent, own_code: bool = False) -> None:
        self.name = stored.name
        self._resources = resources
        self._stored = stored
        self._own_code = own_code

    @property
    def settings(self) -> Settings:
        return self._stored.settings

    @property
    def finished(self) -> bool:
        return event_line(self._stored).finished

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

    def standings(self, anchor: str | None = None, by_points: bool = False) -> Standings:
        return event_standings(self._stored, self._has_points, self._named(anchor), by_points)

    def overall_standings(self, anchor: str | None = None) -> Standings:
        """Across every event that has this one's rules."""
        return overall_standings(self._stored, list_events(self._stored.database), anchor)

    def head_to_head(
        self, anchor: str | None = None, by_points: bool = False
    ) -> tuple[Standings, Profiles]:
        return bot_results.head_to_head(
            self._stored, self._has_points, self._named(anchor), by_points
        )

    def profile(
        self, bot: str, anchor: str | None = None, by_points: bool = False
    ) -> tuple[Standings, Profile]:
        table, profiles = self.head_to_head(anchor, by_points)
        return table, bot_results.bot_profile(self._stored, bot, profiles)

    def logs(self, bot: str, match: int | None, only_faults: bool) -> bot_results.BotLogs:
        return bot_results.bot_logs(self._stored, bot, match, only_faults)

    def matches(self, wanted: MatchFilter) -> Iterator[Summary]:
        return list_matches(self._stored, wanted)

    def replay(self, match: int, seat: str | None) -> tuple[Record, int | None, list[Log]]:
        record = self._stored.record(match)
        logs = [self._stored.log(match, number) for number in range(len(record.seats))]
        return record, None if seat is None else find_seat(self._stored, record, seat), logs

    def requests(self, match: int, seat: str) -> Iterator[Request]:
        record = self._stored.record(match)
        return requests(self._stored, record, find_seat(self._stored, record, seat))

    def records(self, public: bool = False) -> Iterator[exports.ExportedRecord]:
        return exports.export_records(self._stored, public)

    def seats(self) -> tuple[CsvTable, list[str]]:
        """A row for each seat of each match; and the disqualified, who are left out."""
        return exports.export_seats(self._stored), sorted(self._stored.uncounted())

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

    @property
    def _has_points(self) -> bool:
        is_plain = not (self.settings.is_staged or self.settings.kind.is_endless)
        return is_plain and format_named(self.settings.format).has_points

    def _outline(self) -> list[StageOutline]:
        if not self.settings.kind.is_ordinary:
            return []
        return outline(self.settings, len(self._stored.entrants()))

    def _named(self, bot: str | None) -> str | None:
        return bot and bot_results.find_entrant(self._stored, bot).name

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
