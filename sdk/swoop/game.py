"""A whole match: deals one after another, the totals, and what each seat is told."""

import copy
import secrets
from collections.abc import Callable, Collection, Sequence
from functools import partial

from swoop.cards import Cards
from swoop.deal import Deal
from swoop.dealer import deal_cards, table_secret
from swoop.events import Dealt, Event, Moved, Scored
from swoop.messages import Turn
from swoop.moves import Move
from swoop.rules import Rules, or_classic
from swoop.view import View

CardSource = Callable[[int], Sequence[Cards]]  # a deal's number in, each seat's cards out


class Game:
    """A match to the target, hidden cards and all. The next deal starts as soon as one ends."""

    _most_deals: int | None = None  # it ends after that many, even short of the target

    def __init__(
        self, players: int, rules: Rules | None = None, *, seed: int | str | None = None
    ) -> None:
        """With a `seed`, the deals are those of `arena match --seed`."""
        rules = or_classic(rules)
        secret = table_secret(secrets.token_hex(16) if seed is None else str(seed), 1)
        self._begin(players, rules, partial(deal_cards, secret, players=players, rules=rules))

    def _begin(self, players: int, rules: Rules, card_source: CardSource) -> None:
        self.rules = rules
        self.players = players
        self.totals = (0,) * players
        self._card_source = card_source
        self._untold: list[list[Event]] = [[] for _ in range(players)]
        self._start_deal(0)

    @property
    def over(self) -> bool:
        """Whether the match has ended."""
        return self.deal.over

    @property
    def to_move(self) -> int:
        """The seat whose turn it is."""
        return self.deal.to_move

    @property
    def legal(self) -> tuple[Move, ...]:
        """The moves open to that seat."""
        return self.deal.legal

    @property
    def places(self) -> tuple[int, ...]:
        """Each seat's place by the totals so far. Equal totals share a place."""
        return places(self.totals)

    def step(self, move: Move) -> Moved:
        """Make a move for the seat `to_move`, or raise IllegalMove and change nothing."""
        deal = self.deal
        event = deal.step(move)
        self._history.append(event)
        if deal.over:
            self._score()
        else:
            self._seats[event.seat] = deal.seat(event.seat, self.totals[event.seat])
        return event

    def view(self, seat: int | None = None) -> View:
        """What a seat knows; by default, the seat to move."""
        deal = self.deal
        if seat is None:
            seat = deal.to_move
        return View(  # by position, which is quicker
            self.rules,
            seat,
            self.deal_number,
            deal.hand(seat),
            tuple(deal.pile),
            deal.must_beat,
            deal.may_join,
            deal.quiet,
            tuple(self._seats),
            deal.legal if seat == deal.to_move else (),
            tuple(self._history_of(seat)),
        )

    def news(self, seat: int) -> tuple[Event, ...]:
        """The events that a seat has seen since the last call for that seat."""
        told = self._told[seat]
        if told:  # of this deal already, so nothing of an earlier one is left
            self._told[seat] = len(self._history)
            return tuple(self._history[told:])
        events = tuple(self._gather_news(seat))
        self._untold[seat].clear()
        return events

    def copy(self) -> "Game":
        """An independent copy, with the same deals to come."""
        twin = copy.copy(self)
        twin.deal = self.deal.copy()
        twin._seats = self._seats[:]
        twin._history = self._history[:]
        twin._untold = [news[:] for news in self._untold]
        twin._told = self._told[:]
        return twin

    def _history_of(self, seat: int) -> list[Event]:
        """The seats share one list, since only its first event differs between them."""
        if self._openings:
            self._history[0] = self._openings[seat]
        return self._history

    def _gather_news(self, seat: int) -> list[Event]:
        self._untold[seat] += self._history_of(seat)[self._told[seat] :]
        self._told[seat] = len(self._history)
        return self._untold[seat]

    def _start_deal(self, number: int) -> None:
        self.deal_number = number
        deal = Deal(self.rules, self._card_source(number), to_move=number % self.players)
        self.deal = deal
        self._look_at_seats()
        face_up = tuple(seat.face_up for seat in self._seats)
        self._openings = [
            Dealt(number, deal.to_move, deal.hand(seat), face_up) for seat in range(self.players)
        ]
        self._history: list[Event] = [self._openings[0]]
        self._told = [0] * self.players  # how much of the history is in each seat's news

    def _score(self) -> None:
        scored = Scored(self.deal.points, self.deal.stalled)
        self.totals = tuple(map(sum, zip(self.totals, scored.points, strict=True)))
        self._history.append(scored)
        if max(self.totals) < self.rules.target and self.deal_number + 1 != self._most_deals:
            for seat in range(self.players):
                self._gather_news(seat)
            self._start_deal(self.deal_number + 1)
        else:
            self._look_at_seats()

    def _look_at_seats(self) -> None:
        self._seats = [self.deal.seat(seat, total) for seat, total in enumerate(self.totals)]


def game_with(card_source: CardSource, players: int, rules: Rules) -> Game:
    """A game whose cards come from a table's secret, or a test's script."""
    game = object.__new__(Game)
    game._begin(players, rules, card_source)
    return game


def recorded_game(deals: Sequence[Sequence[Cards]], players: int, rules: Rules) -> Game:
    """A game of these deals and no more, since a record may end before its match does."""
    game = game_with(lambda number: deals[number], players, rules)
    game._most_deals = len(deals)
    return game


def game_at(view: View, deal: Deal, openings: list[Dealt], card_source: CardSource) -> Game:
    """A game in mid-deal, as `view` sees it. `openings` is by seat, or empty if none is known."""
    game = object.__new__(Game)
    game.rules = view.rules
    game.players = len(view.seats)
    game.deal_number = view.deal
    game.deal = deal
    game.totals = tuple([seat.total for seat in view.seats])
    game._card_source = card_source
    game._seats = list(view.seats)
    game._openings = openings
    game._history = list(view.history)
    game._untold = [[] for _ in view.seats]
    game._told = [len(view.history)] * game.players
    return game


def next_turn(game: Game, id: int, bank_ms: int) -> Turn:
    """The request to the seat that is to move. It holds that seat's view, and takes its news."""
    deal = game.deal
    return Turn(  # by position, which is quicker
        id,
        game.deal_number,
        bank_ms,
        deal.hand(deal.to_move),
        tuple(deal.pile),
        deal.must_beat,
        deal.may_join,
        deal.quiet,
        tuple(game._seats),
        game.news(deal.to_move),
        deal.legal,
    )


def places(totals: Sequence[int], forfeits: Collection[int] = ()) -> tuple[int, ...]:
    """One plus the number of seats that did strictly better. Forfeits are level, and last."""
    marks = [(1, 0) if seat in forfeits else (0, total) for seat, total in enumerate(totals)]
    return tuple(1 + sum(other < mark for other in marks) for mark in marks)


def single_deal(players: int, rules: Rules, seed: str) -> Game:
    """The first deal of that seed's match, and no more."""
    game = Game(players, rules, seed=seed)
    game._most_deals = 1
    return game
