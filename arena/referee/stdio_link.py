"""The link to a bot that reads a request from each line, and writes a line in reply."""

from collections.abc import Callable
from contextlib import suppress
from io import RawIOBase

from arena.referee.faults import BotFault
from arena.referee.link import HungUp, Link, Stream
from arena.sandbox.process import Pipes
from swoop.messages import MAX_REPLY


class LineSplitter:
    """Splits a bot's stdout into replies and log. No I/O.

    A line that starts with `{` is a reply. At most one, of MAX_REPLY bytes, waits between calls.
    """

    def __init__(self) -> None:
        self.unfinished = b""  # the start of a reply
        self._in_log = False  # whether a line of the log is unfinished

    def feed(self, data: bytes) -> tuple[list[bytes], bytes]:
        """The replies that `data` completes, and the log in it."""
        data = self.unfinished + data
        self.unfinished = b""
        replies = []
        log = []
        at = 0
        while at < len(data):
            if self._in_log or data[at] != ord("{"):
                before_reply = data.find(b"\n{", at)
                end = len(data) if before_reply < 0 else before_reply + 1
                log.append(data[at:end])
                self._in_log = data[end - 1] != ord("\n")
                at = end
            else:
                newline = data.find(b"\n", at)
                end = len(data) if newline < 0 else newline
                if end - at > MAX_REPLY:
                    raise BotFault("protocol", f"it sent a line of over {MAX_REPLY} bytes")
                if newline < 0:
                    self.unfinished = data[at:]
                    break
                replies.append(data[at:end])
                at = end + 1
        return replies, b"".join(log)


class StdioLink(Link):
    connected = True
    is_open = True

    def __init__(self, output: RawIOBase, on_output: Callable[[bytes], None], pipes: Pipes) -> None:
        """Takes over `output` and the pipes."""
        super().__init__(output, on_output)
        self._requests = self._resources.enter_context(pipes.requests)
        self._replies = self._resources.enter_context(pipes.replies)
        self._readers.append(pipes.replies)
        self._lines = LineSplitter()
        self._outgoing = b""
        self._last_log = b""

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

    def _serve(self, stream: Stream) -> list[bytes]:
        if stream is self._requests:
            self._flush()
            return []
        data = self._read_pipe(self._replies)
        if data == b"":
            raise HungUp("its stdout")
        replies, log = self._lines.feed(data or b"")
        if log:
            self._last_log = log[-1000:]
            self._on_output(log)
        return replies

    def _flush(self) -> None:
        try:
            written = self._requests.write(self._outgoing) or 0
            self._outgoing = self._outgoing[written:]
        except ConnectionError:
            self._outgoing = b""  # its last words may still be there to read
        self._writers = [self._requests] if self._outgoing else []
