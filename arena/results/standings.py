"""The standings: each bot's rating beside its counts, and what the reader should know of them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from arena.errors import Invalid, Remedy
from arena.parsing.names import look_alikes, name_key, split_version
from arena.rating.ratings import MIN_TABLES, Rating
from arena.records import Finish, Summary
from arena.results.tally import Tally
from arena.scheduling.points import Score, Scoreboard
from arena.store.events import StoredEvent
from arena.store.registry import Registry
from arena.wording import plural, some

_TIE_NOTE = "~ marks a bot that cannot be told apart from the next one."


class Row(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Its fields are the keys of its JSON."""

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

    def interval(self) -> str:
        low, high = self.elo_low, self.elo_high
        if low is None:
            return "-" if high is None else f"< {high:.0f}"
        return f"> {low:.0f}" if high is None else f"{low:.0f}..{high:.0f}"


class Standings(Struct, frozen=True):
    title: str
    rows: list[Row]
    notes: list[str]
    by_points: bool = False

    def too_close(self) -> set[str]:
        """The bots that cannot be told apart from the one shown below them."""
        return {row.bot for row in self.rows[:-1] if not (row.clear_of_next or self.by_points)}

    def all_notes(self) -> list[str]:
        """With the key to the mark that a table gives those bots."""
        return [_TIE_NOTE] * bool(self.too_close()) + self.notes


def event_standings(
    event: StoredEvent,
    has_points: bool = False,
    anchor: str | None = None,
    by_points: bool = False,
    aliases: Mapping[str, str] | None = None,
    also: Callable[[Summary], None] | None = None,
) -> Standings:
    """`also` is shown each match that counts, so that what it gathers agrees with the table."""
    if by_points and not has_points:
        raise Invalid("Only a Swiss event has points to sort by.", Remedy.SORT_BY_ELO)
    tally, board, alias = Tally(), Scoreboard(), aliases or {}
    for summary in (summary.renamed(alias) for summary in event.rated_summaries()):
        tally.add_summary(summary)
        if has_points:
            board.add(summary.finish())
        if also:
            also(summary)
    rows, notes = _rate(tally, anchor)
    if has_points:
        rows = _with_points(rows, board.scores(), by_points)

    progress, played, entrants = plural(event.planned, "match"), event.played(), event.entrants()
    if played < event.planned:
        progress = f"{played:,} of {progress} played"
    if out := [alias.get(name, name) for name in event.disqualified()]:
        notes.append(f"Disqualified, and left out of every figure: {some(sorted(out))}.")
    if broken := sorted(
        alias.get(one.name, one.name) for one in entrants if one.broken is not None
    ):
        notes.append(f"Could not start, and forfeited every match: {some(broken)}.")
    notes += [f"Protection: {protection}." for protection in event.protections()]
    title = f"{event.name}: {event.settings.format}, {plural(len(entrants), 'bot')}, {progress}"
    return Standings(title, rows, notes, by_points)


def overall_standings(
    like: StoredEvent, events: Sequence[StoredEvent], anchor: str | None = None
) -> Standings:
    """Each version of each bot, across the events that have the same rules as `like`."""
    alike = [event for event in events if event.settings.rules == like.settings.rules]
    tally, labels = Tally(), version_labels(alike)

    for event in alike:
        label = {one.name: labels[one.name, one.program.hash] for one in event.entrants()}
        for summary in event.rated_summaries():
            # Events with one seed have the same deals, so their tables are not independent.
            tally.add_summary(summary.renamed(label), event.seed)
    rows, notes = _rate(tally, anchor and anchor.removeprefix("sample:"))
    if others := [event.name for event in events if event not in alike]:
        notes.append(f"Left out for their other rules: {some(others)}. Name one to rate those.")
    what = f"{plural(len(alike), 'event')} with the rules of {like.name}"
    return Standings(f"{what}: {plural(tally.matches, 'match')}", rows, notes)


def file_standings(
    name: str, finishes: Iterable[Finish], anchor: str | None, prior: bool
) -> Standings:
    tally = Tally()
    for finish in finishes:
        tally.add_finish(finish)
    rows, notes = _rate(tally, anchor, prior)
    if alike := look_alikes(row.bot for row in rows):
        notes.append(f"Rated as different bots, though their names look alike: {some(alike)}.")
    title = f"{name}: {plural(len(rows), 'bot')}, {plural(tally.matches, 'match')}"
    return Standings(title, rows, notes)


def version_labels(events: Sequence[StoredEvent]) -> dict[tuple[str, str], str]:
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


def _rate(tally: Tally, anchor: str | None, prior: bool = True) -> tuple[list[Row], list[str]]:
    from arena.rating.elo import rate  # numpy and scipy are slow to import

    ratings = rate(tally.finishes, anchor, prior)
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
                matches=sums.matches,
                wins=sums.wins,
                tables=rating.tables,
                mean_place=sums.places / sums.matches,
                points_per_deal=sums.points / sums.deals if sums.deals else None,
                faults=sums.faults if sums.deals else None,
                clear_of_next=rating.clear_of_next,
            )
        )
    notes = list(_cautions(ratings))
    if anchor and ratings:
        notes.append(f"{anchor} is fixed at 1500, and the ranges are of the difference from it.")
    if tally.stalled:
        notes.append(f"{tally.stalled:,} of {plural(tally.deals, 'deal')} stalled.")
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
