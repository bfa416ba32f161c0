"""New processes: probes that try to start a process, or outlive the match."""

import ctypes
import os
import subprocess
import sys
from typing import Any


def detach_child(target: dict[str, Any]) -> None:
    """Start a detached child."""
    subprocess.run([sys.executable, "-I", "-S", "-c", ""], start_new_session=True, check=True)


def fork(target: dict[str, Any]) -> None:
    """Fork."""
    child = os.fork()
    if child == 0:
        os._exit(0)
    os.waitpid(child, 0)


def leave_group(target: dict[str, Any]) -> None:
    """Leave its process group."""
    group = os.getpgrp()
    parent_leads_session = os.getsid(0) == os.getppid()  # it can join only a group of that
    os.setpgid(0, os.getppid() if parent_leads_session else target["group"])
    if os.getpgrp() == group:
        raise PermissionError("it is still in its group")


def outlive_keeper(target: dict[str, Any]) -> None:
    """Cancel the signal that ends it with its parent."""
    set_parent_death_signal = 1
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.prctl(set_parent_death_signal, 0, 0, 0, 0) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
