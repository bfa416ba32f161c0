"""What the two transports share: waiting on a bot's pipes or sockets, and reading its log.

Nothing here waits longer than it is told to.
"""

import select
import socket
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from io import RawIOBase

import trio

Stream = RawIOBase | socket.socket
PIPEFUL = 1 << 17  # bytes; one read of this many empties a pipe
_NEARLY_FULL = 1 << 15  # a pipe holds twice this, but its pages may be half empty


class HungUp(Exception):
    """Its text says what the bot closed."""


class Link(ABC):
    connected = False  # whether the bot's ending would be noticed
    is_open = False  # whether a request can reach the bot

    def __init__(self, output: RawIOBase, on_output: Callable[[bytes], None]) -> None:
        """Takes over `output`."""
        self.was_blocked = False  # set when the bot is found to have filled a pipe
        self._resources = ExitStack()
        self._output = self._resources.enter_context(output)
        self._output_is_file = output.seekable()  # which cannot be waited on, and never fills
        self._on_output = on_output
        self._readers: list[Stream] = [] if self._output_is_file else [output]
        self._writers: list[Stream] = []

    @abstractmethod
    def send(self, message: bytes) -> None:
        """Send what fits now; `receive` sends the rest."""

    @abstractmethod
    def silence(self) -> str:
        """Why no `ready` may have come."""

    @abstractmethod
    def _serve(self, stream: Stream) -> list[bytes]:
        """Read or write one that is ready, and give any whole messages."""

    def advice(self) -> str | None:
        """For a bot that is asleep, and has not replied."""
        return None

    def receive(self, milliseconds: int) -> list[bytes] | None:
        """Wait this long, blocking, for anything to come. None means that nothing did."""
        ready = []
        if self._readers or self._writers:
            readable, writable, _ = select.select(
                self._readers, self._writers, (), milliseconds / 1000
            )
            ready = readable + writable
        messages: list[bytes] = []
        for stream in ready:
            if stream is self._output:
                self.drain()
            else:
                messages += self._serve(stream)
        if self._output_is_file:
            self.drain()
        return messages if ready else None

    async def wait(self, seconds: float) -> None:
        """Sleep until `receive` has something to do, or for this long."""

        async def wake_when(is_ready: Callable[[int], Awaitable[None]], stream: Stream) -> None:
            await is_ready(stream.fileno())
            nursery.cancel_scope.cancel()

        try:
            async with trio.open_nursery() as nursery:
                for stream in self._readers:
                    nursery.start_soon(wake_when, trio.lowlevel.wait_readable, stream)
                for stream in self._writers:
                    nursery.start_soon(wake_when, trio.lowlevel.wait_writable, stream)
                await trio.sleep(seconds)
                nursery.cancel_scope.cancel()
        except BaseExceptionGroup as group:  # as Ctrl-C would otherwise come
            raise group.exceptions[0] from None

    def drain(self) -> None:
        """Collect the log that is waiting."""
        if data := self._read_pipe(self._output):
            self._on_output(data)
        elif data is not None and self._output in self._readers:
            self._readers.remove(self._output)

    def close(self) -> None:
        with self._resources:
            self.drain()

    def _read_pipe(self, pipe: RawIOBase) -> bytes | None:
        """None if nothing is waiting, and empty at its end."""
        data = pipe.read(PIPEFUL)
        if data and len(data) > _NEARLY_FULL:
            self.was_blocked = True
        return data
