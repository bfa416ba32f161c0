"""How much of the disk some processes hold in a folder, deleted files included."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from arena.sandbox.meter import is_ending

_DELETED = " (deleted)"


@dataclass
class DiskUse:
    size: int = 0  # by their lengths, since a sparse file can be filled in at any time
    files: int = 0
    folders: int = 0
    writers: int = 0  # descriptors through which a file can grow

    def add(self, facts: os.stat_result) -> None:
        if stat.S_ISDIR(facts.st_mode):
            self.folders += 1
        else:
            self.add_file(facts.st_size)

    def add_file(self, size: int) -> None:
        self.files += 1
        self.size += size


def disk_use(
    folder: str, processes: Iterable[Iterable[str]], largest_file: int, most_names: int
) -> DiskUse:
    """Each process is given as its threads' folders in /proc. Counting stops past `most_names`.

    Raises PermissionError if a folder, or a process that lives on, cannot be looked into.
    """
    use = DiskUse()
    prefix = f"{os.path.realpath(folder)}/"
    _count_named(use, folder, most_names)
    deleted: set[int] = set()  # the inodes that have been counted
    for threads in processes:
        for thread in threads:  # they share their files, so one that is not ending will do
            try:
                with _unless_gone():
                    _count_open(use, thread, prefix, deleted)
                    mapped = _deleted_but_mapped(thread, prefix)
                    for _ in mapped - deleted:  # only root can see the size of such a file
                        use.add_file(largest_file)
                    deleted |= mapped
            except PermissionError:  # some kernels give an ending thread's folder to root
                if not is_ending(thread):
                    raise
            if not is_ending(thread):
                break
    return use


def _count_named(use: DiskUse, folder: str, most_names: int) -> None:
    waiting = [folder]
    while waiting and use.files + use.folders <= most_names:
        with os.scandir(waiting.pop()) as entries:
            for entry in entries:
                with _unless_gone():
                    use.add(entry.stat(follow_symlinks=False))
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)


def _count_open(use: DiskUse, task: str, prefix: str, deleted: set[int]) -> None:
    """Count a process's writers, and the deleted files that it has open."""
    for number in os.listdir(f"{task}/fd"):
        link = f"{task}/fd/{number}"
        with _unless_gone():
            if not os.readlink(link).startswith(prefix):
                continue
            if os.lstat(link).st_mode & stat.S_IWUSR:
                use.writers += 1
            facts = os.stat(link)
            if facts.st_nlink == 0 and facts.st_ino not in deleted:
                deleted.add(facts.st_ino)
                use.add(facts)


def _deleted_but_mapped(task: str, prefix: str) -> set[int]:
    """The inodes of the deleted files that a process has in its memory."""
    with open(f"{task}/maps", errors="surrogateescape") as maps:
        return {
            int(line.split()[4])
            for line in maps
            if line.endswith(f"{_DELETED}\n") and prefix in line
        }


def _unless_gone() -> suppress:
    return suppress(FileNotFoundError, ProcessLookupError)
