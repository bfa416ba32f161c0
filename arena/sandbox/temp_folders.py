"""The temporary folders in which bots write. They are removed whatever is in them."""

import os
import socket
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arena.folders import remove_tree

HAS_UNIX_SOCKETS = hasattr(socket, "AF_UNIX")
_PREFIX = "arena-bots-"
_LONGEST_TEMP = 64  # bytes; a socket's whole path may have 104 on macOS and 107 on Linux
_YOUNG = 10  # seconds, within which a folder may not be locked yet


def temp_root() -> str:
    """One in which a bot's socket can have a path, where sockets do."""
    temp = tempfile.gettempdir()
    suits_sockets = len(os.fsencode(temp)) <= _LONGEST_TEMP and temp.isascii()
    return temp if suits_sockets or not HAS_UNIX_SOCKETS else "/tmp"


@contextmanager
def held_folder(root: str) -> Iterator[str]:
    """If this process is killed outright, `remove_abandoned` will find the folder unlocked."""
    folder = tempfile.mkdtemp(prefix=_PREFIX, dir=root)
    lock = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # where nothing can be locked, nothing counts as abandoned
            _lock(lock)
        yield folder
    finally:
        remove_tree(folder)
        os.close(lock)


def remove_abandoned(root: str) -> None:
    for folder in Path(root).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            lock = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                facts = os.fstat(lock)
                if facts.st_uid == os.geteuid() and facts.st_mtime < time.time() - _YOUNG:
                    _lock(lock, wait=False)
                    remove_tree(str(folder))
            finally:
                os.close(lock)


def _lock(folder: int, wait: bool = True) -> None:
    import fcntl  # only the sandbox holds folders, and Windows imports this module too

    fcntl.flock(folder, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
