"""The standings: each bot's rating beside its counts, and what the reader should know of them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from arena.errors import Invalid, Remedy
from arena.parsing.names import look_alikes
from arena.rating.ratings import MIN_TABLES, Rating
from arena.records import Entrant, Finish, Summary
from arena.results.entrant_versions import version_labels, with_versions
from arena.results.tally import Tally
from arena.scheduling.points import Score, Scoreboard
from arena.store.events import StoredEvent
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
    forfeits: int | None
    hash: str | None
    version: int | None
    draws: int

    def per_deal(self) -> str:
        return "-" if self.points_per_deal is None else f"{self.points_per_deal:.1f}"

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
    finished: bool | None = None  # None unless they are one event's

    def too_close(self) -> set[str]:
        """The bots that cannot be told apart from the one shown below them."""
        return {row.bot for row in self.rows[:-1] if not (row.clear_of_next or self.by_points)}

    def verdict(self) -> str | None:
        """Who won an event, in a sentence."""
        if self.finished is None or not self.rows:
            return None
        if all(row.forfeits == row.matches for row in self.rows):
            return "No winner: every bot forfeited every match."
        first = [row.bot for row in self.rows if row.rank == 1]
        if len(first) > 1:
            return f"Level at the top: {some(first, 3)}."
        close = (
            f", but too close to call with {self.rows[1].bot}"
            if first[0] in self.too_close()
            else ""
        )
        return f"{'Winner' if self.finished else 'Leading'}: {first[0]}{close}."

    def qualifications(self) -> list[str]:
        """The notes, for a form that has no title to say that the event is unfinished."""
        return [f"Unfinished: {self.title}."] * (self.finished is False) + self.notes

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
    entrants = with_versions(event)
    rows, notes = _rate(tally, {alias.get(one.name, one.name): one for one in entrants}, anchor)
    if has_points:
        rows = _with_points(rows, board.scores(), by_points)

    progress, played = plural(event.planned, "match"), event.played()
    if played < event.planned:
        progress = f"{played:,} of {progress} played"
    if out := [alias.get(name, name) for name in event.disqualified()]:
        notes.append(f"Disqualified, and left out of every figure: {some(sorted(out))}.")
    for name, why in sorted(event.disqualified().items()):
        if why and not alias:  # a reason may hold a real name
            notes.append(f"{name} was disqualified: {why}")
    if any(row.forfeits for row in rows):
        notes.append("A forfeit counts as last, and is left out of the points a deal.")
    if broken := sorted(
        alias.get(one.name, one.name) for one in entrants if one.broken is not None
    ):
        notes.append(f"Could not start, and forfeited every match: {some(broken)}.")
    notes += [f"Protection: {protection}." for protection in event.protections()]
    title = f"{event.name}: {event.settings.format}, {plural(len(entrants), 'bot')}, {progress}"
    return Standings(title, rows, notes, by_points, played >= event.planned)


def overall_standings(
    like: StoredEvent, events: Sequence[StoredEvent], anchor: str | None = None
) -> Standings:
    """Each version of each bot, across the events that have the same rules as `like`."""
    alike = [event for event in events if event.settings.rules == like.settings.rules]
    entered = {event: with_versions(event) for event in alike}
    tally, labels = Tally(), version_labels(alike)
    seeds = {event.seed: number for number, event in enumerate(alike)}
    for event, entrants in entered.items():
        label = {one.name: labels[one.name, one.program.hash] for one in entrants}
        for summary in event.rated_summaries():
            # Events with one seed have the same deals, so their tables are not independent.
            tally.add_summary(summary.renamed(label), seeds[event.seed])
    bots = {labels[one.name, one.program.hash]: one for group in entered.values() for one in group}
    rows, notes = _rate(tally, bots, anchor and anchor.removeprefix("sample:"))
    if out := sorted(
        {f"{name} ({event.name})" for event in alike for name in event.disqualified()}
    ):
        notes.append(f"Disqualified, and left out of that event's results: {some(out)}.")
    if others := [event.name for event in events if event not in alike]:
        notes.append(f"Left out for their other rules: {some(others)}. Name one to rate those.")
    what = f"{plural(len(alike), 'event')} with the rules of {like.name}"
    return Standings(f"{what}: {plural(tally.matches, 'match')}", rows, notes)


def file_standings(
    name: str, finishes: Iterable[Finish], remarks: Sequence[str], anchor: str | None, prior: bool
) -> Standings:
    """`remarks` say how the file was read."""
    tally = Tally()
    for finish in finishes:
        tally.add_finish(finish)
    rows, notes = _rate(tally, {}, anchor, prior)
    notes += remarks
    if alike := look_alikes(row.bot for row in rows):
        notes.append(f"Rated as different bots, though their names look alike: {some(alike)}.")
    title = f"{name}: {plural(len(rows), 'bot')}, {plural(tally.matches, 'match')}"
    return Standings(title, rows, notes)


def _rate(
    tally: Tally, bots: Mapping[str, Entrant], anchor: str | None, prior: bool = True
) -> tuple[list[Row], list[str]]:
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
                faults=sums.faults if tally.deals else None,
                clear_of_next=rating.clear_of_next,
                forfeits=sums.forfeits if tally.deals else None,
                hash=bots[rating.bot].program.hash if bots else None,
                version=bots[rating.bot].version or None if bots else None,
                draws=sums.draws,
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
