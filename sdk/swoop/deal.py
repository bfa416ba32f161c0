"""One deal of Swoop: the referee's implementation of the moves in docs/reference/rules.md.

Always true:
- The pile never rises, holds no swoop card, and has fewer than `swoop_set` cards of any rank.
- `legal` is not empty until the deal is over.
- `_holdings`, `_uncovered` and `_left` are counts of the three lists of cards, kept for speed.
"""

from collections.abc import Sequence

from swoop.cards import Cards, Rank
from swoop.events import Moved
from swoop.moves import DONE, FLIP, PICKUP, IllegalMove, Move
from swoop.play_tables import IN_HAND, tables_for
from swoop.refusals import why_illegal
from swoop.rules import Rules
from swoop.view import Seat, View


class Deal:
    """Every card of one deal, hidden ones too. Read its attributes; change it only by `step`."""

    __slots__ = (
        "_face_up",
        "_hands",
        "_holdings",
        "_left",
        "_mystery",
        "_tables",
        "_uncovered",
        "legal",
        "may_join",
        "must_beat",
        "over",
        "pile",
        "quiet",
        "rules",
        "stalled",
        "to_move",
    )

    def __init__(
        self,
        rules: Rules,
        cards: Sequence[Cards],
        to_move: int = 0,
        *,
        pile: Sequence[Rank] = (),
        must_beat: Rank | None = None,
        may_join: Rank | None = None,
        quiet: int = 0,
    ) -> None:
        self.rules = rules
        self.to_move = to_move
        self.pile = list(pile)
        self.must_beat = must_beat
        self.may_join = may_join
        self.quiet = quiet
        self.over = False
        self.stalled = False
        self._tables = tables_for(rules)
        self._hands = [sorted(held.hand) for held in cards]
        self._face_up = [list(held.face_up) for held in cards]
        self._mystery = [list(held.mystery) for held in cards]
        self._holdings = [_count_holdings(held) for held in cards]
        self._uncovered = [held.face_up.count(None) - held.mystery.count(None) for held in cards]
        self._left = [_count_cards(held) for held in cards]
        self.legal: tuple[Move, ...] = self._list_legal()

    def copy(self) -> "Deal":
        """An independent copy."""
        twin = object.__new__(Deal)
        twin._hands = [hand[:] for hand in self._hands]
        twin._face_up = [slots[:] for slots in self._face_up]
        twin._mystery = [slots[:] for slots in self._mystery]
        twin._holdings = [holdings[:] for holdings in self._holdings]
        twin._left = self._left[:]
        twin._uncovered = self._uncovered[:]
        twin._tables = self._tables
        twin.pile = self.pile[:]
        twin.rules = self.rules
        twin.legal = self.legal
        twin.to_move = self.to_move
        twin.must_beat = self.must_beat
        twin.may_join = self.may_join
        twin.quiet = self.quiet
        twin.over = self.over
        twin.stalled = self.stalled
        return twin

    def __getstate__(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.__slots__ if name != "_tables"}

    def __setstate__(self, state: dict[str, object]) -> None:
        for name, value in state.items():
            setattr(self, name, value)
        self._tables = tables_for(self.rules)

    @property
    def players(self) -> int:
        return len(self._left)

    @property
    def left(self) -> tuple[int, ...]:
        """How many cards of every kind each seat still has."""
        return tuple(self._left)

    def view(self, seat: int | None = None) -> View:
        """What a seat can see; by default, the seat to move. It has no history and no totals."""
        seats = range(self.players)
        seat = self.to_move if seat is None else seats[seat]  # a negative one counts from the end
        return View(
            rules=self.rules,
            seat=seat,
            deal=0,
            hand=self.hand(seat),
            pile=tuple(self.pile),
            must_beat=self.must_beat,
            may_join=self.may_join,
            quiet=self.quiet,
            seats=tuple(map(self.seat, seats)),
            legal=self.legal if seat == self.to_move else (),
            history=(),
        )

    def cards(self, seat: int) -> Cards:
        """All that a seat has now."""
        return Cards(self.hand(seat), tuple(self._face_up[seat]), tuple(self._mystery[seat]))

    def hand(self, seat: int) -> tuple[Rank, ...]:
        """A seat's hand, lowest first."""
        return tuple(self._hands[seat])

    def seat(self, seat: int, total: int = 0) -> Seat:
        """What everyone can see of a seat."""
        hand_size = len(self._hands[seat])
        face_up = tuple(filter(None, self._face_up[seat]))
        return Seat(hand_size, face_up, self._left[seat] - hand_size - len(face_up), total)

    @property
    def points(self) -> tuple[int, ...]:
        """The penalty for the cards that each seat still has: its score, once the deal is over."""
        penalty = self._tables.points
        return tuple(
            sum([penalty[card] for card in (*hand, *face_up, *mystery) if card])
            for hand, face_up, mystery in zip(
                self._hands, self._face_up, self._mystery, strict=True
            )
        )

    def step(self, move: Move) -> Moved:
        """Make a move for the seat `to_move`, or raise IllegalMove and change nothing."""
        if move not in self.legal:
            if self.over:
                raise IllegalMove("the deal is over")
            held = self.cards(self.to_move)
            raise IllegalMove(
                why_illegal(move, self.rules, held, self.pile, self.must_beat, self.may_join)
            )
        seat = self.to_move
        pile = self.pile
        kind = move.kind
        self.must_beat = self.may_join = None
        self.quiet += 1

        if kind == "play":
            self._lay(seat, move)
            cleared = self._swoop_or_pass(move.rank)
            event = Moved(seat, move, None, (), cleared)
        elif kind == "flip":
            card = self._turn_over(seat)
            too_high = pile and card > pile[-1] and card not in self.rules.swoop_ranks
            taken = self._take_pile(seat) if too_high else ()
            pile.append(card)
            cleared = self._swoop_or_pass(card)
            event = Moved(seat, move, card, taken, cleared)
            if self.rules.join_flip and not cleared and self._holdings[seat][card]:
                self.to_move = seat
                self.may_join = card
        elif kind == "pickup":
            if self.rules.free_pickup:
                self.must_beat = pile[-1]
            event = Moved(seat, move, None, self._take_pile(seat))
        else:
            self.to_move = (seat + 1) % len(self._left)
            event = Moved(seat, move)

        if self._left[seat] and self.quiet < self.rules.stall_moves:
            self.legal = self._list_legal()
        else:
            self.over = True
            self.stalled = self._left[seat] > 0
            self.legal = ()
            self.must_beat = self.may_join = None
        return event

    def _list_legal(self) -> tuple[Move, ...]:
        pile = self.pile
        tables = self._tables
        holdings = self._holdings[self.to_move]
        if not pile:
            table = tables.above[self.must_beat] if self.must_beat else tables.empty
        else:
            top = pile[-1]
            by_top = tables.joining if self.may_join else tables.on
            table = by_top[top, pile.count(top)]
        legal: tuple[Move, ...] = ()
        for rank, plays in table:
            if holdings[rank]:
                legal += plays[holdings[rank]]
        if self.may_join:
            return (*legal, DONE)
        if self.must_beat:
            return legal
        may_pick_up = pile and (self.rules.free_pickup or not legal)
        if self._uncovered[self.to_move]:
            legal += (FLIP,)
        if may_pick_up:
            for rank, _ in tables.above[pile[-1]]:
                if holdings[rank]:
                    return (*legal, PICKUP)
        return legal

    def _lay(self, seat: int, play: Move) -> None:
        rank = play.rank
        from_hand = play.hand
        from_table = play.face_up
        if from_hand:
            hand = self._hands[seat]
            first = hand.index(rank)
            del hand[first : first + from_hand]
        if from_table:
            slots = self._face_up[seat]
            for _ in range(from_table):
                slots[slots.index(rank)] = None
            self._uncovered[seat] += from_table
            self.quiet = 0
        self._holdings[seat][rank] -= from_hand * IN_HAND + from_table
        self._left[seat] -= from_hand + from_table
        self.pile += [rank] * (from_hand + from_table)

    def _turn_over(self, seat: int) -> Rank:
        mystery = self._mystery[seat]
        face_up = self._face_up[seat]
        for slot, card in enumerate(mystery):
            if card and not face_up[slot]:
                mystery[slot] = None
                self._uncovered[seat] -= 1
                self._left[seat] -= 1
                self.quiet = 0
                return card
        raise AssertionError("a legal flip has an uncovered card")

    def _take_pile(self, seat: int) -> tuple[Rank, ...]:
        taken = tuple(self.pile)
        self.pile.clear()
        hand = self._hands[seat]
        holdings = self._holdings[seat]
        hand += taken
        hand.sort()
        for card in taken:
            holdings[card] += IN_HAND
        self._left[seat] += len(taken)
        return taken

    def _swoop_or_pass(self, rank: Rank) -> tuple[Rank, ...]:
        """After `rank` lands on the pile: the cards that it clears, if any."""
        pile = self.pile
        rules = self.rules
        if rank in rules.swoop_ranks or pile.count(rank) >= rules.swoop_set:
            cleared = tuple(pile)
            pile.clear()
            self.quiet = 0
            return cleared
        self.to_move = (self.to_move + 1) % len(self._left)
        return ()


def _count_cards(held: Cards) -> int:
    slots = held.face_up + held.mystery
    return len(held.hand) + sum(map(bool, slots))


def _count_holdings(held: Cards) -> list[int]:
    holdings = [0] * (Rank.JOKER + 1)
    for card in held.hand:
        holdings[card] += IN_HAND
    for card in filter(None, held.face_up):
        holdings[card] += 1
    return holdings
