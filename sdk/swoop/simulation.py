"""Whole matches between bots in this process: no sockets, no sandbox and no clock."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from random import Random

from swoop.bot import Bot, ask, observes, seat_bot
from swoop.dealer import bot_seed, table_secret
from swoop.game import Game
from swoop.rules import Rules
from swoop.samples import BotLike, makers


def play_match(
    bots: Sequence[BotLike], rules: Rules | None = None, *, seed: int | str | None = None
) -> Game:
    """Seat a new instance of each bot, and give the finished game. Exceptions are not caught.

    The deals and each bot's `rng` are those of `arena match --seed`.
    """
    kinds = makers(bots)
    seed = secrets.token_hex(16) if seed is None else seed
    game = Game(len(kinds), rules, seed=seed)
    play_on(game, seat_bots(game, dict(enumerate(kinds)), str(seed)))
    return game


def seat_bots(game: Game, kinds: Mapping[int, Callable[[], Bot]], seed: str) -> dict[int, Bot]:
    secret = table_secret(seed, 1)
    return {
        seat: seat_bot(kind, seat, game.players, game.rules, Random(bot_seed(secret, seat)))
        for seat, kind in kinds.items()
    }


def play_on(game: Game, seated: Mapping[int, Bot]) -> None:
    """Until the game is over, or it is the turn of a seat that has no bot."""
    observers = {seat for seat, bot in seated.items() if observes(bot)}

    def tell(seat: int) -> None:
        for event in game.news(seat):
            seated[seat].observe(event)

    while True:
        deal = game.deal
        seat = deal.to_move
        if deal.over or seat not in seated:
            break
        if seat in observers:
            tell(seat)
        game.step(ask(seated[seat], game.view(seat)))
    if game.over:
        for seat in sorted(observers):
            tell(seat)
