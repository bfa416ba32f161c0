"""Give a Python bot its MemoryError, before the referee would end it."""

import resource

from arena.sandbox import meter


def fit_data_limit(pid: int, memory_mb: int) -> None:
    """Make an allocation fail as resident memory nears the limit, for Python's MemoryError.

    RLIMIT_DATA also counts what is reserved and not used, so it is moved as that changes.
    """
    size = meter.size(pid)
    room = max(0.0, memory_mb * 31 / 32 - size.resident_mb)
    if size.threads:
        hard = resource.prlimit(pid, resource.RLIMIT_DATA)[1]
        soft = int((size.data_mb + room) * (1 << 20))
        resource.prlimit(pid, resource.RLIMIT_DATA, (soft if hard < 0 else min(soft, hard), hard))
