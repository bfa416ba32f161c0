"""illegal x1 plays on: done is illegal"""

from swoop import Bot, Move


class Faulty(Bot):
    slipped = False

    def choose(self, view):
        slipped, self.slipped = self.slipped, True
        return view.legal[0] if slipped else Move.parse("done")
