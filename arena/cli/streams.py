"""Keep a long command going when whatever reads its output has gone."""

import io
import sys
from typing import Any


class _Unfailing(io.FileIO):
    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError:  # the end of a pipe, a closed terminal, or a log on a full disk
            return len(data)


def outlast_stderr() -> None:
    """Progress and notices that can no longer be written are dropped."""
    if isinstance(old := sys.stderr, io.TextIOWrapper):
        raw = io.BufferedWriter(_Unfailing(old.fileno(), "w", closefd=False))
        sys.stderr = io.TextIOWrapper(raw, old.encoding, old.errors, line_buffering=True)
