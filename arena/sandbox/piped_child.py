"""A trusted child of the arena's own, with which its parent trades pickles over two pipes."""

import pickle
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import IO, Any, cast

from arena.sandbox.python import start_python

GONE = (EOFError, OSError, pickle.UnpicklingError)  # what either end gets once the other has ended


class PipedChild:
    """The parent's end."""

    def __init__(self, module: str, environment: Mapping[str, str] | None = None) -> None:
        self.process = start_python(module, environment=environment)
        self._stdin = cast(IO[bytes], self.process.stdin)
        self._stdout = cast(IO[bytes], self.process.stdout)

    def send(self, message: object) -> None:
        self._stdin.write(pickle.dumps(message))
        self._stdin.flush()

    def receive(self) -> Any:
        return pickle.load(self._stdout)

    def hang_up(self) -> None:
        with suppress(OSError):
            self._stdin.close()

    def wait(self) -> int:
        """Hang up, and give its exit status once it has ended."""
        self.hang_up()
        self._stdout.close()
        return self.process.wait()


def send_to_parent(message: object) -> None:
    sys.stdout.buffer.write(pickle.dumps(message))
    sys.stdout.buffer.flush()


def receive_from_parent() -> Any:
    return pickle.load(sys.stdin.buffer)
