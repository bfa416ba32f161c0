"""The class that an author extends."""

import random
import sys
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from pathlib import Path
from typing import Any, ClassVar, Self

from swoop.events import Event
from swoop.moves import Move
from swoop.params import Number, params_in, values_of
from swoop.rules import Rules
from swoop.view import View

_being_seated = ContextVar[tuple[random.Random, int, int, Rules] | None]("seating", default=None)


class Bot:
    """A player. Define `choose`; the rest is optional. Every match gets a new instance.

    `rng`, `seat`, `players`, `rules` and `params` are set before your `__init__` runs, which needs
    no arguments in an event, and need not call `super()`.
    """

    rng: random.Random
    seat: int = 0
    players: int = 3
    rules: Rules = Rules()
    params: dict[str, float]  # the numbers of bot.yaml; one that is `integer` is an int

    _swoop_file: ClassVar[str | None] = None  # in which the class is written
    _swoop_values: ClassVar[Mapping[str, Number] | None] = None  # in place of bot.yaml's

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls._swoop_file = getattr(sys.modules.get(cls.__module__), "__file__", None)

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        bot = super().__new__(cls)
        bot.rng = random.Random(0)  # so that a bot made by hand, in a test, has one too
        values = _values_for(cls)
        if values or not hasattr(cls, "params"):  # with none, the name is the author's to use
            bot.params = dict(values)
        if seating := _being_seated.get():
            _being_seated.set(None)  # so that any bot which this one makes is not given its seat
            bot.rng, bot.seat, bot.players, bot.rules = seating
        return bot

    def choose(self, view: View) -> Move:
        """Return one of `view.legal`."""
        raise NotImplementedError(f"{type(self).__name__} needs a method `choose(self, view)`")

    def observe(self, event: Event) -> None:
        """Follow the match. Called for every event, in order, before the next `choose`."""


def give_values(kind: type[Bot], values: Mapping[str, Number]) -> None:
    """Every bot of this class will have them, even those that it makes for its own rollouts."""
    kind._swoop_values = values


def _values_for(kind: type[Bot]) -> Mapping[str, Number]:
    if kind._swoop_values is not None:
        return kind._swoop_values
    for base in kind.__mro__:
        if file := vars(base).get("_swoop_file"):
            depth = base.__module__.count(".") + file.endswith("__init__.py")  # in its package
            for folder in Path(file).parents[: depth + 1]:
                if params := params_in(folder):
                    return values_of(params)
    return {}


def seat_bot(
    kind: Callable[[], Bot], seat: int, players: int, rules: Rules, rng: random.Random
) -> Bot:
    """Make a bot for one match, from its class or from anything else that gives one."""
    seating = rng, seat, players, rules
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
