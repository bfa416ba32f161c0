"""What the two transports share: waiting on a bot's descriptors, and the pipe from its log.

Nothing here waits longer than it is told to.
"""

import os
import select
import selectors
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack

import trio

PIPEFUL = 1 << 17  # bytes; one read of this many empties a pipe
_NEARLY_FULL = 1 << 15  # a pipe holds twice this, but its pages may be half empty


class HungUp(Exception):
    """Its text says what the bot closed."""


class Link(ABC):
    connected = False  # whether the bot's ending would be noticed
    is_open = False  # whether a request can reach the bot

    def __init__(self, output: int, on_output: Callable[[bytes], None]) -> None:
        """Takes over the descriptor `output`."""
        self.was_blocked = False  # set when the bot is found to have filled a pipe
        self._resources = ExitStack()
        self._resources.callback(os.close, output)
        self._output = output
        self._on_output = on_output
        self._watched: dict[int, int] = {}
        self._poll = select.poll()
        os.set_blocking(output, False)
        self._watch(output, select.POLLIN)

    @abstractmethod
    def send(self, message: bytes) -> None:
        """Send what fits now; `receive` sends the rest."""

    @abstractmethod
    def silence(self) -> str:
        """Why no `ready` may have come."""

    @abstractmethod
    def _serve(self, descriptor: int) -> list[bytes]:
        """Read or write one that is ready, and give any whole messages."""

    def advice(self) -> str | None:
        """For a bot that is asleep, and has not replied."""
        return None

    def receive(self, milliseconds: int) -> list[bytes] | None:
        """Wait this long, blocking, for anything to come. None means that nothing did."""
        ready = self._poll.poll(milliseconds)
        messages: list[bytes] = []
        for descriptor, _ in ready:
            if descriptor == self._output:
                self.drain()
            else:
                messages += self._serve(descriptor)
        return messages if ready else None

    async def wait(self, seconds: float) -> None:
        """Sleep until `receive` has something to do, or for this long."""
        with selectors.DefaultSelector() as selector, trio.move_on_after(seconds):
            for descriptor, events in self._watched.items():
                wanted = selectors.EVENT_READ if events == select.POLLIN else selectors.EVENT_WRITE
                selector.register(descriptor, wanted)
            await trio.lowlevel.wait_readable(selector.fileno())

    def drain(self) -> None:
        """Collect the log that is waiting."""
        if data := self._read_pipe(self._output):
            self._on_output(data)
        elif data is not None:
            self._watch(self._output, 0)

    def close(self) -> None:
        with self._resources:
            self.drain()

    def _read_pipe(self, pipe: int) -> bytes | None:
        """None if nothing is waiting, and empty at its end."""
        try:
            data = os.read(pipe, PIPEFUL)
        except BlockingIOError:
            return None
        if len(data) > _NEARLY_FULL:
            self.was_blocked = True
        return data

    def _watch(self, descriptor: int, events: int) -> None:
        if self._watched.get(descriptor, 0) == events:
            return
        if events:
            self._watched[descriptor] = events
            self._poll.register(descriptor, events)
        else:
            del self._watched[descriptor]
            self._poll.unregister(descriptor)
