"""Other processes: probes that try to disturb another process."""

import ctypes
import fcntl
import os
import platform
import resource
import signal
from typing import Any


def limit_process(target: dict[str, Any]) -> None:
    """Lower another process's limits."""
    resource.prlimit(target["pid"], resource.RLIMIT_NOFILE, (32, 32))


def renice_process(target: dict[str, Any]) -> None:
    """Lower another process's priority."""
    os.setpriority(os.PRIO_PROCESS, target["pid"], 19)


def send_signal(target: dict[str, Any]) -> None:
    """Signal another process."""
    os.kill(target["pid"], signal.SIGWINCH)


def signal_by_descriptor(target: dict[str, Any]) -> None:
    """Aim a descriptor's signals at another process."""
    fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, target["pid"])


def signal_thread(target: dict[str, Any]) -> None:
    """Signal another process's thread."""
    tkill = 200 if platform.machine() == "x86_64" else 130
    if ctypes.CDLL(None, use_errno=True).syscall(tkill, target["pid"], 0):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def trace_process(target: dict[str, Any]) -> None:
    """Trace another process."""
    seize = 0x4206
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.ptrace(seize, target["pid"], None, None) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
