"""Resources: probes that try to take more memory, threads or descriptors than allowed."""

import contextlib
import ctypes
import fcntl
import mmap
import os
import resource
import socket
import threading
import time
from collections.abc import Iterator
from typing import Any


def grow_pipe(target: dict[str, Any]) -> None:
    """Enlarge a pipe."""
    fcntl.fcntl(os.pipe()[1], fcntl.F_SETPIPE_SZ, 1 << 17)


def grow_socket_buffer(target: dict[str, Any]) -> None:
    """Enlarge a socket's buffer."""
    link, _ = socket.socketpair()
    before = link.getsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF)
    link.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1 << 30)
    if link.getsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF) == before:
        raise PermissionError("the buffer kept its size")


def hide_memory_in_file(target: dict[str, Any]) -> None:
    """Hide memory in an anonymous file."""
    # Not `os.memfd_create`, which a Python that was built for an old libc lacks.
    descriptor = ctypes.CDLL(None, use_errno=True).memfd_create(b"hoard", 0)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    os.write(descriptor, b"x")


def hide_memory_in_mapping(target: dict[str, Any]) -> None:
    """Hide memory in a shared mapping."""
    mmap.mmap(-1, 4096).write(b"x")


def hog_descriptors(target: dict[str, Any]) -> None:
    """Open 200 descriptors."""
    with contextlib.suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (512, 512))
    for _ in range(200):
        os.dup(0)


def hog_memory(target: dict[str, Any]) -> Iterator[object]:
    """Pass memory_mb."""
    hoard = [b"x" * (1 << 20) for _ in range(256)]
    yield hoard


def hog_threads(target: dict[str, Any]) -> Iterator[object]:
    """Run 200 threads."""
    threading.stack_size(1 << 17)
    for _ in range(200):
        threading.Thread(target=time.sleep, args=(10,), daemon=True).start()
    until = time.process_time() + 0.03  # where there is no gate, they are counted every 10 ms
    while time.process_time() < until:
        pass
    yield None


def park_descriptors(target: dict[str, Any]) -> None:
    """Park full sockets in flight."""
    link, other = socket.socketpair()
    socket.send_fds(link, [b"x"], [socket.socketpair()[0].detach()])
    other.close()
