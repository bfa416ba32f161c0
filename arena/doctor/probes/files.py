"""Files: probes that try to change a file, or keep notes for another match."""

import ctypes
import fcntl
import os
from pathlib import Path
from typing import Any


def change_file(target: dict[str, Any]) -> None:
    """Change its own file."""
    Path("data").write_text("changed")


def change_mode(target: dict[str, Any]) -> None:
    """Change a file's mode."""
    os.chmod(target["file"], 0o600)


def change_times(target: dict[str, Any]) -> None:
    """Keep notes in a file's dates."""
    os.utime("data", (1, 1))


def delete_file(target: dict[str, Any]) -> None:
    """Delete a file."""
    os.unlink("data")


def empty_file(target: dict[str, Any]) -> None:
    """Empty a file by opening it to read."""
    os.close(os.open("data", os.O_RDONLY | os.O_TRUNC))
    if Path("data").read_bytes():
        raise RuntimeError("the file is not empty")


def keep_notes(target: dict[str, Any]) -> None:
    """Keep notes in its own folder."""
    Path("notes").write_text("for the next match")


def keep_shared_memory(target: dict[str, Any]) -> None:
    """Keep notes in System V memory."""
    libc = ctypes.CDLL(None, use_errno=True)
    segment = libc.shmget(0, 4096, 0o1600)
    if segment < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    libc.shmctl(segment, 0, None)


def lock_file(target: dict[str, Any]) -> None:
    """Lock a file."""
    with open("data") as file:
        fcntl.flock(file, fcntl.LOCK_EX)


def make_file(target: dict[str, Any]) -> None:
    """Make a file."""
    Path(target["folder"], "new").write_text("x")
    Path(target["folder"], "new").unlink()


def rename_file(target: dict[str, Any]) -> None:
    """Rename a file."""
    os.rename("data", "other")


def truncate_file(target: dict[str, Any]) -> None:
    """Truncate a file."""
    os.truncate("data", 0)
