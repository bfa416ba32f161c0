"""A bot's output, capped. The start, the end and the last lines before a fault are kept."""

from collections import deque
from dataclasses import dataclass
from itertools import groupby

from arena.errors import printable
from arena.records import Log, Printed

_FAULTS_KEPT = 4


@dataclass
class _Chunk:
    start: int  # how many bytes the bot had written before it
    request: int
    data: bytes

    @property
    def end(self) -> int:
        return self.start + len(self.data)

    def from_byte(self, start: int) -> "_Chunk":
        start = max(start, self.start)
        return _Chunk(start, self.request, self.data[start - self.start :])


class Output:
    """Half of its `size` is for the start. What is kept for faults comes out of the end's half."""

    def __init__(self, size: int) -> None:
        self._half = size // 2
        self._for_a_fault = size // 16
        self._written = 0
        self._kept: list[_Chunk] = []
        self._tail: deque[_Chunk] = deque()
        self._faults = 0

    def add(self, request: int, data: bytes) -> None:
        """Take what the bot wrote while it had this request."""
        chunk = _Chunk(self._written, request, data)
        self._written = chunk.end
        self._tail.append(chunk)
        if chunk.start < self._half:
            self._kept.append(_Chunk(chunk.start, request, data[: self._half - chunk.start]))
        while self._tail and self._tail[0].end <= self._written - self._half:
            self._tail.popleft()

    def keep_last_lines(self) -> None:
        """At a fault, since the bot may go on to print much more."""
        if self._written > self._half and self._faults < _FAULTS_KEPT:
            self._faults += 1
            self._kept += self._last(self._for_a_fault)

    def log(self) -> Log:
        """All that was kept, as text that is safe to show."""
        pieces: list[tuple[int, bytes]] = []
        at = 0
        for chunk in sorted([*self._kept, *self._ending()], key=lambda chunk: chunk.start):
            if chunk.start > at:
                pieces.append((pieces[-1][0], f"\n[{chunk.start - at} bytes left out]\n".encode()))
            if chunk.end > at:
                pieces.append((chunk.request, chunk.from_byte(at).data))
                at = chunk.end
        return tuple(
            Printed(request, printable(b"".join(data for _, data in run).decode(errors="replace")))
            for request, run in groupby(pieces, key=lambda piece: piece[0])
        )

    def _ending(self) -> list[_Chunk]:
        if self._written <= 2 * self._half:
            return list(self._tail)
        return self._last(self._half - self._faults * self._for_a_fault)

    def _last(self, size: int) -> list[_Chunk]:
        start = self._written - size
        return [chunk.from_byte(start) for chunk in self._tail if chunk.end > start]
