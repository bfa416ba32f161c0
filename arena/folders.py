"""Remove a folder, whatever a stranger's program has left in it."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_ENDING_SECONDS = 5  # for killed processes to let go of their files


@contextmanager
def scratch_folder(prefix: str) -> Iterator[Path]:
    folder = tempfile.mkdtemp(prefix=prefix)
    try:
        yield Path(folder)
    finally:
        remove_when_free(folder)


def remove_when_free(folder: str) -> None:
    """Windows cannot remove what a process has open, and a kill takes a moment. It may give up."""
    deadline = time.monotonic() + _ENDING_SECONDS
    while os.path.exists(folder) and time.monotonic() < deadline:
        with suppress(OSError):
            remove_tree(folder)
        if os.path.exists(folder):
            time.sleep(0.02)


def remove_tree(top: str | os.PathLike[str]) -> None:
    """`shutil.rmtree` fails on folders that are nested very deep, or that their owner cannot read,
    and on Windows' read-only files.

    So each inner folder is made readable, and moved to the top before it is emptied.
    """
    if os.path.islink(top):
        os.unlink(top)
        return
    with suppress(FileNotFoundError):
        waiting = [top]
        while waiting:
            folder = waiting.pop()
            with os.scandir(folder) as listing:
                entries = list(listing)
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    _remove_file(entry)
                    continue
                try:
                    os.rmdir(entry)
                except OSError:
                    os.chmod(entry, 0o700)
                    moved = os.path.join(top, os.urandom(8).hex())
                    os.rename(entry, moved)
                    waiting.append(moved)
            if folder != top:
                os.rmdir(folder)
        os.rmdir(top)


def _remove_file(entry: os.DirEntry[str]) -> None:
    try:
        os.unlink(entry)
    except PermissionError:
        if entry.is_symlink():
            raise
        os.chmod(entry, 0o600)
        os.unlink(entry)
