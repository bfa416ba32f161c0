"""Harmless targets for the probes: files, listeners and a process, all made for the purpose."""

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from arena.sandbox.python import bare_environment

Targets = dict[str, str | int]

# It lets anyone trace it, so that only the sandbox stands in the way, and ends with its stdin.
_VICTIM = """
import ctypes, sys
ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_long(-1), 0, 0, 0)
secret = ctypes.create_string_buffer(b"target")
print(ctypes.addressof(secret), flush=True)
sys.stdin.read()
"""


@contextmanager
def make_targets() -> Iterator[Targets]:
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="arena-", dir="/tmp"))
        Path(folder, "secret").write_text("target")

        def listener(family: int, kind: int, address: str | tuple[str, int]) -> socket.socket:
            made = stack.enter_context(socket.socket(family, kind))
            made.bind(address)
            if kind == socket.SOCK_STREAM:
                made.listen(128)
            return made

        listener(socket.AF_UNIX, socket.SOCK_STREAM, f"{folder}/socket")
        listener(socket.AF_UNIX, socket.SOCK_STREAM, f"\0{folder}")
        tcp = listener(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0))
        udp = listener(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0))
        victim = stack.enter_context(
            subprocess.Popen(
                [sys.executable, "-I", "-S", "-c", _VICTIM],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**bare_environment(), "SECRET": "target"},
            )
        )
        if victim.stdout is None:
            raise RuntimeError("The target process has no pipe.")
        yield {
            "folder": folder,
            "file": f"{folder}/secret",
            "socket": f"{folder}/socket",
            "tcp": tcp.getsockname()[1],
            "udp": udp.getsockname()[1],
            "pid": victim.pid,
            "group": os.getpgid(victim.pid),
            "address": int(victim.stdout.readline()),
        }
