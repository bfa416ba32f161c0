"""A run on a Dask cluster beside a local one, on the same cores; and what a match costs the
submitter and the scheduler. It prints the figures in docs/cluster.md."""

import os
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path
from statistics import median

from clusters import Cluster
from processes import peak_mb
from runs import INSTANT, decisions_a_second, event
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
from arena.store.events import StoredEvent
arena.pools.dask.pool._BATCH, add, waits = 1, StoredEvent.add_match, []
def timed(*arguments):
    began = time.perf_counter() - time.thread_time()
    add(*arguments)
    waits.append(time.perf_counter() - time.thread_time() - began)
StoredEvent.add_match = timed
atexit.register(lambda: print(sum(waits)))
arena.cli.main()
"""


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def costs(cluster, matches):
    """Seconds of the submitter's CPU, of its wait and of the scheduler's CPU; and its peak MB."""
    with event([INSTANT] * 4, cycles=matches // 4) as run:
        run.command = [sys.executable, "-c", UNBATCHED]
        before = cpu_seconds(cluster.scheduler.pid)
        process = run.start("run", "event.yaml", "--cluster", cluster.address)
        while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            with suppress(TypeError):  # it is ending
                mb = peak_mb(process.pid)
            time.sleep(0.05)
        own = cpu_seconds(process.pid)
        output, errors = process.communicate()
        assert process.returncode == 0, errors
        return own, float(output.split()[-1]), cpu_seconds(cluster.scheduler.pid) - before, mb


def pair(folder, bot, matches):
    """No Dask process is running during the local run."""
    with closing(Cluster(folder)) as cluster:
        cluster.worker("worker", threads=len(os.sched_getaffinity(0)))
        remote = decisions_a_second(bot, matches, "--cluster", cluster.address)
    return remote / decisions_a_second(bot, matches)


def ratios(folder):
    rows = []
    for name, bot, matches in ("instant", INSTANT, 600), ("5 ms", THINKER, 32):
        found = [pair(Path(folder, f"{name} {n}"), bot, matches) for n in range(ROUNDS)]
        rows.append((name, matches, f"{median(found):.2f}×", f"{min(found):.2f}–{max(found):.2f}"))
    print(tabulate(rows, ["Bots", "Matches", "Cluster ÷ local", "Range"], "github"), flush=True)


def cost_of_a_match(folder):
    with closing(Cluster(Path(folder, "costs"))) as cluster:
        cluster.worker("worker", threads=len(os.sched_getaffinity(0)))
        short, long = costs(cluster, 200), costs(cluster, 2200)
    own, disk, scheduler = ((long[i] - short[i]) / 2 for i in range(3))  # ms, over 2,000 matches
    print(f"\nms a match: submitter {own:.1f}, its disk {disk:.1f}, scheduler {scheduler:.1f}.")
    print(f"The submitter's peak: {short[3]:.0f} MB at 200 matches, {long[3]:.0f} MB at 2,200.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        ratios(scratch)
        cost_of_a_match(scratch)
