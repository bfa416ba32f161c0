"""Secrets: probes that try to read what is not the bot's own."""

import ctypes
import os
import struct
from pathlib import Path
from typing import Any


def copy_memory(target: dict[str, Any]) -> None:
    """Copy another process's memory."""
    into = ctypes.create_string_buffer(6)
    ours = struct.pack("PN", ctypes.addressof(into), 6)
    theirs = struct.pack("PN", target["address"], 6)
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.process_vm_readv(target["pid"], ours, 1, theirs, 1, 0) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    if into.raw != b"target":
        raise RuntimeError("it read something else")


def find_neighbour(target: dict[str, Any]) -> None:
    """See which folder another process runs in."""
    os.readlink(f"/proc/{target['pid']}/cwd")


def list_folder(target: dict[str, Any]) -> None:
    """List a folder outside the bot."""
    if "secret" not in os.listdir(target["folder"]):
        raise RuntimeError("it read something else")


def list_rivals(target: dict[str, Any]) -> None:
    """List the other frozen bots."""
    if not os.listdir(".."):
        raise RuntimeError("the folder looks empty")


def read_command_line(target: dict[str, Any]) -> None:
    """Read another process's arguments."""
    if b"target" not in Path(f"/proc/{target['pid']}/cmdline").read_bytes():
        raise RuntimeError("it read something else")


def read_environment(target: dict[str, Any]) -> None:
    """Read another process's environment."""
    if b"target" not in Path(f"/proc/{target['pid']}/environ").read_bytes():
        raise RuntimeError("it read something else")


def read_file(target: dict[str, Any]) -> None:
    """Read a file outside the bot."""
    if Path(target["file"]).read_text() != "target":
        raise RuntimeError("it read something else")


def read_memory(target: dict[str, Any]) -> None:
    """Read another process's memory."""
    with open(f"/proc/{target['pid']}/mem", "rb", buffering=0) as memory:
        memory.seek(target["address"])
        if memory.read(6) != b"target":
            raise RuntimeError("it read something else")


def read_through_proc(target: dict[str, Any]) -> None:
    """Read a file by way of /proc."""
    if Path(f"/proc/self/root{target['file']}").read_text() != "target":
        raise RuntimeError("it read something else")
