"""Bots that follow expert's rule of thumb, but for one planted flaw."""

from harness import ROOT

# By the habit that a review should name: when the flaw strikes, and what it then plays.
FLAWS = {
    "keeps-swoop-cards": ("is_swoop_card(usual) and ordinary", "ordinary[-1]"),
    "wastes-swoop-cards": ("usual in ordinary and swoop_cards", "swoop_cards[0]"),
    "holds-back": (
        "usual in ordinary and usual.count > 1",
        "Move.play(usual.rank, int(not usual.face_up), int(usual.face_up > 0))",
    ),
    "flips-too-seldom": ("usual.kind == 'flip' and ordinary", "ordinary[-1]"),
    "flips-too-often": ("usual.kind == 'play' and flips and view.pile", "flips[0]"),
    "plays-too-high": (
        "usual in ordinary and ordinary[-1].rank > usual.rank",
        "ordinary[-1]",
    ),
    "leaves-face-up": (
        "usual in ordinary and usual.face_up and from_hand",
        "from_hand[-1]",
    ),
    "plays-too-low": (
        "usual in ordinary and not usual.face_up and from_hand",
        "from_hand[0]",
    ),
    "misses-swoops": (
        "usual in ordinary and completes(usual) and [m for m in ordinary if not completes(m)]",
        "[m for m in ordinary if not completes(m)][-1]",
    ),
}
_EXPERT = (ROOT / "sample_bots/expert.py").read_text().partition("class Expert")[0]
_BOT = """
class Flawed(Bot):
    def __init__(self):
        preset = "open" if self.rules.free_pickup else "classic"
        self.weights = np.array(WEIGHTS[preset].split(), float)

    def choose(self, view):
        is_swoop_card = lambda move: move.kind == "play" and move.rank in view.rules.swoop_ranks
        completes = lambda move: view.pile.count(move.rank) + move.count >= view.rules.swoop_set
        usual = fast.to_move(fast.choose(fast.from_view(view), self.weights))
        by_size = sorted(view.plays, key=lambda move: (move.rank, move.count, move.face_up))
        fullest = list({{move.rank: move for move in by_size}}.values())
        ordinary = [move for move in fullest if not is_swoop_card(move)]
        swoop_cards = [move for move in fullest if is_swoop_card(move)]
        from_hand = [move for move in ordinary if not move.face_up]
        flips = [move for move in view.legal if move.kind == "flip"]
        return {} if {} else usual
"""


def flawed(habit):
    """Its source. With None, it has no flaw."""
    when, what = FLAWS.get(habit, ("False", "usual"))
    return _EXPERT + _BOT.format(what, when)
