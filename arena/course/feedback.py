"""All that goes on one author's page. It holds nothing private of anyone else."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arena.counting.effects import basis_of_mark, mark_in_words, row_in_words
from arena.course.class_results import Result, class_results
from arena.records import Baseline, Log, Record
from arena.results.aliases import as_shown, make_aliases
from arena.results.margins import Margin
from arena.results.marks import mark, out_of
from arena.results.profiles import Profile, Profiles, Versus
from arena.results.replay.playback import play_back
from arena.results.standings.rows import Row
from arena.store.match_log import MatchLog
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


class ShownBaseline(NamedTuple):
    verdict: str
    margin: Margin | None
    earned: float | None  # these two are None if it carries no marks
    out_of: float | None


@dataclass(frozen=True)
class Feedback:
    event: str
    is_finished: bool
    rows: list[Row]  # of the standings
    result: Result
    public_name: str | None  # if that is not their bot's own
    what_counts: str  # these two in words
    mark: str | None
    profile: Profile | None
    people: list[int]  # whose page it is
    baselines: dict[str, ShownBaseline]  # these two by the names shown
    opponents: list[tuple[str, Versus]]
    start_output: str
    matches: list[ShownMatch]


def feedback(
    event: MatchLog, anonymous: bool = False, real_names: bool = False
) -> Iterator[Feedback]:
    profiles = Profiles()
    standings, baselines, _, results = class_results(event, profiles.add)
    aliases = make_aliases(event) if anonymous else {}
    for baseline in baselines:
        if not baseline.version:  # a submitted one may be a classmate's
            aliases.pop(baseline.name, None)
    shown = event.names_in(as_shown(event, aliases, real_names))
    public = {} if real_names else event.names_in(event.as_public())
    seats = _seats_to_show(event)
    order = [row.bot for row in standings.rows]
    for alike in _by_page(results):
        result = alike[0]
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
            public_name=public.get(entrant.name) if entrant else None,
            what_counts=row_in_words(result.counts, result.counts.due.terms.zone),
            mark=_mark(result, event.settings.baselines),
            profile=profile,
            people=[one.person.number for one in alike],
            baselines={
                shown.get(bot, bot): _shown_baseline(bot, result, event.settings.baselines)
                for bot in result.baselines
            },
            opponents=[(shown.get(bot, bot), met[bot]) for bot in order if bot in met],
            start_output=start_output,
            matches=matches,
        )


def _mark(result: Result, baselines: Sequence[Baseline]) -> str | None:
    in_time = mark(result.counts.status, result.baselines, baselines, 0)
    if result.mark is None or in_time is None or result.out_of is None:
        return None
    return mark_in_words(result.counts, result.mark, in_time, result.out_of)


def _shown_baseline(name: str, result: Result, baselines: Sequence[Baseline]) -> ShownBaseline:
    alone = [one for one in baselines if one.name == name and result.mark is not None]
    earned = mark(result.counts.status, result.baselines, alone, 0)
    return ShownBaseline(result.baselines[name], result.margins.get(name), earned, out_of(alone))


def _by_page(results: Sequence[Result]) -> list[list[Result]]:
    """A team shares one, but for any of its members for whom something else counts."""
    pages = defaultdict[object, list[Result]](list)
    for result in results:
        counts = result.counts
        has_sent = counts.hand_in or counts.hand_ins
        if result.member.place == "graded" or (result.member.place == "stranger" and has_sent):
            what_counts = (counts.hand_in, counts.is_carried, basis_of_mark(counts))
            pages[result.author, what_counts, result.mark].append(result)
    return list(pages.values())


def _seats_to_show(event: MatchLog) -> defaultdict[str, list[tuple[int, int]]]:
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


def _shown_match(event: MatchLog, number: int, seat: int) -> ShownMatch:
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
