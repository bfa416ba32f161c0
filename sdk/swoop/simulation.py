"""Whole matches between bots in this process: no sockets, no sandbox and no clock."""

import secrets
from collections.abc import Sequence

from swoop.bot import Bot, ask, observes, seat_bot
from swoop.dealer import bot_seed, table_secret
from swoop.game import Game
from swoop.rules import Rules


def play_match(
    bots: Sequence[type[Bot]], rules: Rules | None = None, *, seed: int | str | None = None
) -> Game:
    """Seat a new instance of each class, and give the finished game. Exceptions are not caught.

    The deals and each bot's `rng` are those of `arena match --seed`.
    """
    for kind in bots:
        if not (isinstance(kind, type) and issubclass(kind, Bot)):
            raise TypeError(f"play_match takes classes, such as MyBot with no (), not {kind!r}")
    seed = secrets.token_hex(16) if seed is None else seed
    game, secret = Game(len(bots), rules, seed=seed), table_secret(str(seed), 1)
    seated = [
        seat_bot(kind, seat, len(bots), game.rules, bot_seed(secret, seat))
        for seat, kind in enumerate(bots)
    ]
    observers = {seat for seat, bot in enumerate(seated) if observes(bot)}

    def tell(seat: int) -> None:
        for event in game.news(seat):
            seated[seat].observe(event)

    while not (deal := game.deal).over:
        seat = deal.to_move
        if seat in observers:
            tell(seat)
        game.step(ask(seated[seat], game.view(seat)))
    for seat in sorted(observers):
        tell(seat)
    return game
