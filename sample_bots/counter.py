"""Count the cards. `observe` sees every move, so a bot can know which cards are still unseen.

That gives the odds of a blind flip, and shows which ranks are worth waiting with.
"""

from collections import Counter

from swoop import Bot, Dealt, Event, Move, Moved, Rank, View


class CardCounter(Bot):
    def __init__(self) -> None:
        self.unseen = Counter(self.rules.pack(self.players))
        self.picked_up: list[Counter[Rank]] = []  # by seat, and still in that hand

    def observe(self, event: Event) -> None:
        if isinstance(event, Dealt):
            self.unseen = Counter(self.rules.pack(self.players))
            self.unseen.subtract(event.hand + sum(event.face_up, ()))
            self.picked_up = [Counter() for _ in event.face_up]
        elif isinstance(event, Moved):
            held = self.picked_up[event.seat]
            for _ in range(event.move.hand):
                if held[event.move.rank]:
                    held[event.move.rank] -= 1
                elif event.seat != self.seat:
                    self.unseen[event.move.rank] -= 1
            if event.flipped:
                self.unseen[event.flipped] -= 1
            held.update(event.taken)

    def choose(self, view: View) -> Move:
        return max(view.legal, key=lambda move: self.score(move, view))

    def score(self, move: Move, view: View) -> float:
        if move.kind == "flip":
            return 60 - 200 * self.risk(view) * (1 + len(view.pile))
        if move.kind != "play":
            return float("-inf")
        if move.rank in view.rules.swoop_ranks:
            return 22  # it costs 50 to be caught with, so spend it before a low card
        swoops = view.pile.count(move.rank) + move.count >= view.rules.swoop_set
        # A rank with many cards still to come may yet make a swoop, so it can wait.
        return 20 * swoops + 3 * move.rank + move.count + 4 * move.face_up - self.unseen[move.rank]

    def risk(self, view: View) -> float:
        """The chance that a blind card is too high."""
        above = [r for r in Rank if view.top and r > view.top and r not in view.rules.swoop_ranks]
        return sum(self.unseen[rank] for rank in above) / self.unseen.total()
