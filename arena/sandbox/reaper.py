"""The reaper: it ends unconfined bots and builds, and removes their files, when its parent goes.

That may be by a kill, so it is a process of its own.
"""

import os
import signal
import tempfile
from contextlib import suppress

import psutil

from arena.errors import MachineTrouble
from arena.folders import remove_when_free
from arena.sandbox.piped_child import GONE, PipedChild, receive_from_parent, send_to_parent
from arena.sandbox.temp_folders import temp_root


class Reaper:
    """The parent's end."""

    def __init__(self) -> None:
        self._child = PipedChild(__name__)
        self.folder: str = self._answer()  # which goes when the reaper does

    def watch(self, pid: int) -> None:
        """Do not wait for the process before this returns, or its pid could be another's."""
        with suppress(*GONE):
            self._child.send(pid)
        self._answer()

    def close(self) -> None:
        self._child.wait()

    def _answer(self) -> str:
        try:
            answer: str = self._child.receive()
        except GONE:
            raise MachineTrouble("the process that ends bots died") from None
        return answer


def end_with_children(process: psutil.Process) -> None:
    """It must be the first of its process group, where there are groups."""
    family = [process]
    with suppress(psutil.Error):
        family += process.children(recursive=True)
    for member in family:
        with suppress(psutil.Error):
            member.kill()
    if hasattr(os, "killpg"):  # for children whose parent has ended
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)


def main() -> None:
    folder = tempfile.mkdtemp(prefix="arena-", dir=temp_root())
    watched: list[psutil.Process] = []
    try:
        with suppress(*GONE):
            while True:
                send_to_parent(folder)
                pid = receive_from_parent()
                watched = [process for process in watched if process.is_running()]
                with suppress(psutil.Error):
                    watched.append(psutil.Process(pid))
    finally:
        for process in watched:
            if process.is_running():
                end_with_children(process)
        remove_when_free(folder)
