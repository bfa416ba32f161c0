"""The link to a bot that has bound a ZeroMQ socket."""

import errno
import os
import socket
from collections.abc import Callable
from io import RawIOBase

from arena.referee.link import HungUp, Link, Stream
from arena.referee.zmtp import ZmtpConnection
from arena.sandbox.process import Endpoint

_CONNECTING_SECONDS = 0.02  # Windows takes two seconds to say that a port is closed
_CHUNK = 1 << 14  # bytes in one read
_OUR_TROUBLE = (errno.ENOMEM, errno.ENOBUFS, errno.EMFILE, errno.ENFILE)


class ZeromqLink(Link):
    _socket: socket.socket  # once it is connected

    def __init__(
        self,
        output: RawIOBase,
        on_output: Callable[[bytes], None],
        endpoint: Endpoint,
        on_connect: Callable[[], None],
    ) -> None:
        super().__init__(output, on_output)
        self._endpoint = endpoint
        self._on_connect = on_connect
        self._connection = ZmtpConnection()

    def send(self, message: bytes) -> None:
        self._connection.send(message)
        if self.connected:
            self._flush()

    def receive(self, milliseconds: int) -> list[bytes] | None:
        if not self.connected:
            self._connect()
        return super().receive(milliseconds)

    def silence(self) -> str:
        if not self.connected:
            return "it did not bind a socket at ARENA_ENDPOINT"
        return "no `ready`" if self.is_open else "no ZeroMQ handshake"

    def _connect(self) -> None:
        """Try once to reach the bot's socket."""
        attempt = socket.socket(self._endpoint.family)
        attempt.settimeout(_CONNECTING_SECONDS)
        if result := attempt.connect_ex(self._endpoint.address):
            attempt.close()
            if result in _OUR_TROUBLE:
                raise OSError(result, os.strerror(result))
            return
        attempt.setblocking(False)
        if attempt.family == socket.AF_INET:
            attempt.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket = self._resources.enter_context(attempt)
        self._readers.append(attempt)
        self.connected = True
        self._flush()
        self._on_connect()

    def _serve(self, stream: Stream) -> list[bytes]:
        connection = self._connection
        messages = [] if connection.outgoing else connection.feed(self._read())
        if connection.outgoing:
            self._flush()
        self.is_open = connection.open
        return messages

    def _read(self) -> bytes:
        try:
            data = self._socket.recv(_CHUNK)
        except BlockingIOError:
            return b""
        except ConnectionError:
            raise HungUp("its socket") from None
        if not data:
            raise HungUp("its socket")
        return data

    def _flush(self) -> None:
        """A bot that does not read is not read from, so it cannot make `outgoing` grow."""
        connection = self._connection
        try:
            sent = self._socket.send(connection.outgoing)
            connection.outgoing = connection.outgoing[sent:]
        except BlockingIOError:
            pass
        except ConnectionError:
            connection.outgoing = b""  # its last words may still be there to read
        is_stuck = bool(connection.outgoing)
        if is_stuck and not self._writers:
            self._writers.append(self._readers.pop())
        elif self._writers and not is_stuck:
            self._readers.append(self._writers.pop())
