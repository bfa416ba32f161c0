"""A sound heuristic: give each legal move a score, and make the best."""

from swoop import Bot, Move, View


class Greedy(Bot):
    def choose(self, view: View) -> Move:
        return max(view.legal, key=lambda move: score(move, view))


def score(move: Move, view: View) -> float:
    if move.kind == "flip":
        # A blind card is safe on a high pile or none, and better than nothing on a low one.
        return 60 if view.top is None or view.top >= 12 else -2
    if move.kind != "play":
        return -3
    if move.rank in view.rules.swoop_ranks:
        return -1  # keep it for when nothing else will go
    swoops = view.pile.count(move.rank) + move.count >= view.rules.swoop_set
    # Shed high cards first, as many as will go, and dig for the mystery cards.
    return 20 * swoops + 3 * move.rank + move.count + 2 * move.face_up
