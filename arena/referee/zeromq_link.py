"""The link to a bot that has bound a ZeroMQ socket."""

import errno
import os
import select
import socket
from collections.abc import Callable

from arena.referee.link import HungUp, Link
from arena.referee.zmtp import ZmtpConnection

_CHUNK = 1 << 14  # bytes in one read
_OUR_TROUBLE = (errno.ENOMEM, errno.ENOBUFS, errno.EMFILE, errno.ENFILE)


class ZeromqLink(Link):
    def __init__(
        self,
        output: int,
        on_output: Callable[[bytes], None],
        path: str,
        on_connect: Callable[[], None],
    ) -> None:
        super().__init__(output, on_output)
        self._path = path
        self._on_connect = on_connect
        self._socket = self._resources.enter_context(socket.socket(socket.AF_UNIX))
        self._socket.setblocking(False)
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
        result = self._socket.connect_ex(self._path)
        if result in _OUR_TROUBLE:
            raise OSError(result, os.strerror(result))
        if result == 0:
            self.connected = True
            self._flush()
            self._on_connect()

    def _serve(self, descriptor: int) -> list[bytes]:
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
        self._watch(self._socket.fileno(), select.POLLOUT if connection.outgoing else select.POLLIN)
