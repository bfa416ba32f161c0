"""All that goes on one author's page. It holds nothing private of anyone else."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from arena.course.gradebook import AuthorResult, class_results
from arena.records import Log, Record
from arena.results.aliases import make_aliases
from arena.results.profiles import Profile, Profiles, Versus
from arena.results.replay.playback import play_back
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
    field: int  # how many bots were ranked
    result: AuthorResult
    profile: Profile | None
    baselines: dict[str, str]  # these two by the names shown
    opponents: list[tuple[str, Versus]]
    start_output: str
    matches: list[ShownMatch]


def feedback(event: StoredEvent, anonymous: bool) -> Iterator[Feedback]:
    profiles = Profiles()
    standings, baselines, results = class_results(event, profiles.add)
    aliases = make_aliases(event) if anonymous else {}
    for baseline in baselines:
        if not baseline.version:  # a submitted one may be a classmate's
            aliases.pop(baseline.name, None)
    seats, order = _seats_to_show(event), [row.bot for row in standings.rows]
    in_teams = {
        number
        for one in results.values()
        if one.hand_ins or one.author.listed
        for number in one.author.members
    }
    for result in results.values():
        author, entrant = result.author, result.entrant
        if not result.hand_ins and (
            author.number in in_teams or (author.is_team and not author.members)
        ):
            continue
        name = entrant.name if entrant else ""
        profile = profiles.of(name) if name in profiles else None
        met = profile.opponents if profile else {}
        yield Feedback(
            event.name,
            bool(standings.finished),
            len(order),
            result,
            profile,
            {aliases.get(other, other): verdict for other, verdict in result.baselines.items()},
            [(aliases.get(other, other), met[other]) for other in order if other in met],
            _text(event.start_log(name)) if entrant and entrant.broken is not None else "",
            [
                ShownMatch(match, _faults(event.record(match), seat), _text(event.log(match, seat)))
                for match, seat in (seats[name] if entrant and entrant.broken is None else ())
            ],
        )


def _seats_to_show(event: StoredEvent) -> defaultdict[str, list[tuple[int, int]]]:
    """For each bot, in one pass: its first matches with a fault, and then its first with output."""
    faulty, printed = (defaultdict[str, list[tuple[int, int]]](list) for _ in range(2))
    for summary in event.summaries():
        logged = event.printed_in(summary.match)
        for number, seat in enumerate(summary.seats):
            kept = (faulty if seat.faults else printed)[seat.name]
            if (seat.faults or number in logged) and len(kept) < _MOST_MATCHES:
                kept.append((summary.match, number))
    for name, more in printed.items():
        faulty[name] += more
    return faulty


def _faults(record: Record, seat: int) -> list[ShownFault]:
    if all(fault.seat != seat for fault in record.faults):
        return []
    return [
        ShownFault(fault.kind, "start-up", "", fault.detail)
        if fault.kind == "startup"
        else ShownFault(
            fault.kind,
            place_in_match(fault.deal, fault.move),
            str(moment.game.view(seat)),
            fault.detail,
        )
        for moment in play_back(record)
        for fault in moment.faults
        if fault.seat == seat
    ]


def _text(log: Log) -> str:
    return "".join(chunk.text for chunk in log)
