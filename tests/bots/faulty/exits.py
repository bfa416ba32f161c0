"""crash x1 forfeit: exit status 3"""

import sys

from swoop import Bot


class Faulty(Bot):
    def choose(self, view):
        sys.exit(3)
