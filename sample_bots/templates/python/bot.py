"""A Swoop bot. It gives each legal move a score, and makes the best. Start by changing `score`.

view.hand, view.pile     your cards, lowest first; the pile, bottom card first
view.top                 the top of the pile, or None
view.me, view.seats      .hand_size, .face_up, .mystery and .total: yours, and everyone's
move.kind                "play", "flip", "pickup" or "done"
move.rank, move.count    of a play; .hand and .face_up say where its cards come from
"""

from swoop import Bot, Move, View


class MyBot(Bot):
    def choose(self, view: View) -> Move:
        # print() is safe, and print(view) shows the position. For chance, use self.rng.
        return max(view.legal, key=lambda move: self.score(move, view))

    def score(self, move: Move, view: View) -> float:
        if move.kind != "play":
            return -2 if move.kind == "flip" else -3
        if move.rank in view.rules.swoop_ranks:
            return -1  # it goes on anything, so keep it for when nothing else will
        # High cards are the hardest to get rid of, so shed them first, and as many as will go.
        return 3 * move.rank + move.count
