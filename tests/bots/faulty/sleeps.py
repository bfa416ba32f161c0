"""timeout x3 forfeit: no move within turn_ms"""

import time

from swoop import Bot


class Faulty(Bot):
    def choose(self, view):
        time.sleep(600)
