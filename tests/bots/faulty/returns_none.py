"""error x3 forfeit: returned None, which is not a Move"""

from swoop import Bot


class Faulty(Bot):
    def choose(self, view):
        self.move = view.legal[0]
