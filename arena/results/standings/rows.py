"""The standings: each bot's rating beside its counts, and what the reader should know of them."""

import operator
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from arena.rating.ratings import MEAN, MIN_TABLES, Fit, Rating, is_level, ranks_with_ties
from arena.records import Entrant
from arena.results.standings.tally import Tally
from arena.results.standings.tie_breaks import DecidedBy
from arena.wording import ordinal, plural, some

_TIE_NOTE = "~ marks a bot that cannot be told apart from the next one."
_MOST_NAMED = 16
PLAIN_SCORE = "Elo with no allowance for the luck of a cut"


class Row(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Its fields are the keys of its JSON."""

    rank: int | None  # None for a bot that cannot win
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
    stage: int | None  # None unless they are one event's
    reached: str | None = None  # these two only where getting further counts
    score: float | None = None  # what orders those that got as far, if not `elo`
    provisional: bool | None = None  # only on a ladder
    author: str | None
    decided_by: DecidedBy | None  # the tie-break that put it above the next row
    score_low: float | UnsetType | None = UNSET  # these two only if `score` is of fewer matches
    score_high: float | UnsetType | None = UNSET
    through: bool | None = None  # only in the standings of a stage that has ended
    note: str | UnsetType | None = UNSET  # only in a league

    def deciding(self) -> "Row":
        """For its range and its bar: with Score in the place of Elo, if that has its own range."""
        if self.score is None or self.score_low is UNSET or self.score_high is UNSET:
            return self
        return replace(self, elo=self.score, elo_low=self.score_low, elo_high=self.score_high)

    def shown_rank(self) -> str:
        return "-" if self.rank is None else str(self.rank)

    def placed_among(self, rows: "Sequence[Row]") -> str:
        """Such as "3rd of 10"."""
        if self.rank is None:
            return "Not ranked"
        return f"{ordinal(self.rank)} of {sum(row.rank is not None for row in rows)}"

    def per_deal(self) -> str:
        return "-" if self.points_per_deal is None else f"{self.points_per_deal:.1f}"

    def shown_score(self) -> str:
        """A share of rivals beaten, or a rating."""
        if self.score is None:
            return ""
        return f"{self.score:.0%}" if 0 <= self.score <= 1 else f"{self.score:.0f}"

    def interval(self) -> str:
        low, high = self.elo_low, self.elo_high
        if low is None:
            return "-" if high is None else f"< {high:.0f}"
        if low == high == MEAN:
            return "fixed"
        return f"> {low:.0f}" if high is None else f"{low:.0f}..{high:.0f}"


class Standings(Struct, frozen=True):
    title: str
    rows: list[Row]
    notes: list[str]
    by_points: bool = False
    finished: bool | None = None  # None unless they are one event's
    decided: frozenset[str] = frozenset()  # whose place above the next is not a matter of Elo
    play_on: tuple[int, int] | None = None  # rounds and bots, if the top is too close to call
    prizes: int = 0
    tie_breaks: dict[str, str] = {}  # in words, for each row that has `decided_by`
    next_stage: str | None = None  # if they are those of a stage that ended in a cut

    def too_close(self) -> set[str]:
        """The bots that cannot be told apart from the one shown below them."""
        close = {row.bot for row in self.rows[:-1] if not (row.clear_of_next or self.by_points)}
        return close - self.decided

    def verdict(self) -> str | None:
        """Who won an event, or went through a cut, in a sentence."""
        if self.next_stage:
            through = [row.bot for row in self.rows if row.through]
            return f"Through to {self.next_stage}: {some(through, _MOST_NAMED)}."
        ranked = [at for at, row in enumerate(self.rows) if row.rank is not None]
        if self.finished is None or not ranked:
            return None
        if all(self.rows[at].forfeits == self.rows[at].matches for at in ranked):
            return "No winner: every bot forfeited every match."
        first = [row.bot for row in self.rows if row.rank == 1]
        if len(first) > 1:
            return f"Level at the top: {some(first, 3)}."
        close = ""
        if len(ranked) > 1:
            down_to_second = {row.bot for row in self.rows[ranked[0] : ranked[1]]}
            if down_to_second <= self.too_close():
                close = f", but too close to call with {self.rows[ranked[1]].bot}"
        return f"{'Winner' if self.finished else 'Leading'}: {first[0]}{close}."

    def awards(self) -> list[str]:
        """Each prize's winner, and whether it could be told apart from the next."""
        ranked = [(at, row) for at, row in enumerate(self.rows) if row.rank is not None]
        if not self.finished or all(row.forfeits == row.matches for _, row in ranked):
            return []
        awards = []
        for place, (at, row) in enumerate(ranked[: self.prizes], 1):
            award = f"{ordinal(place)} prize: {row.bot}"
            if row.author:
                award += f", by {row.author}"
            if place < len(ranked):
                next_at, below = ranked[place]
                is_clear = any(one.clear_of_next for one in self.rows[at:next_at])
                award += f". It can{'' if is_clear else 'not'} be told apart from {below.bot}"
            awards.append(f"{award}.")
        return awards

    def qualifications(self) -> list[str]:
        """The notes, for a form that has no title to say that the event is unfinished."""
        if self.finished is False:
            return [f"Unfinished: {self.title}.", *self.notes]
        return [*self.notes, *self.awards()]

    def all_notes(self) -> list[str]:
        """The notes, after one that explains the ~ of a table, if any bot has that mark."""
        if self.too_close():
            return [_TIE_NOTE, *self.notes]
        return list(self.notes)


def above_cut(rows: Sequence[Row]) -> str | None:
    """The bot under which the line of a stage's cut is drawn."""
    out = (at for at, row in enumerate(rows) if row.rank is not None and not row.through)
    above = [row.bot for row in rows[: next(out, 0)] if row.through]
    return above[-1] if above else None


def without_ranks(standings: Standings, unranked: Collection[str]) -> Standings:
    """These bots keep their rows, but lose their ranks. The others close up."""
    names = [row.bot for row in standings.rows if row.bot in unranked]
    if not names:
        return standings
    ranked = [row for row in standings.rows if row.bot not in unranked]
    ranks = ranks_with_ties([row.rank for row in ranked], operator.eq)
    by_bot = {row.bot: rank for row, rank in zip(ranked, ranks, strict=True)}
    rows = [replace(row, rank=by_bot.get(row.bot)) for row in standings.rows]
    notes = [*standings.notes, f"Rated, but not ranked: {some(names)}."]
    return replace(standings, rows=rows, notes=notes)


def rated_rows(
    tally: Tally,
    bots: Mapping[str, Entrant],
    anchor: str | None,
    prior: float = 1.0,
    selected: bool = False,
    ranged: Collection[str] | None = None,
) -> tuple[Fit, list[Row], list[str]]:
    from arena.rating.elo import fit_elo  # numpy is slow to import

    fit = fit_elo(tally.finishes, anchor, prior, selected, ranged)
    ratings = fit.ratings
    rows: list[Row] = []
    ranks = ranks_with_ties([rating.plain for rating in ratings], is_level)
    for rank, rating in zip(ranks, ratings, strict=True):
        sums = tally.sums[rating.bot]
        rows.append(
            Row(
                rank=rank,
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
                hash=bots[rating.bot].program.identity if bots else None,
                version=(bots[rating.bot].version or None) if bots else None,
                draws=sums.draws,
                stage=None,
                author=(bots[rating.bot].author or None) if bots else None,
                decided_by=None,
            )
        )
    notes = list(_cautions(ratings))
    if anchor and ratings:
        notes.append(f"{anchor} is fixed at 1500, and the ranges are of the difference from it.")
    if tally.stalled:
        notes.append(f"{tally.stalled:,} of {plural(tally.deals, 'deal')} stalled.")
    return fit, rows, notes


def plain_scores(fit: Fit, bots: Collection[str]) -> dict[str, float]:
    """The plain fit's Elo of these bots, if the Elo that is shown would order them otherwise."""
    ratings = [rating for rating in fit.ratings if rating.bot in bots]
    agree = all(
        is_level(one.elo, below.elo) if is_level(one.plain, below.plain) else one.elo > below.elo
        for one, below in pairwise(ratings)
    )
    return {} if agree else {rating.bot: rating.plain for rating in ratings}


def _cautions(ratings: Sequence[Rating]) -> Iterator[str]:
    """What the data cannot say, in words."""
    if few := [rating.bot for rating in ratings if rating.tables < MIN_TABLES]:
        who = "every bot" if len(few) == len(ratings) else some(few)
        yield f"Too few tables for a range (under {MIN_TABLES}): {who}."
    if best := [rating.bot for rating in ratings if rating.extreme > 0]:
        yield f"Won all or nearly all, so there is no upper bound: {some(best)}."
    if worst := [rating.bot for rating in ratings if rating.extreme < 0]:
        yield f"Lost all or nearly all, so there is no lower bound: {some(worst)}."
    should_have_range = (
        rating for rating in ratings if rating.tables >= MIN_TABLES and not rating.extreme
    )
    if any(rating.low is None and rating.high is None for rating in should_have_range):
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
