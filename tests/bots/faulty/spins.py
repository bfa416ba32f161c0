"""timeout x3 forfeit: no move within turn_ms"""

from swoop import Bot


class Faulty(Bot):
    def choose(self, view):
        for _ in range(10**10):
            pass
