"""Serve a Python bot over ZeroMQ. The protocol never touches stdout, so `print()` is safe."""

import msgspec
import zmq

from swoop.bot import Bot
from swoop.loading import load_bot, seed_globals
from swoop.messages import End, Failure, Hello, Request
from swoop.player import Player

_decode = msgspec.json.Decoder(Request).decode
_encode = msgspec.json.Encoder().encode


def bind(endpoint: str) -> zmq.Socket[bytes]:
    """The bot's socket, listening."""
    socket: zmq.Socket[bytes] = zmq.Context().socket(zmq.REP)
    socket.bind(endpoint)
    return socket


def serve(socket: zmq.Socket[bytes], folder: str) -> None:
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
            socket.context.destroy(linger=1000)
            return
        socket.send(_encode(reply))
