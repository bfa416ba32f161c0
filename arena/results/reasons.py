"""Why one bot does better than another: where its points went, and where the two part ways."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from arena.records import Record
from arena.results.replay.playback import frames, play_back
from swoop import Cards, Rank, Rules

KINDS = ("swoop cards", "mystery cards", "face-up cards", "hand")
_FORFEITS = "forfeits"
_SHOWN = 3


class Parting(Struct, frozen=True):
    """The first position of a deal at which the two chose differently, with the same cards."""

    match: int  # the new bot's
    deal: int  # these two count from 0
    move: int
    position: str
    new_move: str
    old_move: str
    new_points: int  # that each then took in the deal
    old_points: int


class Why(Struct, frozen=True):
    """Its fields are the keys of its JSON."""

    points: dict[str, dict[str, float]]  # a deal, by bot and then by kind of card
    deals: int  # that both played from the same seat
    parted: int  # of those, how many went another way
    worst: list[Parting]  # for the new bot
    best: list[Parting]


class Reasons:
    def __init__(self, new: str, old: str) -> None:
        self._new, self._old = new, old
        self._points = {new: defaultdict[str, float](float), old: defaultdict[str, float](float)}
        self._matches = self._deals = self._parted = 0
        self._kept = list[Parting]()

    def add(self, one: Record, other: Record) -> None:
        """Two matches with the same cards, in which the two bots have each other's seats."""
        for record in (one, other):
            self._count_points(record)
        self._deals += min(len(one.deals), len(other.deals))
        found = list(self._partings(one, other))
        self._parted += len(found)
        distinct = {one.position: one for one in [*found, *self._kept]}.values()
        self._kept = sorted(distinct, key=lambda it: it.old_points - it.new_points)
        del self._kept[_SHOWN:-_SHOWN]

    def result(self) -> Why:
        has_forfeits = any(_FORFEITS in sums for sums in self._points.values())
        kinds = [*KINDS, *[_FORFEITS] * has_forfeits]
        points = {
            bot: {kind: sums[kind] / self._matches for kind in kinds}
            for bot, sums in self._points.items()
        }
        worst = [one for one in self._kept[:_SHOWN] if one.new_points > one.old_points]
        best = [one for one in self._kept[::-1][:_SHOWN] if one.new_points < one.old_points]
        return Why(points, self._deals, self._parted, worst, best)

    def _count_points(self, record: Record) -> None:
        """Each match counts alike, as in the margin, so that the kinds add up to that."""
        self._matches += 1
        ends = [frame.cards for frame in frames(record) if frame.scored]
        for number, seat in enumerate(record.seats):
            if (sums := self._points.get(seat.name)) is None:
                continue
            for cards in ends:
                for kind, card in _kinds(cards[number], record.rules):
                    sums[kind] += record.rules.points(card) / len(ends)
            if number in record.forfeits:
                sums[_FORFEITS] += (max(record.totals) - record.totals[number]) / len(ends)

    def _partings(self, one: Record, other: Record) -> Iterator[Parting]:
        for deal, (ours, theirs) in enumerate(zip(one.deals, other.deals, strict=False)):
            steps = enumerate(zip(ours.steps(), theirs.steps(), strict=False))
            number, pair = next(((n, pair) for n, pair in steps if pair[0] != pair[1]), (0, None))
            if not pair or one.seats[seat := pair[0][0]].name not in self._points:
                continue
            order = 1 if one.seats[seat].name == self._new else -1
            (new, old), ((_, new_move), (_, old_move)) = (one, other)[::order], pair[::order]
            moment = next(m for m in play_back(new) if (m.deal, m.number) == (deal, number))
            moves = str(new_move), str(old_move)
            points = new.deals[deal].points[seat], old.deals[deal].points[seat]
            yield Parting(new.match, deal, number, str(moment.game.view()), *moves, *points)


def _kinds(cards: Cards, rules: Rules) -> Iterator[tuple[str, Rank]]:
    """A mystery card counts as one whatever it is, since no bot chose to keep it."""
    yield from (("mystery cards", card) for card in cards.mystery if card)
    for kind, run in (("face-up cards", cards.face_up), ("hand", cards.hand)):
        for card in filter(None, run):
            yield "swoop cards" if card in rules.swoop_ranks else kind, card
