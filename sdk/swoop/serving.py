"""Serve a Python bot over ZeroMQ or two pipes. Neither touches stdout, so `print()` is safe."""

import os
import sys
import traceback
from types import CodeType
from typing import TYPE_CHECKING, Protocol

import msgspec

from swoop.bot import Bot
from swoop.loading import load_bot, seed_globals
from swoop.messages import End, Failure, Hello, Request
from swoop.player import Player

if TYPE_CHECKING:
    import zmq

_decode = msgspec.json.Decoder(Request).decode
_encode = msgspec.json.Encoder().encode
# From Python 3.15, its first call imports a module, which a bot that is out of descriptors cannot.
traceback.format_exception_only(Exception())


class Socket(Protocol):
    """A REP socket, or the like."""

    def recv(self) -> bytes: ...
    def send(self, message: bytes, /) -> object: ...


class Pipes:
    """The stdio transport, on descriptors of its own."""

    def __init__(self, requests: int, replies: int) -> None:
        self._requests = open(requests, "rb")  # noqa: SIM115
        self._replies = replies

    def recv(self) -> bytes:
        line = self._requests.readline()
        if not line:  # the referee has gone
            sys.exit()
        return line

    def send(self, message: bytes, /) -> None:
        data = message + b"\n"
        while data:
            written = os.write(self._replies, data)
            data = data[written:]


def bind(endpoint: str) -> "zmq.Socket[bytes]":
    """A REP socket for the referee to connect to. Make it after any fork, which ends a context."""
    import zmq  # which is half of a cold start, and stdio does without

    socket = zmq.Context().socket(zmq.REP)
    socket.linger = 1000
    socket.bind(endpoint)
    return socket


def serve_at(endpoint: str, folder: str) -> None:
    """The same as `serve`, for a bot that is started by a `command`."""
    socket = bind(endpoint)
    with socket.context, socket:
        serve(socket, folder)


def serve(socket: Socket, folder: str, code: CodeType | None = None) -> None:
    """Play one match with the bot in `folder`. None of its code runs until `hello` comes."""

    def load(hello: Hello) -> type[Bot]:
        seed_globals(hello.seed)
        return load_bot(folder, code=code)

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
