"""The temporary folders in which bots write. They are removed whatever is in them."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = "arena-bots-"
_LONGEST_TEMP = 64  # bytes; a socket's whole path may have 104 on macOS and 107 on Linux
_YOUNG = 10  # seconds, within which a folder may not be locked yet


def temp_root() -> str:
    temp = tempfile.gettempdir()
    return temp if len(os.fsencode(temp)) <= _LONGEST_TEMP and temp.isascii() else "/tmp"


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
    import fcntl  # not on Windows, where this module is still imported

    fcntl.flock(folder, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)


def remove_tree(top: str) -> None:
    """`shutil.rmtree` fails on folders that are nested very deep, or that their owner cannot read.

    So each inner folder is made readable, and moved to the top before it is emptied.
    """
    with suppress(FileNotFoundError):
        waiting = [top]
        while waiting:
            folder = waiting.pop()
            with os.scandir(folder) as listing:
                entries = list(listing)
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    os.unlink(entry)
                    continue
                try:
                    os.rmdir(entry)
                except OSError:
                    os.chmod(entry, 0o700)
                    moved = f"{top}/{os.urandom(8).hex()}"
                    os.rename(entry, moved)
                    waiting.append(moved)
            if folder != top:
                os.rmdir(folder)
        os.rmdir(top)
