"""error x3 forfeit: [...]"""

from swoop import Bot


class Faulty(Bot):
    def choose(self, view):
        raise ValueError("\x00\udc80" * 100_000)
