"""Split a stdio bot's stdout into replies and log. No I/O.

A line that starts with `{` is a reply. No more than one, of MAX_REPLY bytes, waits between calls.
"""

from arena.referee.faults import BotFault
from swoop.messages import MAX_REPLY


class LineSplitter:
    def __init__(self) -> None:
        self.unfinished = b""  # the start of a reply
        self._in_log = False  # whether a line of the log is unfinished

    def feed(self, data: bytes) -> tuple[list[bytes], bytes]:
        """The replies that `data` completes, and the log in it."""
        data, replies, log, at = self.unfinished + data, [], [], 0
        self.unfinished = b""
        while at < len(data):
            if self._in_log or data[at] != ord("{"):
                end = data.find(b"\n{", at) + 1 or len(data)
                log.append(data[at:end])
                self._in_log = data[end - 1] != ord("\n")
            else:
                end = data.find(b"\n", at) + 1
                if (end - 1 if end else len(data)) - at > MAX_REPLY:
                    raise BotFault("protocol", f"it sent a line of over {MAX_REPLY} bytes")
                if not end:
                    self.unfinished = data[at:]
                    break
                replies.append(data[at : end - 1])
            at = end
        return replies, b"".join(log)
