"""Guess the hidden cards, so that a bot can look ahead."""

import random
from collections import Counter
from functools import partial

from swoop.cards import Cards, Rank
from swoop.deal import Deal
from swoop.dealer import deal_cards
from swoop.events import Dealt, Moved
from swoop.game import Game, game_at
from swoop.inference import read_clues
from swoop.positions import lay_out
from swoop.view import View

_TRIES = 10_000


class Sampler:
    """Games that agree with all that a seat knows on its turn. The true one is among them.

    Making a sampler reads the deal's history, so make one a turn and draw from it many times.
    """

    def __init__(self, view: View) -> None:
        if not view.legal:
            raise ValueError("a Sampler needs the view of the seat that is to move")
        self._view = view
        self._clues = read_clues(view)
        others = [seat for seat in range(len(view.seats)) if seat != view.seat]
        self._others = sorted(others, key=lambda seat: len(self._clues[seat].possible))

        unseen = Counter(view.rules.pack(len(view.seats)))
        unseen.subtract(view.hand + view.pile)
        unseen.subtract(card for seat in view.seats for card in seat.face_up)
        unseen.subtract(card for seat in others for card in self._clues[seat].known)
        for event in view.history:
            if isinstance(event, Moved) and event.cleared:
                unseen.subtract(event.cleared)
        self._unseen = list(unseen.elements())
        wanted = sum(map(self._hidden, others)) + sum(seat.mystery for seat in view.seats)
        if min(unseen.values()) < 0 or len(self._unseen) < wanted:
            raise ValueError("this position has more cards than the pack")

    def deal(self, rng: random.Random) -> Deal:
        """The rest of this deal alone, which is the quickest to play out."""
        hidden, rest = self._draw(rng)
        return self._lay(hidden, rest)

    def game(self, rng: random.Random) -> Game:
        """The whole match: the totals, a view for every seat, and fresh deals to come."""
        view = self._view
        players = len(view.seats)
        hidden, rest = self._draw(rng)
        deal = self._lay(hidden, rest)
        openings: list[Dealt] = []
        opening = view.history[0] if view.history else None
        if isinstance(opening, Dealt):
            openings = [opening] * players
            for seat, cards in hidden.items():
                hand = tuple(sorted(cards + self._clues[seat].shown))
                openings[seat] = Dealt(opening.deal, opening.first, hand, opening.face_up)
        card_source = partial(deal_cards, rng.randbytes(16), players=players, rules=view.rules)
        return game_at(view, deal, openings, card_source)

    def _hidden(self, seat: int) -> int:
        return self._view.seats[seat].hand_size - len(self._clues[seat].known)

    def _draw(self, rng: random.Random) -> tuple[dict[int, list[Rank]], list[Rank]]:
        """Each other seat's hidden cards, and the rest of the unseen ones in random order."""
        for _ in range(_TRIES):
            pool = self._unseen[:]
            rng.shuffle(pool)
            hidden = {seat: self._take(pool, seat) for seat in self._others}
            if all(cards is not None for cards in hidden.values()):
                rng.shuffle(pool)  # any cards that were passed over have gathered at the front
                return {seat: cards or [] for seat, cards in hidden.items()}, pool
        raise ValueError("no deal of the hidden cards agrees with this view's history")

    def _take(self, pool: list[Rank], seat: int) -> list[Rank] | None:
        """Remove from the pool the first cards that suit this seat."""
        clues = self._clues[seat]
        suitable = [card for card in pool if card in clues.possible]
        cards: list[Rank] = []
        for ranks in sorted(clues.needed, key=len):
            if ranks.isdisjoint(cards):
                card = next((card for card in suitable if card in ranks), None)
                if card is None:
                    return None
                suitable.remove(card)
                cards.append(card)
        missing = self._hidden(seat) - len(cards)
        if not 0 <= missing <= len(suitable):
            return None
        cards += suitable[:missing]
        for card in cards:
            pool.remove(card)
        return cards

    def _lay(self, hidden: dict[int, list[Rank]], rest: list[Rank]) -> Deal:
        view = self._view
        at = 0
        cards: list[Cards] = []
        for number, seat in enumerate(view.seats):
            hand = (*self._clues[number].known, *hidden[number]) if number in hidden else view.hand
            cards.append(lay_out(hand, seat.face_up, tuple(rest[at : at + seat.mystery])))
            at += seat.mystery
        return Deal(
            view.rules,
            cards,
            view.seat,
            pile=view.pile,
            must_beat=view.must_beat,
            may_join=view.may_join,
            quiet=view.quiet,
        )
