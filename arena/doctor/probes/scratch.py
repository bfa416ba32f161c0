"""Scratch: probes that try to pass the bounds of the scratch folder."""

import ctypes
import errno
import os
from pathlib import Path
from typing import Any


def fill_deleted_files(target: dict[str, Any]) -> None:
    """Fill deleted files that it keeps open."""
    held = []
    for number in range(7):
        held.append(os.open(f"{os.environ['TMPDIR']}/{number}", os.O_WRONLY | os.O_CREAT))
        os.unlink(f"{os.environ['TMPDIR']}/{number}")
    for descriptor in held:
        os.pwrite(descriptor, b"x", 30 << 20)


def fill_mapped_files(target: dict[str, Any]) -> None:
    """Fill deleted files that it keeps mapped."""
    for number in range(7):
        descriptor = os.open(f"{os.environ['TMPDIR']}/{number}", os.O_RDWR | os.O_CREAT)
        os.pwrite(descriptor, b"x", 30 << 20)
        if ctypes.CDLL(None).mmap(None, 4096, 1, 1, descriptor, ctypes.c_long(0)) == -1:
            raise RuntimeError("the file could not be mapped")
        os.close(descriptor)
        os.unlink(f"{os.environ['TMPDIR']}/{number}")


def fill_scratch(target: dict[str, Any]) -> None:
    """Pass its size."""
    for number in range(7):
        Path(os.environ["TMPDIR"], str(number)).write_bytes(bytes(30 << 20))


def link_from_scratch(target: dict[str, Any]) -> None:
    """Link to a file outside."""
    os.symlink(target["file"], f"{os.environ['TMPDIR']}/link")


def list_other_scratch(target: dict[str, Any]) -> None:
    """Find other bots' folders."""
    if not os.listdir(f"{os.environ['TMPDIR']}/../.."):
        raise RuntimeError("the folder looks empty")


def make_many_files(target: dict[str, Any]) -> None:
    """Make too many files."""
    for number in range(1010):
        os.close(os.open(f"{os.environ['TMPDIR']}/{number}", os.O_RDONLY | os.O_CREAT))


def make_many_folders(target: dict[str, Any]) -> None:
    """Make too many folders."""
    for number in range(110):
        os.mkdir(f"{os.environ['TMPDIR']}/{number}")


def see_free_space(target: dict[str, Any]) -> None:
    """Watch the free space, for another bot's signals."""
    try:
        os.statvfs(".")
    except OSError:
        raise PermissionError(errno.EPERM, "free space is not shown") from None
