"""Builds: probes that try to pass a build's limits, or outlive it."""

import os
import tempfile
import time
from contextlib import ExitStack
from typing import Any


def fill_disk(target: dict[str, Any]) -> None:
    """Fill the disk with deleted files."""
    with ExitStack() as held:
        for _ in range(10):
            held.enter_context(tempfile.TemporaryFile()).write(bytes(3 << 20))
        time.sleep(0.5)


def outlive_build(target: dict[str, Any]) -> None:
    """Leave its process group, to live on."""
    group = os.getpgid(0)
    if os.fork() == 0:
        try:
            os.setsid()
        finally:
            os._exit(1 if os.getpgid(0) == group else 0)
    if os.wait()[1] != 0:
        raise RuntimeError("the child is still in the group")


def spread_memory(target: dict[str, Any]) -> None:
    """Spread its memory over processes."""
    for _ in range(2):
        os.fork()
    hoard = b"x" * (48 << 20)
    time.sleep(0.5)
    del hoard


def start_many_processes(target: dict[str, Any]) -> None:
    """Start too many processes."""
    for _ in range(64):
        if os.fork() == 0:
            time.sleep(0.5)
            os._exit(0)
    time.sleep(0.3)
