"""The socket to one bot, and the pipe from its output. Nothing here waits longer than told."""

import errno
import os
import select
import selectors
import socket
from collections.abc import Callable
from contextlib import ExitStack

import trio

from arena.referee.zmtp import ZmtpConnection

_PIPEFUL, _CHUNK = 1 << 17, 1 << 14  # bytes in one read of the output, and of the socket
_NEARLY_FULL = 1 << 15  # a pipe holds twice this, but its pages may be half empty
_OUR_TROUBLE = (errno.ENOMEM, errno.ENOBUFS, errno.EMFILE, errno.ENFILE)


class HungUp(Exception):
    pass


class Link:
    def __init__(self, output: int, on_output: Callable[[bytes], None]) -> None:
        """Takes over the descriptor `output`."""
        with ExitStack() as resources:
            resources.callback(os.close, output)
            self._socket = resources.enter_context(socket.socket(socket.AF_UNIX))
            self._resources = resources.pop_all()
        self._socket.setblocking(False)
        os.set_blocking(output, False)
        self.connected = False
        self.was_blocked = False  # set when the bot's output is found to have filled its pipe
        self._output, self._on_output = output, on_output
        self._connection = ZmtpConnection()
        self._watched: dict[int, int] = {}
        self._poll = select.poll()
        self._watch(output, select.POLLIN)

    @property
    def handshaken(self) -> bool:
        return self._connection.open

    def connect(self, path: str) -> bool:
        """Try once to reach the bot's socket."""
        result = self._socket.connect_ex(path)
        if result in _OUR_TROUBLE:
            raise OSError(result, os.strerror(result))
        if result == 0:
            self.connected = True
            self._watch(self._socket.fileno(), select.POLLIN)
            self._flush()
        return self.connected

    def send(self, message: bytes) -> None:
        """Send what fits now; `receive` sends the rest."""
        self._connection.send(message)
        if self.connected:
            self._flush()

    def receive(self, milliseconds: int) -> list[bytes] | None:
        """Wait this long, blocking, for anything to come. None means that nothing did."""
        ready = self._poll.poll(milliseconds)
        messages: list[bytes] = []
        for descriptor, _ in ready:
            if descriptor == self._output:
                self.drain()
                continue
            if not self._connection.outgoing:
                messages = self._connection.feed(self._read())
            if self._connection.outgoing:
                self._flush()
        return messages if ready else None

    async def wait(self, seconds: float) -> None:
        """Sleep until `receive` has something to do, or for this long."""
        with selectors.DefaultSelector() as selector, trio.move_on_after(seconds):
            for descriptor, events in self._watched.items():
                reads = events == select.POLLIN
                selector.register(
                    descriptor, selectors.EVENT_READ if reads else selectors.EVENT_WRITE
                )
            await trio.lowlevel.wait_readable(selector.fileno())

    def drain(self) -> None:
        """Collect the output that is waiting; one read empties a pipe."""
        try:
            data = os.read(self._output, _PIPEFUL)
        except BlockingIOError:
            return
        if data:
            self.was_blocked |= len(data) > _NEARLY_FULL
            self._on_output(data)
        elif self._watched.pop(self._output, None):
            self._poll.unregister(self._output)

    def close(self) -> None:
        with self._resources:
            self.drain()

    def _read(self) -> bytes:
        try:
            data = self._socket.recv(_CHUNK)
        except BlockingIOError:
            return b""
        except ConnectionError:
            raise HungUp from None
        if not data:
            raise HungUp
        return data

    def _flush(self) -> None:
        """A bot that does not read is not read from, so it cannot make `outgoing` grow."""
        connection = self._connection
        try:
            connection.outgoing = connection.outgoing[self._socket.send(connection.outgoing) :]
        except BlockingIOError:
            pass
        except ConnectionError:
            connection.outgoing = b""  # its last words may still be there to read
        self._watch(self._socket.fileno(), select.POLLOUT if connection.outgoing else select.POLLIN)

    def _watch(self, descriptor: int, events: int) -> None:
        if self._watched.get(descriptor) != events:
            self._watched[descriptor] = events
            self._poll.register(descriptor, events)
