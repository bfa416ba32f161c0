"""The Swoop SDK: all that a bot's author imports.

    from swoop import Bot, Move, View

    class Shedder(Bot):
        def choose(self, view: View) -> Move:
            return self.rng.choice(view.legal)

The names below, `swoop.testing`, `swoop.fast` and `swoop.rl` are the public interface.
"""

from swoop.bot import Bot
from swoop.cards import Cards, Rank
from swoop.deal import Deal
from swoop.decisions import read_decisions
from swoop.evaluation import Evaluation, evaluate
from swoop.events import Dealt, Event, Moved, Scored
from swoop.game import Game
from swoop.moves import IllegalMove, Move
from swoop.rules import Rules
from swoop.sampler import Sampler
from swoop.simulation import play_match
from swoop.view import Seat, View

__all__ = [
    "Bot",
    "Cards",
    "Deal",
    "Dealt",
    "Evaluation",
    "Event",
    "Game",
    "IllegalMove",
    "Move",
    "Moved",
    "Rank",
    "Rules",
    "Sampler",
    "Scored",
    "Seat",
    "View",
    "evaluate",
    "play_match",
    "read_decisions",
]
