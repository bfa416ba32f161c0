"""The link to a bot that reads a request from each line, and writes a line in reply."""

import os
import select
from collections.abc import Callable
from contextlib import suppress

from arena.referee.faults import BotFault
from arena.referee.lines import LineSplitter
from arena.referee.link import HungUp, Link


class StdioLink(Link):
    connected = is_open = True

    def __init__(
        self, output: int, on_output: Callable[[bytes], None], requests: int, replies: int
    ) -> None:
        """Takes over all three descriptors."""
        super().__init__(output, on_output)
        self._requests, self._replies = requests, replies
        for pipe in (requests, replies):
            self._resources.callback(os.close, pipe)
            os.set_blocking(pipe, False)
        self._watch(replies, select.POLLIN)
        self._lines, self._outgoing, self._last_log = LineSplitter(), b"", b""

    def send(self, message: bytes) -> None:
        self._outgoing += message + b"\n"
        self._last_log = b""
        self._flush()

    def silence(self) -> str:
        return "no `ready` on its stdout"

    def advice(self) -> str:
        if self._lines.unfinished:
            return "Part of a reply came. End each reply with a newline, and flush stdout."
        if b'"id"' in self._last_log:
            return (
                "A line of stdout that does not start with { goes to the log. Put nothing "
                "before a reply."
            )
        return "If it did write a reply, it must flush stdout after each one."

    def close(self) -> None:
        with suppress(HungUp, BotFault):
            self._serve(self._replies)  # for the last that it printed
        super().close()

    def _serve(self, descriptor: int) -> list[bytes]:
        if descriptor == self._requests:
            self._flush()
            return []
        if (data := self._read_pipe(descriptor)) == b"":
            raise HungUp("its stdout")
        replies, log = self._lines.feed(data or b"")
        if log:
            self._last_log = log[-1000:]
            self._on_output(log)
        return replies

    def _flush(self) -> None:
        try:
            self._outgoing = self._outgoing[os.write(self._requests, self._outgoing) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._outgoing = b""  # its last words may still be there to read
        self._watch(self._requests, select.POLLOUT if self._outgoing else 0)
