"""How many matches are played at once, and on which cores."""

import os
import subprocess
import sys

import pytest
from harness import write

from arena.referee.cores import _quotas

CLAIM = """
import os
from arena.referee.cores import claimed_core
with claimed_core():
    print(*os.sched_getaffinity(0), flush=True)
    input()
"""


def test_the_default_follows_the_affinity(arena):
    arena.write("e.yaml", "bots: [sample:greedy, sample:random, sample:lowest]")
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        pinned = arena("run", "e.yaml", "--dry-run")
    finally:
        os.sched_setaffinity(0, cores)
    assert "with 1 match at once" in pinned.stdout


@pytest.mark.parametrize(
    ("files", "quotas"),
    [
        ({}, []),
        ({"cpu.max": "max 100000"}, []),
        ({"a/b/cpu.max": "max 100000", "a/cpu.max": "150000 100000"}, [2]),
        ({"cpu/cpu.cfs_quota_us": "300000\n", "cpu/cpu.cfs_period_us": "100000\n"}, [3]),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, []),
    ],
)
def test_a_containers_quota(tmp_path, files, quotas):
    write(tmp_path / "proc/self/cgroup", "0::/a/b\n")
    for name, text in files.items():
        write(tmp_path / "sys/fs/cgroup" / name, text)
    assert _quotas(tmp_path) == quotas


@pytest.mark.slow
def test_referees_of_unrelated_runs_spread_over_the_cores():
    cores = sorted(os.sched_getaffinity(0))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    claimants = [subprocess.Popen([sys.executable, "-c", CLAIM], **pipes) for _ in 2 * cores]
    taken = sorted(int(claimant.stdout.readline()) for claimant in claimants)
    for claimant in claimants:
        claimant.communicate("\n")
    assert taken == sorted(2 * cores)
