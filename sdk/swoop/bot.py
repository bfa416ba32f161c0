"""The class that an author extends."""

import random
from collections.abc import Callable
from contextvars import ContextVar
from typing import Self

from swoop.events import Event
from swoop.moves import Move
from swoop.rules import Rules
from swoop.view import View

_being_seated = ContextVar[tuple[random.Random, int, int, Rules] | None]("seating", default=None)


class Bot:
    """A player. Define `choose`; the rest is optional. Every match gets a new instance.

    `rng`, `seat`, `players` and `rules` are set before your `__init__` runs, which needs no
    arguments in an event, and need not call `super()`.
    """

    rng: random.Random
    seat: int = 0
    players: int = 3
    rules: Rules = Rules()

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        bot = super().__new__(cls)
        bot.rng = random.Random(0)  # so that a bot made by hand, in a test, has one too
        if seating := _being_seated.get():
            _being_seated.set(None)  # so that any bot which this one makes is not given its seat
            bot.rng, bot.seat, bot.players, bot.rules = seating
        return bot

    def choose(self, view: View) -> Move:
        """Return one of `view.legal`."""
        raise NotImplementedError(f"{type(self).__name__} needs a method `choose(self, view)`")

    def observe(self, event: Event) -> None:
        """Follow the match. Called for every event, in order, before the next `choose`."""


def seat_bot(kind: Callable[[], Bot], seat: int, players: int, rules: Rules, seed: int) -> Bot:
    """Make a bot for one match, from its class or from anything else that gives one."""
    seating = random.Random(seed), seat, players, rules
    if isinstance(kind, type) and issubclass(kind, Bot):
        bot = kind.__new__(kind)
        bot.rng, bot.seat, bot.players, bot.rules = seating
        kind.__init__(bot)
        return bot
    token = _being_seated.set(seating)
    try:
        made: object = kind()
    finally:
        _being_seated.reset(token)
    if not isinstance(made, Bot):
        raise TypeError(f"{kind!r} gave {made!r:.80}, which is not a Bot")
    made.rng, made.seat, made.players, made.rules = seating
    return made


def observes(bot: Bot) -> bool:
    """Whether it has any use for events."""
    return getattr(bot.observe, "__func__", None) is not Bot.observe


def ask(bot: Bot, view: View) -> Move:
    """A bot's choice: a Move made of plain integers, though perhaps not a legal one."""
    move: object = bot.choose(view)
    if not isinstance(move, Move):
        if move is None:
            hint = "Does every path through it end in a `return`?"
        elif isinstance(move, str):
            hint = f"To use the notation, return Move.parse({move!r})."
        else:
            hint = "Return one of view.legal."
        raise TypeError(f"choose() returned {move!r:.80}, which is not a Move. {hint}")
    if move.kind == "play" and (type(move.hand) is not int or type(move.face_up) is not int):
        return Move.play(move.rank, move.hand, move.face_up)
    return move
