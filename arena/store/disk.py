"""What the store must know of the disk under it."""

import errno
import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import psutil

# Anything else may be shared between machines, or may not map files into memory.
_LOCAL = {
    *("ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "jfs", "reiserfs"),
    *("tmpfs", "ramfs", "overlay", "ecryptfs", "vfat", "exfat", "ntfs", "ntfs3", "apfs", "hfs"),
}


class DiskSpace(NamedTuple):
    free: int  # bytes
    reserve: int  # under which a server takes no uploads, so that its ladder can go on


def disk_space(folder: Path) -> DiskSpace:
    usage = shutil.disk_usage(folder)
    return DiskSpace(usage.free, min(1 << 30, usage.total // 10))


def is_local(folder: Path) -> bool:
    real = folder.resolve()
    mounts = [
        one for one in psutil.disk_partitions(all=True) if real.is_relative_to(one.mountpoint)
    ]
    nearest = max(reversed(mounts), key=lambda one: len(one.mountpoint), default=None)
    return nearest is not None and nearest.fstype.lower() in _LOCAL


def sync(path: Path) -> None:
    """Wait until a file's bytes, or a folder's list of names, would survive a power cut."""
    if sys.platform == "win32":  # which can sync neither a folder nor a read-only file
        return
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno != errno.EINVAL:  # some network file systems cannot sync a folder
            raise
    finally:
        os.close(descriptor)
