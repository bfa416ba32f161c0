"""How much of the disk some processes hold in a folder, deleted files included."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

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
            self.files, self.size = self.files + 1, self.size + facts.st_size


def disk_use(folder: str, tasks: Iterable[str], largest_file: int, most_names: int) -> DiskUse:
    """`tasks` are folders in /proc, one for each process. Counting stops past `most_names`."""
    use, waiting, inside = DiskUse(), [folder], f"{os.path.realpath(folder)}/"
    while waiting and use.files + use.folders <= most_names:
        with os.scandir(waiting.pop()) as entries:
            for entry in entries:
                with _unless_gone():
                    use.add(entry.stat(follow_symlinks=False))
                    waiting += [entry.path] * entry.is_dir(follow_symlinks=False)
    deleted = set[int]()
    for task in tasks:
        with _unless_gone():
            for link in (f"{task}/fd/{number}" for number in os.listdir(f"{task}/fd")):
                with _unless_gone():
                    if os.readlink(link).startswith(inside):
                        use.writers += bool(os.lstat(link).st_mode & stat.S_IWUSR)
                        if not (facts := os.stat(link)).st_nlink and facts.st_ino not in deleted:
                            deleted.add(facts.st_ino)
                            use.add(facts)
            with open(f"{task}/maps", errors="surrogateescape") as maps:
                held = {
                    int(line.split()[4])
                    for line in maps
                    if line.endswith(f"{_DELETED}\n") and inside in line
                }
            for _ in held - deleted:  # only root can see the size of a file that is merely mapped
                use.files, use.size = use.files + 1, use.size + largest_file
            deleted |= held
    return use


def _unless_gone() -> suppress:
    return suppress(FileNotFoundError, ProcessLookupError)
