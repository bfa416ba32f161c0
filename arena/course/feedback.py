"""All that goes on one author's page. It holds nothing private of anyone else."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from arena.course.class_results import AuthorResult, class_results
from arena.records import Log, Record
from arena.results.aliases import make_aliases
from arena.results.margins import Margin
from arena.results.profiles import Profile, Profiles, Versus
from arena.results.replay.playback import play_back
from arena.results.standings.rows import Row
from arena.store.events import StoredEvent
from arena.wording import place_in_match

_MOST_MATCHES = 5  # whose faults are shown; and as many again for their output


class ShownFault(NamedTuple):
    kind: str
    where: str
    position: str
    detail: str


class ShownMatch(NamedTuple):
    number: int
    faults: list[ShownFault]
    output: str


@dataclass(frozen=True)
class Feedback:
    event: str
    is_finished: bool
    rows: list[Row]  # of the standings
    result: AuthorResult
    profile: Profile | None
    mark: float | None
    baselines: dict[str, tuple[str, Margin | None]]  # these two by the names shown
    opponents: list[tuple[str, Versus]]
    start_output: str
    matches: list[ShownMatch]


def feedback(event: StoredEvent, anonymous: bool) -> Iterator[Feedback]:
    profiles = Profiles()
    standings, baselines, results, members, _ = class_results(event, profiles.add)
    aliases = make_aliases(event) if anonymous else {}
    for baseline in baselines:
        if not baseline.version:  # a submitted one may be a classmate's
            aliases.pop(baseline.name, None)
    seats = _seats_to_show(event)
    order = [row.bot for row in standings.rows]
    graded = {member.entry for member, _ in members if member.place == "graded"}
    elsewhere = {member.entry for member, _ in members if member.place == "other section"} - graded
    for result in results.values():
        if not result.entry.has_page or result.entry.number in elsewhere:
            continue
        entrant = result.entrant
        start_output = ""
        matches = []
        if entrant and entrant.broken is not None:
            start_output = _text(event.start_log(entrant.name))
        elif entrant:
            matches = [_shown_match(event, match, seat) for match, seat in seats[entrant.name]]
        profile = profiles.of(entrant.name) if entrant and entrant.name in profiles else None
        met = profile.opponents if profile else {}
        yield Feedback(
            event=event.name,
            is_finished=bool(standings.finished),
            rows=standings.rows,
            result=result,
            profile=profile,
            mark=result.mark if result.entry.number in graded else None,
            baselines={
                aliases.get(bot, bot): (verdict, result.margins.get(bot))
                for bot, verdict in result.baselines.items()
            },
            opponents=[(aliases.get(bot, bot), met[bot]) for bot in order if bot in met],
            start_output=start_output,
            matches=matches,
        )


def _seats_to_show(event: StoredEvent) -> defaultdict[str, list[tuple[int, int]]]:
    """For each bot, in one pass: its first matches with a fault, and then its first with output."""
    faulty = defaultdict[str, list[tuple[int, int]]](list)
    printed = defaultdict[str, list[tuple[int, int]]](list)
    for summary in event.summaries():
        logged = event.printed_in(summary.match)
        for number, seat in enumerate(summary.seats):
            kept = faulty[seat.name] if seat.faults else printed[seat.name]
            if (seat.faults or number in logged) and len(kept) < _MOST_MATCHES:
                kept.append((summary.match, number))
    for name, more in printed.items():
        faulty[name] += more
    return faulty


def _shown_match(event: StoredEvent, number: int, seat: int) -> ShownMatch:
    faults = list(_faults(event.record(number), seat))
    return ShownMatch(number, faults, output=_text(event.log(number, seat)))


def _faults(record: Record, seat: int) -> Iterator[ShownFault]:
    if all(fault.seat != seat for fault in record.faults):
        return
    for moment in play_back(record):
        for fault in moment.faults:
            if fault.seat != seat:
                continue
            if fault.kind == "startup":
                yield ShownFault(fault.kind, "start-up", "", fault.detail)
            else:
                where = place_in_match(fault.deal, fault.move)
                yield ShownFault(fault.kind, where, str(moment.game.view(seat)), fault.detail)


def _text(log: Log) -> str:
    return "".join(chunk.text for chunk in log)
