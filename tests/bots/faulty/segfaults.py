"""crash x1 forfeit: signal 11"""

import ctypes

from swoop import Bot


class Faulty(Bot):
    def choose(self, view):
        ctypes.string_at(0)
