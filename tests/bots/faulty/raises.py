"""error x3 forfeit: ZeroDivisionError"""

from swoop import Bot


class Faulty(Bot):
    def choose(self, view):
        return 1 / 0
