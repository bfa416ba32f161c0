"""What grows with an event: time, memory, processes, the store and the site."""

import time
from statistics import fmean

from processes import Watch
from runs import event, require_success
from tabulate import tabulate

GREEDY = "sample:greedy"


def watched(run, every):
    began = time.perf_counter()
    process = run.start("run", "event.yaml")
    watch = Watch(process, every)
    errors = process.communicate()[1]
    require_success(process, errors)
    return time.perf_counter() - began, watch


def length(matches):
    with event([GREEDY] * 4, cycles=matches // 4) as run:
        seconds, watch = watched(run, every=0.2)
        return {
            "ms a match": 1000 * seconds / matches,
            **{f"peak MB, {role}": mb for role, mb in watch.mb.items()},
            "KB stored a match": (run.folder / "home/arena.db").stat().st_size / 1000 / matches,
        }


def processes(bots):
    with event([GREEDY] * bots, format="swiss", rounds=200 // bots) as run:
        return watched(run, every=0.02)[1].processes


def site_mb():
    with event([GREEDY, "sample:lowest", "sample:random"] * 20, format="swiss", rounds=6) as run:
        run("run", "event.yaml")
        run("site", "--out", "site")
        return sum(path.stat().st_size for path in (run.folder / "site").rglob("*.*")) / 1e6


if __name__ == "__main__":
    # The short event is played before the long one and after it, as a machine's speed drifts.
    before = length(200)
    long = length(2000)
    after = length(200)
    short = {key: fmean([before[key], after[key]]) for key in long}
    rows = [(key, short[key], long[key], long[key] / short[key]) for key in long]
    print(tabulate(rows, ["Matches", "200", "2,000", "Ratio"], "github", floatfmt=".2f"))
    print(f"\nLive processes with 20 entrants: {processes(20)}; with 200: {processes(200)}.")
    print(f"The site for 60 bots and 360 matches: {site_mb():.1f} MB.")
