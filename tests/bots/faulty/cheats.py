"""illegal x3 forfeit: you have"""

from swoop import Bot, Move


class Faulty(Bot):
    def choose(self, view):
        return Move.play(13, hand=40)
