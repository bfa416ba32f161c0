"""How much room an author's code takes, and how much the disk has."""

import shutil
from pathlib import Path
from typing import NamedTuple


class Disk(NamedTuple):
    free: int  # bytes
    reserve: int  # under which uploads stop, so that the ladder can go on


def disk(home: Path) -> Disk:
    usage = shutil.disk_usage(home)
    return Disk(usage.free, min(1 << 30, usage.total // 10))
