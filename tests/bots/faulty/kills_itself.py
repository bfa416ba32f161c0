"""crash x1 forfeit: signal 9"""

import os

from swoop import Bot


class Faulty(Bot):
    def choose(self, view):
        os.kill(os.getpid(), 9)
