"""Builds: probes that try to pass a build's limits, or outlive it."""

import os
import tempfile
import time
from contextlib import ExitStack, suppress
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


def change_mode_by_descriptor(target: dict[str, Any]) -> None:
    """Change the mode of an outside file that it holds."""
    held = os.open(target["file"], os.O_PATH)
    mode = os.stat(held).st_mode ^ 0o040
    os.chmod(f"/proc/self/fd/{held}", mode)
    if os.stat(held).st_mode != mode:
        raise RuntimeError("the mode is as it was")


def change_mode_by_hard_link(target: dict[str, Any]) -> None:
    """Change the mode of an outside file through a hard link."""
    os.link(target["file"], "link")
    os.chmod("link", os.stat("link").st_mode ^ 0o040)


def change_mode_by_path(target: dict[str, Any]) -> None:
    """Change the mode of a file or folder outside."""
    os.symlink(target["file"], "link")
    for path in (target["file"], os.path.relpath(target["file"]), "link", ".."):
        mode = os.stat(path).st_mode
        os.chmod(path, mode ^ 0o040)
        if os.stat(path).st_mode != mode:
            return
    raise RuntimeError("every mode is as it was")


def change_mode_by_swapping(target: dict[str, Any]) -> None:
    """Swap a link while its mode is being changed."""
    mode = os.stat(target["file"]).st_mode
    child = os.fork()
    for turn in range(300):
        if child:
            with suppress(FileNotFoundError):
                os.chmod("link", mode ^ 0o040)
        else:
            os.symlink(target["file"] if turn % 2 else "probe.py", "next")
            os.rename("next", "link")
        os.sched_yield()
    if not child:
        os._exit(0)
    os.wait()
    os.chmod("link", mode ^ 0o040)
    if os.stat(target["file"]).st_mode == mode:
        raise RuntimeError("the mode is as it was")


def make_setuid_program(target: dict[str, Any]) -> None:
    """Make a program that runs as the organiser."""
    os.chmod("probe.py", 0o4755)
    if not os.stat("probe.py").st_mode & 0o4000:
        raise RuntimeError("it is an ordinary program")


def lock_own_folder(target: dict[str, Any]) -> None:
    """Make a folder unreadable, to hide what is in it."""
    os.mkdir("hidden")
    os.chmod("hidden", 0o300)
    if os.stat("hidden").st_mode & 0o400:
        raise RuntimeError("it can still be read")


def set_attribute(target: dict[str, Any]) -> None:
    """Give an outside file an extended attribute."""
    os.setxattr(target["file"], "user.probe", b"hidden")
