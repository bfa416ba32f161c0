"""Read a bot's reply, trusting nothing in it."""

from typing import Literal, cast

import msgspec

from arena.referee.faults import BotFault
from swoop import Rank
from swoop.messages import Choice, Reply
from swoop.moves import Play


class _AnyPlay(msgspec.Struct):
    kind: Literal["play"]
    rank: int
    hand: int
    face_up: int


class _AnyChoice(msgspec.Struct):
    type: Literal["move"]
    id: int
    move: _AnyPlay


_decode = msgspec.json.Decoder(Reply).decode
_decode_any_play = msgspec.json.Decoder(_AnyChoice).decode
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


def read_reply(message: bytes) -> Reply:
    """The reply, or a BotFault if it is not JSON of the right shape."""
    try:
        reply: Reply = _decode(message)
    except _UNREADABLE as error:
        try:
            choice = _decode_any_play(message)
        except _UNREADABLE:
            detail = f"its reply is malformed ({error!s:.200}): {message[:200]!r}"
            raise BotFault("protocol", detail) from None
        # A rank that does not exist is well-formed: the engine will call it illegal. One that
        # does exist comes here too if the key is given twice, and must not stay a bare number.
        play = choice.move
        rank = Rank(play.rank) if Rank.ACE <= play.rank <= Rank.JOKER else cast(Rank, play.rank)
        return Choice(choice.id, Play(rank, play.hand, play.face_up))
    return reply
