"""The standings: each bot's rating beside its counts, and what the reader should know of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from arena.intake.names import look_alikes, name_key, split_version
from arena.rating.elo import MIN_TABLES, Rating, rate
from arena.records import Finish
from arena.report.tally import Tally
from arena.report.terminal import counted, some
from arena.scheduling.points import Score, Scoreboard
from arena.store.events import Event
from arena.store.registry import Registry


class Row(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Its fields are the keys of `--format json`."""

    rank: int
    bot: str
    elo: float
    elo_low: float | None
    elo_high: float | None
    matches: int
    wins: int
    tables: int
    mean_place: float
    points_per_deal: float | None
    faults: int | None
    clear_of_next: bool
    points: float | None = None  # these two only in a Swiss event
    opposition: float | None = None


class Standings(Struct, frozen=True):
    title: str
    rows: list[Row]
    notes: list[str]
    by_points: bool = False


def event_standings(
    event: Event,
    anchor: str | None = None,
    by_points: bool = False,
    aliases: Mapping[str, str] | None = None,
) -> Standings:
    tally, alias = Tally(), aliases or {}
    finishes: Iterable[Finish] = tally.of_summaries(s.renamed(alias) for s in event.counted())
    scores = {}
    if event.settings.format == "swiss":
        finishes = list(finishes)
        scores = Scoreboard(finishes).scores()
    rows, notes = _rate(tally, finishes, anchor)
    if scores:
        rows = _with_points(rows, scores, by_points)

    progress, played, entrants = counted(event.planned, "match"), event.played(), event.entrants()
    if played < event.planned:
        progress = f"{played:,} of {progress} played"
    if out := [alias.get(name, name) for name in event.disqualified()]:
        notes.append(f"Disqualified, and left out of every figure: {some(sorted(out))}.")
    if broken := sorted(
        alias.get(one.name, one.name) for one in entrants if one.broken is not None
    ):
        notes.append(f"Could not start, and forfeited every match: {some(broken)}.")
    notes += [f"Protection: {protection}." for protection in event.protections()]
    title = f"{event.name}: {event.settings.format}, {counted(len(entrants), 'bot')}, {progress}"
    return Standings(title, rows, notes, by_points)


def overall_standings(like: Event, events: Sequence[Event], anchor: str | None = None) -> Standings:
    """Each version of each bot, across the events that have the same rules as `like`."""
    alike = [event for event in events if event.settings.rules == like.settings.rules]
    tally, labels = Tally(), version_labels(alike)

    def finishes() -> Iterator[Finish]:
        for event in alike:
            label = {one.name: labels[one.name, one.program.hash] for one in event.entrants()}
            # Events with one seed have the same deals, so their tables are not independent.
            yield from tally.of_summaries((s.renamed(label) for s in event.counted()), event.seed)

    rows, notes = _rate(tally, finishes(), anchor)
    if others := [event.name for event in events if event not in alike]:
        notes.append(f"Left out for their other rules: {some(others)}. Name one to rate those.")
    what = f"{counted(len(alike), 'event')} with the rules of {like.name}"
    return Standings(f"{what}: {counted(tally.matches, 'match')}", rows, notes)


def file_standings(
    name: str, finishes: Iterable[Finish], anchor: str | None, prior: bool
) -> Standings:
    tally = Tally()
    rows, notes = _rate(tally, tally.of_finishes(finishes), anchor, prior)
    if alike := look_alikes(row.bot for row in rows):
        notes.append(f"Rated as different bots, though their names look alike: {some(alike)}.")
    title = f"{name}: {counted(len(rows), 'bot')}, {counted(tally.matches, 'match')}"
    return Standings(title, rows, notes)


def version_labels(events: Sequence[Event]) -> dict[tuple[str, str], str]:
    """By (name, hash). A name with several contents gets its version, or the start of the hash."""
    submitted = Registry(events[0].database).versions()
    numbers = {(one.name, one.program.hash): one.version for one in submitted}
    bases, hashes = {}, defaultdict[str, set[str]](set)
    for entrant in (entrant for event in events for entrant in event.entrants()):
        base, content = split_version(name_key(entrant.name))[0], entrant.program.hash
        bases[entrant.name, content] = base if (base, content) in numbers else entrant.name
        hashes[bases[entrant.name, content]].add(content)

    def label(base: str, content: str) -> str:
        if len(hashes[base]) == 1:
            return base
        number = numbers.get((base, content))
        return f"{base}@{number}" if number else f"{base}#{content[:7]}"

    return {key: label(base, key[1]) for key, base in bases.items()}


def _rate(
    tally: Tally, finishes: Iterable[Finish], anchor: str | None, prior: bool = True
) -> tuple[list[Row], list[str]]:
    ratings = rate(finishes, anchor, prior)
    rows: list[Row] = []
    for rank, rating in enumerate(ratings, 1):
        sums = tally.sums[rating.bot]
        level = rows and abs(rows[-1].elo - rating.elo) < 1e-6
        rows.append(
            Row(
                rank=rows[-1].rank if level else rank,
                bot=rating.bot,
                elo=rating.elo,
                elo_low=rating.low,
                elo_high=rating.high,
                matches=len(sums.places),
                wins=sums.places.count(1),
                tables=rating.tables,
                mean_place=fmean(sums.places),
                points_per_deal=sums.points / sums.deals if sums.deals else None,
                faults=sums.faults if sums.deals else None,
                clear_of_next=rating.clear_of_next,
            )
        )
    notes = list(_cautions(ratings))
    if anchor and ratings:
        notes.append(f"{anchor} is fixed at 1500, and the ranges are of the difference from it.")
    if tally.stalled:
        notes.append(f"{tally.stalled:,} of {counted(tally.deals, 'deal')} stalled.")
    return rows, notes


def _with_points(rows: list[Row], scores: Mapping[str, Score], by_points: bool) -> list[Row]:
    if by_points:  # the sort is stable, so Elo is the last tie-break
        ordered = sorted(rows, key=lambda row: scores[row.bot], reverse=True)
        keys = [(scores[row.bot], row.rank) for row in ordered]
        rows = [
            replace(row, rank=keys.index(key) + 1) for row, key in zip(ordered, keys, strict=True)
        ]
    return [
        replace(row, points=float(scores[row.bot][0]), opposition=float(scores[row.bot][1]))
        for row in rows
    ]


def _cautions(ratings: Sequence[Rating]) -> Iterator[str]:
    """What the data cannot say, in words."""
    if few := [rating.bot for rating in ratings if rating.tables < MIN_TABLES]:
        who = "every bot" if len(few) == len(ratings) else some(few)
        yield f"Too few tables for a range (under {MIN_TABLES}): {who}."
    if best := [rating.bot for rating in ratings if rating.extreme > 0]:
        yield f"Won all or nearly all, so there is no upper bound: {some(best)}."
    if worst := [rating.bot for rating in ratings if rating.extreme < 0]:
        yield f"Lost all or nearly all, so there is no lower bound: {some(worst)}."
    if any(r.tables >= MIN_TABLES and r.low is r.high is None and not r.extreme for r in ratings):
        yield "There are no ranges, since one table is all that links part of the field."
    groups = defaultdict[int, list[str]](list)
    for rating in ratings:
        groups[rating.group].append(rating.bot)
    if len(groups) > 1:
        listed = "; ".join(some(bots, 3) for bots in list(groups.values())[:4])
        yield (
            f"The field is disconnected: {len(groups)} groups never met, and ratings can be "
            f"compared only within one: {listed}{'; ...' if len(groups) > 4 else '.'}"
        )
