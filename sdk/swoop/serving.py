"""Serve a Python bot over ZeroMQ. The protocol never touches stdout, so `print()` is safe."""

from typing import Protocol

import msgspec

from swoop.bot import Bot
from swoop.loading import load_bot, seed_globals
from swoop.messages import End, Failure, Hello, Request
from swoop.player import Player

_decode = msgspec.json.Decoder(Request).decode
_encode = msgspec.json.Encoder().encode


class Socket(Protocol):
    """A REP socket."""

    def recv(self) -> bytes: ...
    def send(self, message: bytes, /) -> object: ...


def serve_at(endpoint: str, folder: str) -> None:
    """The same as `serve`, on a pyzmq socket of its own."""
    import zmq

    with zmq.Context() as context, context.socket(zmq.REP) as socket:
        socket.linger = 1000
        socket.bind(endpoint)
        serve(socket, folder)


def serve(socket: Socket, folder: str) -> None:
    """Play one match with the bot in `folder`. None of its code runs until `hello` comes."""

    def load(hello: Hello) -> type[Bot]:
        seed_globals(hello.seed)
        return load_bot(folder)

    player = Player(load)
    while True:
        request = _decode(socket.recv())
        reply = player.answer(request)
        if isinstance(request, End):
            if isinstance(reply, Failure):
                print(reply.message)  # nothing after `end` is a fault, so only the log keeps it
            socket.send(_encode(reply))
            return
        socket.send(_encode(reply))
