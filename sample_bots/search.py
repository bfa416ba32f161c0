"""Look ahead. Guess the hidden cards many times, play each guess out, and see which move does best.

The number of rollouts is fixed, and not set by the clock, so a match can be played again exactly.
"""

from functools import lru_cache

from swoop import Bot, Deal, Move, Rank, Sampler, View

GUESSES = 48
CANDIDATES = 4
ENDGAME = 7  # cards; until someone is down to this many, a rollout is long and mostly noise
TRUST = 2  # points by which the rollouts must beat the rule of thumb


class Search(Bot):
    def __init__(self) -> None:
        self.ranked = lru_cache(maxsize=1 << 15)(self.rank_moves)  # positions recur in rollouts

    def choose(self, view: View) -> Move:
        ranked = self.ranked(view.legal, view.top, view.pile.count(view.top))
        # Try only the best play of each rank, so that the candidates really differ.
        ideas: dict[object, Move] = {}
        for move in ranked:
            ideas.setdefault(move.rank if move.kind == "play" else move.kind, move)
        fewest = min(seat.hand_size + len(seat.face_up) + seat.mystery for seat in view.seats)
        if len(ideas) == 1 or fewest > ENDGAME:
            return ranked[0]

        # Every candidate meets the same guesses, so luck cancels out between them.
        sampler = Sampler(view)
        guesses = [sampler.deal(self.rng) for _ in range(GUESSES)]

        def cost(move: Move) -> float:
            mean = sum(self.roll_out(guess.copy(), move, view.seat) for guess in guesses) / GUESSES
            return mean - TRUST * (move == ranked[0])

        return min(list(ideas.values())[:CANDIDATES], key=cost)

    def roll_out(self, deal: Deal, move: Move, seat: int) -> float:
        """Our points above the average, if everyone follows the rule of thumb after `move`."""
        deal.step(move)
        while not deal.over:
            top = deal.pile[-1] if deal.pile else None
            deal.step(self.ranked(deal.legal, top, deal.pile.count(top) if top else 0)[0])
        points = deal.points
        return points[seat] - sum(points) / len(points)

    def rank_moves(self, legal: tuple[Move, ...], top: Rank | None, run: int) -> list[Move]:
        """The rule of thumb, best first. `run` counts the top rank in the pile."""

        def score(move: Move) -> int:
            if move.kind == "flip":
                return 60 if top in (None, Rank.KING) else -2
            if move.kind != "play":
                return -3
            if move.rank in self.rules.swoop_ranks:
                return 24
            swoops = run * (move.rank == top) + move.count >= self.rules.swoop_set
            return 20 * swoops + 3 * move.rank + move.count + 4 * move.face_up

        return sorted(legal, key=score, reverse=True)
