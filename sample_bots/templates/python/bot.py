"""A Swoop bot. It gives each legal move a score, and makes the best. Start by changing `score`.

view.hand, view.pile     your cards, lowest first; the pile, bottom card first
view.top                 the top of the pile, or None
view.me, view.seats      .hand_size, .face_up, .mystery and .total: yours, and everyone's
move.kind                "play", "flip", "pickup" or "done"
move.rank, move.count    of a play; .hand and .face_up say where its cards come from
self.params              the numbers in bot.yaml, if there is one beside this file
"""

from swoop import Bot, Move, View


class MyBot(Bot):
    def choose(self, view: View) -> Move:
        # print() is safe, and print(view) shows the position. For chance, use self.rng.
        return max(view.legal, key=lambda move: self.score(move, view))

    def score(self, move: Move, view: View) -> float:
        if move.kind == "flip" and view.top is None:
            return -2 + self.params.get("safe_flip", 0)  # on no pile, no card is too high
        if move.kind != "play":
            return -2 if move.kind == "flip" else -3
        if move.rank in view.rules.swoop_ranks:
            # It goes on anything, so keep it for when nothing else will.
            return -1 + self.params.get("swoop_card", 0)
        # High cards are the hardest to get rid of, so shed them first, and as many as will go.
        return 3 * move.rank + move.count + self.params.get("face_up", 0) * move.face_up
