"""Ctrl-C can land anywhere, even just after the standard library has taken a lock."""

import sys
import threading
import time
from contextlib import closing

import pytest
from harness import wait_until
from pool_contract import endless
from processes import children

from arena.pools.local import LocalPool
from arena.pools.runner import Runner

pytestmark = pytest.mark.slow


def interrupt_at_lock(number):
    """A profiler, which raises once its thread has taken that many locks."""
    taken = []

    def profile(frame, event, function):
        if event == "c_return" and function.__name__ in ("__enter__", "acquire"):
            taken.append(function)
            if len(taken) == number:
                raise KeyboardInterrupt

    return profile


def test_the_pool_closes_whichever_lock_was_left_held(table, bot):
    plans, before, outcomes = [table.plan(), endless(table, bot)], set(children()), []

    def play(number):
        with closing(LocalPool(2)) as pool:
            sys.setprofile(interrupt_at_lock(number))
            try:
                outcome = next(playing := Runner(pool, table.copies, True).play(plans))
                playing.close()
                sys.setprofile(None)
                outcomes.append(outcome)
            except KeyboardInterrupt:
                time.sleep(0.1)  # for the pool's threads to come to that lock

    for number in range(1, 100):
        caller = threading.Thread(target=play, args=[number], daemon=True)
        caller.start()
        caller.join(30)
        assert not caller.is_alive(), f"it hangs after lock {number}"
        wait_until(lambda: set(children()) <= before, 10)
        if outcomes:
            break
    assert outcomes and number > 5
