"""A trusted child of the arena's own, with which its parent trades pickles over two pipes."""

import os
import pickle
import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from queue import SimpleQueue
from typing import IO, Any, cast

from arena.sandbox.python import start_python

GONE = (EOFError, OSError, pickle.UnpicklingError)  # what either end gets once the other has ended


class PipedChild:
    """The parent's end."""

    def __init__(
        self,
        module: str,
        *arguments: str,
        environment: Mapping[str, str] | None = None,
        stderr: int | None = None,
    ) -> None:
        self.process = start_python(module, *arguments, environment=environment, stderr=stderr)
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
    _to_parent().write(pickle.dumps(message))
    _to_parent().flush()


def discard_output() -> None:
    """From now on, nothing that is printed in this process reaches the parent."""
    _to_parent()
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)


def receive_from_parent() -> Any:
    return pickle.load(_from_parent())


def listen_to_parent() -> SimpleQueue[Any]:
    """Gives all that the parent sends from now on. This process ends as soon as the parent goes."""
    inbox = SimpleQueue[Any]()
    _from_parent()

    def listen() -> None:
        try:
            while True:
                inbox.put(receive_from_parent())
        finally:
            os._exit(0)  # its keepers or its reaper see it go, and end the bots

    threading.Thread(target=listen, daemon=True).start()
    return inbox


@cache
def _to_parent() -> IO[bytes]:
    return open(os.dup(1), "wb")


@cache
def _from_parent() -> IO[bytes]:
    """No longer stdin: on Windows, a library cannot load while a thread waits to read that."""
    pipe = os.dup(0)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return open(pipe, "rb")
