"""The smallest bot: any legal move, at random."""

from swoop import Bot, Move, View


class Random(Bot):
    def choose(self, view: View) -> Move:
        # `self.rng` is seeded by the referee, so a match can be played again exactly.
        return self.rng.choice(view.legal)
