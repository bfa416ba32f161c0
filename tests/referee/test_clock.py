"""The clock: with real bots, and then its arithmetic alone."""

import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, closing

import pytest
from harness import bot_source, kinds, printed, table_in, wait_until
from processes import children, descendants

from arena.pools.local import LocalPool
from arena.referee.clock import Stopwatch
from arena.sandbox.meter import Thread
from swoop import Rules

TOOLS = """
    import os, signal, threading, time
    def spin(seconds):
        until = time.process_time() + seconds
        while time.process_time() < until:
            pass
    def in_threads(seconds):
        for _ in range(3):
            worker = threading.Thread(target=spin, args=(seconds / 3,))
            worker.start()
            worker.join()
    def fidget(seconds):
        until = time.monotonic() + seconds
        while time.monotonic() < until:
            time.sleep(0.0001)
    sleep = time.sleep
    def churn(seconds):
        for _ in range(round(seconds / 0.006)):
            worker = threading.Thread(target=sum, args=[range(5000)])
            worker.start()
            worker.join()
            sleep(0.006)
    def jostle(seconds):
        until = time.monotonic() + seconds
        def wake_with_the_rest():
            while (now := time.monotonic()) < until:
                sleep(0.02 - now % 0.02)
        crowd = [threading.Thread(target=wake_with_the_rest) for _ in range(40)]
        for step in ("start", "join"):
            for thread in crowd:
                getattr(thread, step)()
"""


def timed(choose):
    return bot_source(choose, TOOLS)


def test_the_bank_absorbs_one_long_turn(table, bot):
    source = timed("if self.turn == 1: sleep(0.3)\nprint(view.bank_ms)")
    outcome = table.play(bot(source), turn_ms=100, bank_ms=1000)
    assert kinds(outcome) == []
    first, second, *_, last = map(int, printed(outcome).split())
    assert first == 1000 > second == last
    usage = outcome.record.seats[0].usage
    assert usage.worst_ms > 100 > usage.mean_ms > 0


@pytest.mark.parametrize("way", ["spin", "sleep", "fidget", "in_threads"])
@pytest.mark.slow
def test_a_bot_that_is_always_slow_strikes_out(table, bot, way):
    outcome = table.play(bot(timed(f"{way}(0.2)")), turn_ms=50, bank_ms=50)
    assert (kinds(outcome), outcome.record.forfeits) == (["timeout"] * 3, (0,))


@pytest.mark.parametrize("way", ["churn", "jostle"])
@pytest.mark.slow
def test_threads_do_not_hide_a_bots_sleep(table, bot, way):
    source = timed(f"if self.turn == 1: {way}(0.6)")
    assert kinds(table.play(bot(source), turn_ms=200, bank_ms=0))[:1] == ["timeout"]


@pytest.mark.parametrize(
    ("who", "needing_them"),
    [("keeper", "in_threads(0.003)"), ("referee", "spin(0.003); print('x' * 300_000)")],
)
@pytest.mark.slow
def test_time_spent_waiting_for_us_is_never_the_bots(tmp_path, bot, who, needing_them):
    """Each is stopped for longer than the turn's hard limit; the referee, many times over.

    The bot thinks for 3 ms a turn, so that the match outlasts the stops on any machine.
    """
    before = set(children())
    stops = [3.0] if who == "keeper" else [0.06] * 20
    with table_in(tmp_path) as table:
        table.play()
        [referee] = set(children()) - before
        [victim] = children(referee) if who == "keeper" else [referee]
        plan = table.plan(bot(timed(needing_them)), turn_ms=40, bank_ms=0, rules=Rules(target=1500))
        future = table.runner.pool.submit(plan)
        wait_until(lambda: len(descendants(referee)) == 4)
        for seconds in stops:
            time.sleep(0.03)
            os.kill(victim, signal.SIGSTOP)
            time.sleep(seconds)
            os.kill(victim, signal.SIGCONT)
        assert not future.done()
        assert kinds(future.result()) == []


@pytest.mark.slow
def test_a_slow_import_is_not_a_slow_turn(table, bot):
    slow = bot(bot_source(top="import time; time.sleep(3)"))
    assert kinds(table.play(slow, turn_ms=100, bank_ms=0)) == []


def test_a_late_answer_is_one_timeout_and_is_never_played(table, bot):
    source = timed("if self.turn == 5:\n    spin(0.3)\n    return Move.parse('done')")
    assert kinds(table.play(bot(source), turn_ms=200, bank_ms=0)) == ["timeout"]


def test_a_referee_that_is_held_up_blames_nobody(table, bot):
    """Unconfined, so that the bot itself can stop the referee, just before it replies."""
    choose = """
        if self.turn == 3:
            referee = os.getppid()
            os.kill(referee, signal.SIGSTOP)
            threading.Timer(0.3, os.kill, (referee, signal.SIGCONT)).start()
            print("held up")
    """
    outcome = table.play(bot(timed(choose)), turn_ms=100, bank_ms=0, sandbox=False)
    assert (kinds(outcome), printed(outcome)) == ([], "held up\n")


@pytest.fixture
def crowded():
    """Four busy processes on each core, for ten minutes at most."""
    busy = "import time\nuntil = time.time() + 600\nwhile time.time() < until: pass"
    with ExitStack() as stack:
        for core in sorted(os.sched_getaffinity(0)) * 4:
            process = stack.enter_context(subprocess.Popen([sys.executable, "-c", busy]))
            stack.callback(process.send_signal, signal.SIGKILL)
            os.sched_setaffinity(process.pid, {core})
        yield


def play_together(table, bot, deeds, target):
    settings = {"turn_ms": 20, "bank_ms": 0, "strikes": 10**6, "rules": Rules(target=target)}
    plans = [table.plan(bot(timed(deed), f"b{n}.py"), **settings) for n, deed in enumerate(deeds)]
    with closing(LocalPool(len(plans))) as pool:
        outcomes = [future.result() for future in list(map(pool.submit, plans))]
    return {outcome.record.seats[0].name: outcome for outcome in outcomes}


@pytest.mark.slow
def test_on_a_crowded_machine_half_a_turn_never_times_out(table, bot, crowded):
    deeds = ["spin(0.01)", "sleep(0.01)", "in_threads(0.01)", "churn(0.01)"]
    for outcome in play_together(table, bot, deeds, target=3200).values():
        assert outcome.record.seats[0].usage.turns >= 1000
        assert kinds(outcome) == []


@pytest.mark.slow
def test_on_a_crowded_machine_too_long_a_turn_always_times_out(table, bot, crowded):
    for outcome in play_together(table, bot, ["spin(0.022)", "sleep(0.06)"], target=400).values():
        assert kinds(outcome) == ["timeout"] * outcome.record.seats[0].usage.turns


def charge(*looks):
    """Each look is (milliseconds gone, CPU used, runnable, waited) for a bot of one thread."""
    watch = Stopwatch()
    for now, cpu, runnable, waited in looks:
        watch.look(now / 1000, cpu / 1000, {1: Thread(runnable, cpu / 1000, waited / 1000)})
    return round(watch.used(cpu / 1000) * 1000, 6)


def test_waiting_for_a_core_is_free_even_before_the_kernel_reports_it():
    assert charge((10, 2, True, 0), (20, 2, True, 0), (30, 2, True, 0), (40, 5, True, 33)) == 5


def test_sleep_is_charged_less_the_wait_before_it():
    assert charge((10, 0, True, 0), (20, 1, False, 12), (50, 1, False, 12)) == 38


def test_the_waits_of_earlier_turns_excuse_only_the_time_before_the_first_look():
    assert charge((2, 0, False, 5000), (12, 0, False, 5000), (22, 0, False, 5000)) == 20


def test_a_machine_that_stood_still_costs_little():
    assert charge((10, 1, False, 0), (60_000, 1, False, 0)) == 60


def test_a_hard_limit_ends_a_turn_that_is_never_charged():
    watch = Stopwatch()
    watch.start(0, 0, 0.1)
    for tick in range(1, 400):
        watch.look(tick / 100, 0, {1: Thread(True, 0, 0)})
        assert watch.overdue(0.1, 0) == (tick > 300) or tick == 300


def test_the_banks_share_of_a_hard_limit_is_given_once_a_match():
    watch = Stopwatch(bank=1.0)
    now = 0.0
    lengths = []
    for _ in range(2):
        began = now
        watch.start(began, 0, 0.1)
        while not watch.overdue(1.1, 0) and now < 100:
            now += 0.01
            watch.look(now, 0, {1: Thread(True, 0, 0)})
        lengths.append(round(now - began))
    assert lengths == [13, 3]
