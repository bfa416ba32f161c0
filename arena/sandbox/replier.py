"""The REP end of ZeroMQ's wire format, for a forked Python bot. Its one peer is our own referee.

It stands in for pyzmq, whose two threads must be started for each match, paused and woken for
each turn, and handed each message.
"""

import socket

_MORE, _LONG, _COMMAND = 1, 2, 4
_GREETING = b"\xff" + bytes(8) + b"\x7f\x03\x01" + b"NULL".ljust(52, b"\0")
_READY = b"\x04\x19\x05READY\x0bSocket-Type\0\0\0\x03REP"
_LONG_HEAD = bytes([_MORE, 0, _LONG])  # an empty frame, and the flags of the one that follows


def listen(path: str) -> socket.socket:
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(path)
    listener.listen(1)
    return listener


class Replier:
    def __init__(self, listener: socket.socket) -> None:
        """Waits for the referee to connect."""
        with listener:
            self._socket = listener.accept()[0]
        self._read = open(self._socket.fileno(), "rb", closefd=False).read  # noqa: SIM115
        self._socket.sendall(_GREETING + _READY)
        self._read(len(_GREETING))

    def recv(self) -> bytes:
        read = self._read
        while head := read(2):
            flags, size = head
            if flags & _LONG:
                size = int.from_bytes(head[1:] + read(7))
            body = read(size)
            if not flags & (_MORE | _COMMAND):
                return body
        raise SystemExit  # the referee has gone

    def send(self, message: bytes, /) -> None:
        size = len(message)
        head = bytes([_MORE, 0, 0, size]) if size < 256 else _LONG_HEAD + size.to_bytes(8)
        self._socket.sendall(head + message)
