"""A bot's output, capped: the start and the end are kept, and the middle is counted."""

from collections import deque
from itertools import groupby

from arena.errors import printable
from arena.records import Log, Printed


class Output:
    def __init__(self, size: int) -> None:
        self._half = size // 2
        self._head: list[tuple[int, bytes]] = []
        self._tail: deque[tuple[int, bytes]] = deque()
        self._head_size = 0
        self._tail_size = 0
        self._dropped = 0

    def add(self, request: int, data: bytes) -> None:
        """Take what the bot wrote while it had this request."""
        if kept := data[: self._half - self._head_size]:
            self._head.append((request, kept))
            self._head_size += len(kept)
        if rest := data[len(kept) :]:
            self._tail.append((request, rest))
            self._tail_size += len(rest)
        while self._tail_size > self._half:
            oldest_request, chunk = self._tail.popleft()
            dropped = min(len(chunk), self._tail_size - self._half)
            if dropped < len(chunk):
                self._tail.appendleft((oldest_request, chunk[dropped:]))
            self._tail_size -= dropped
            self._dropped += dropped

    def log(self) -> Log:
        """All that was kept, as text that is safe to show."""
        chunks = self._head[:]
        if self._dropped:
            chunks.append((chunks[-1][0], f"\n[{self._dropped} bytes left out]\n".encode()))
        chunks += self._tail
        return tuple(
            Printed(request, printable(b"".join(data for _, data in run).decode(errors="replace")))
            for request, run in groupby(chunks, key=lambda chunk: chunk[0])
        )
