"""error x3 forfeit: EOFError"""

from swoop import Bot, Move


class Faulty(Bot):
    def choose(self, view):
        return Move.parse(input())
