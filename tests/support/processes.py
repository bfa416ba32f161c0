"""Look at the processes that a test or a benchmark has started, through /proc."""

import os
import re
import time
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path


def _stat(pid):
    """The fields after the command's name; empty once the process has gone."""
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return []


def alive(pid):
    return _stat(pid)[:1] not in ([], ["Z"])


def _children_by_parent():
    found = defaultdict(list)
    for name in os.listdir("/proc"):
        if name.isdigit() and (fields := _stat(name)):
            found[int(fields[1])].append(int(name))
    return found


def children(parent=None):
    return _children_by_parent()[parent or os.getpid()]


def descendants(parent, tree=None):
    tree = tree or _children_by_parent()
    return [pid for child in tree[parent] for pid in (child, *descendants(child, tree))]


def working_folder(pid):
    """None once the process has gone."""
    with suppress(OSError):
        return Path(f"/proc/{pid}/cwd").readlink()
    return None


def peak_mb(pid):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def descriptors(pid):
    return len(os.listdir(f"/proc/{pid}/fd"))


class Watch:
    """The most that each kind of process had, in looks at a running `arena` until it ends."""

    def __init__(self, run, every):
        self.mb, self.descriptors, self.processes, self.seen = Counter(), Counter(), 0, set()
        while run.poll() is None:
            generation, live = [run.pid], 0
            for role in ("scheduler", "referee", "keeper", "bot"):
                for pid in generation:
                    with suppress(OSError, TypeError):  # it has just ended
                        self.mb[role] = max(self.mb[role], peak_mb(pid))
                        self.descriptors[role] = max(self.descriptors[role], descriptors(pid))
                live += len(generation)
                self.seen.update(generation)
                generation = [child for pid in generation for child in children(pid)]
            self.processes = max(self.processes, live)
            time.sleep(every)
