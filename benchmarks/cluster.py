"""A run on a Dask cluster beside a local one, on the same cores; and what a match costs the
submitter and the scheduler. It prints the figures in docs/internals/performance.md."""

import os
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from clusters import Cluster
from processes import peak_mb
from runs import INSTANT, decisions_a_second, event, ratio_cells, require_success
from tabulate import tabulate

ROUNDS = 3
THINKER = "from time import process_time\n" + INSTANT.replace(
    "        for move",
    "        until = process_time() + 0.005\n"
    "        while process_time() < until: pass\n"
    "        for move",
)
# The submitter as it is with slow bots: a match a task. It prints its wait for the disk.
UNBATCHED = """
import atexit, time
import arena.cli, arena.pools.dask.pool
from arena.store.match_log import MatchLog
arena.pools.dask.pool._BATCH, add, waits = 1, MatchLog.add_match, []
def timed(*arguments):
    began = time.perf_counter() - time.thread_time()
    add(*arguments)
    waits.append(time.perf_counter() - time.thread_time() - began)
MatchLog.add_match = timed
atexit.register(lambda: print(sum(waits)))
arena.cli.main()
"""


class Costs(NamedTuple):
    submitter: float  # seconds of its CPU
    disk: float  # seconds that the submitter waited for it
    scheduler: float  # seconds of its CPU
    peak_mb: float  # the submitter's


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def costs(cluster, matches):
    with event([INSTANT] * 4, cycles=matches // 4) as run:
        run.command = [sys.executable, "-c", UNBATCHED]
        before = cpu_seconds(cluster.scheduler.pid)
        process = run.start("run", "event.yaml", "--cluster", cluster.address)
        while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            with suppress(TypeError):  # it is ending
                mb = peak_mb(process.pid)
            time.sleep(0.05)
        submitter = cpu_seconds(process.pid)
        output, errors = process.communicate()
        require_success(process, errors)
        scheduler = cpu_seconds(cluster.scheduler.pid) - before
        return Costs(
            submitter=submitter, disk=float(output.split()[-1]), scheduler=scheduler, peak_mb=mb
        )


def pair(folder, bot, matches):
    """No Dask process is running during the local run."""
    with closing(Cluster(folder)) as cluster:
        cluster.worker("worker", threads=len(os.sched_getaffinity(0)))
        remote = decisions_a_second(bot, matches, "--cluster", cluster.address)
    return remote, decisions_a_second(bot, matches)


def ratios(folder):
    rows = []
    for name, bot, matches in ("instant", INSTANT, 120), ("5 ms", THINKER, 8):
        figures = [pair(Path(folder, f"{name} {n}"), bot, matches) for n in range(ROUNDS)]
        rows.append((name, matches, *ratio_cells(figures)))
    print(tabulate(rows, ["Bots", "Matches", "Cluster ÷ local", "Range"], "github"), flush=True)


def cost_of_a_match(folder):
    with closing(Cluster(Path(folder, "costs"))) as cluster:
        cluster.worker("worker", threads=len(os.sched_getaffinity(0)))
        short = costs(cluster, 100)
        long = costs(cluster, 600)
    # Twice the seconds that 500 matches added is the milliseconds of one.
    submitter = (long.submitter - short.submitter) * 2
    disk = (long.disk - short.disk) * 2
    scheduler = (long.scheduler - short.scheduler) * 2
    print(
        f"\nms a match: submitter {submitter:.1f}, its disk {disk:.1f}, scheduler {scheduler:.1f}."
    )
    print(
        f"The submitter's peak: {short.peak_mb:.0f} MB at 100 matches, "
        f"{long.peak_mb:.0f} MB at 600."
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        ratios(scratch)
        cost_of_a_match(scratch)
