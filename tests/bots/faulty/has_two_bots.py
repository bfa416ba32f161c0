"""startup x1 forfeit: more than one bot: One and Two"""

from swoop import Bot


class One(Bot):
    pass


class Two(Bot):
    pass
