"""What protection this machine can give. Safe to import anywhere."""

import os
import platform
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from arena.records import Protection
from arena.sandbox.syscalls import ARCHITECTURES


def unprotected() -> Protection:
    return Protection(f"{platform.system()} {platform.release()} {platform.machine()}")


@cache
def obstacle() -> str | None:
    """Why there is no sandbox here, or None if there is one."""
    if sys.platform != "linux":
        return f"the sandbox needs Linux, and this is {platform.system()}"
    if platform.machine() not in ARCHITECTURES or sys.maxsize < 2**32:
        return "the sandbox needs a 64-bit Python on x86-64 or aarch64"
    if not os.path.exists("/proc/self/status"):
        return "the sandbox needs /proc to be mounted"
    from arena.sandbox import landlock

    if not landlock.abi():
        return "the sandbox needs Landlock (Linux 5.13 or later), which this kernel does not offer"
    if not _filter_installs(gate=False):
        return "the sandbox needs seccomp filters, which this kernel does not offer"
    return None


@cache
def protection() -> Protection:
    """The best that this machine offers."""
    if obstacle():
        return unprotected()
    from arena.sandbox import landlock

    return Protection(unprotected().system, landlock.abi(), _filter_installs(gate=True))


def _filter_installs(gate: bool) -> bool:
    from arena.sandbox.gate import install_gate
    from arena.sandbox.linux import MACHINE, install_filter
    from arena.sandbox.seccomp import build_gate_filter

    def attempt() -> None:
        if gate:
            os.close(install_gate(build_gate_filter(MACHINE)))
        else:
            install_filter(build_gate_filter(MACHINE))

    # A filter binds only the thread that installs it, so this leaves no trace.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(attempt).exception() is None
