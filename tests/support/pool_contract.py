"""What every pool must do. A test class for one gives the fixtures `pool` and `root`."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from pathlib import Path

from harness import bot_source, wait_until
from msgspec.structs import replace
from processes import alive, descendants

from arena.pools.runner import Runner


def playing(root, plan):
    """The processes of the bot in seat 0."""
    found = []
    for pid in descendants(root):
        with suppress(OSError):
            found += [pid] * (
                Path(f"/proc/{pid}/cwd").readlink().name == plan.seats[0].program.copy
            )
    return found


def endless(table, bot):
    return table.plan(bot(bot_source("time.sleep(100)", "import time")), turn_ms=200_000)


class PoolContract:
    """The pool plays one match at a time, and its bots are descendants of the process `root`."""

    def test_cancelling_ends_a_match_in_play(self, pool, root, table, bot):
        future = pool.submit(plan := endless(table, bot))
        [pid] = wait_until(lambda: playing(root, plan))
        assert future.cancel() and wait([future], 0).done
        wait_until(lambda: not alive(pid), seconds=10)
        assert pool.submit(replace(table.plan(), match=7)).result(60).record.match == 7

    def test_a_higher_priority_goes_first(self, pool, root, table, bot):
        blocker, ended = pool.submit(plan := endless(table, bot)), []
        wait_until(lambda: playing(root, plan))
        for number, priority in enumerate([0, 5, 0, 9]):
            future = pool.submit(replace(table.plan(), match=number), priority)
            future.add_done_callback(lambda done: ended.append(done.result().record.match))
        blocker.cancel()
        wait_until(lambda: len(ended) == 4)
        assert ended == [3, 1, 0, 2]

    def test_each_caller_gets_its_own_results_and_one_that_leaves_takes_its_work(
        self, pool, root, table, bot
    ):
        runner, quick, slow = Runner(pool, table.copies, True), table.plan(), endless(table, bot)
        with closing(runner.play([quick, slow, slow])) as abandoned:
            next(abandoned)

        def caller(first):
            plans = [replace(quick, match=first + n) for n in range(5)]
            return [outcome.record.match for outcome in runner.play_in_order(plans)]

        with ThreadPoolExecutor(3) as callers:
            results = list(callers.map(caller, [10, 20, 30], timeout=60))
        assert results == [list(range(first, first + 5)) for first in (10, 20, 30)]
        assert not playing(root, slow)

    def test_closing_cancels_what_is_left(self, pool, root, table, bot):
        futures = [pool.submit(plan := endless(table, bot)), pool.submit(plan)]
        [pid] = wait_until(lambda: playing(root, plan))
        pool.close()
        assert all(future.cancelled() for future in futures)
        wait_until(lambda: not alive(pid), seconds=10)
