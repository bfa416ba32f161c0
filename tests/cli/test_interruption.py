"""No interruption loses an event, leaves a process behind, or is blamed on a bot."""

import os
import random
import resource
import shutil
import signal
import sqlite3
import time
from contextlib import closing

import pytest
from harness import Shell, bot_source, play_of, stored, table_in, wait_until
from processes import alive, children, descendants, descriptors

from arena.errors import MachineTrouble
from arena.sandbox import meter
from arena.sandbox.launcher import Launcher
from arena.sandbox.support import protection
from arena.store.database import Database

pytestmark = pytest.mark.slow

EVENT = """
    name: cup
    seed: the same for every one of these runs
    cycles: {cycles}
    rules: {{target: 100}}
    bots: [sample:greedy, sample:random, sample:lowest, src/ada.py]
"""


def set_up(arena, cycles=10):
    arena.write("src/ada.py", bot_source())
    arena.write("src/cup.yaml", EVENT.format(cycles=cycles).replace("src/", ""))
    return arena


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    arena = set_up(Shell(tmp_path_factory.mktemp("whole")))
    arena("run", "src/cup.yaml")
    return play_of(arena.records())


def under_way(arena, *words):
    before = stored(arena)
    run = arena.start(*(words or ("run", "src/cup.yaml")))
    wait_until(lambda: stored(arena) > before or run.poll() is not None)
    return run


def all_gone(pids):
    wait_until(lambda: not any(map(alive, pids)), seconds=2)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_to_the_group_and_then_resume_without_the_originals(arena, whole, number):
    run = under_way(set_up(arena))
    family = descendants(run.pid)
    os.killpg(run.pid, number)
    errors = run.communicate()[1]
    all_gone(family)
    if number != signal.SIGKILL:
        assert run.returncode == 130
        assert errors.endswith("arena resume cup\n")
    assert 0 < stored(arena) < len(whole)
    shutil.rmtree(arena.folder / "src")
    arena("resume")
    assert play_of(arena.records()) == whole
    assert "already finished" in arena("resume").stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_long_turn_holds_nothing_up_and_outlives_nothing(arena, number):
    arena.env["TMPDIR"] = str(arena.folder)
    arena.write("slow.py", bot_source("time.sleep(60)", "import time"))
    arena.write("e.yaml", "limits: {turn_ms: 70000}\nbots: [slow.py, sample:random, sample:lowest]")
    run = arena.start("--home", "my home", "run", "e.yaml", "--jobs", 1)
    family = wait_until(lambda: len(found := descendants(run.pid)) == 5 and found)
    time.sleep(0.3)
    run.send_signal(number)
    errors = run.communicate(timeout=2)[1]
    all_gone(family)
    assert number == signal.SIGKILL or "arena --home 'my home' resume e" in errors
    assert arena("--home", "my home", "export").stdout == ""
    assert not list(arena.folder.glob("arena-*"))


@pytest.mark.parametrize("generation", ["referee", "keeper"])
def test_a_dead_worker_is_replaced_and_its_match_played_again(arena, whole, generation):
    run = under_way(set_up(arena))
    victim = children(run.pid)[0]
    if generation == "keeper":
        victim = wait_until(lambda: children(victim))[0]
    family = descendants(victim)
    os.kill(victim, signal.SIGKILL)
    all_gone(family)
    run.communicate()
    assert run.returncode == 0
    assert play_of(arena.records()) == whole


def test_results_work_during_a_run_and_a_second_runner_is_refused(arena):
    run = under_way(set_up(arena, cycles=2000))
    try:
        assert " of 8,000 matches played" in arena("results").stdout
        assert "unfinished" in arena("events").stdout
        assert "already being played" in arena("resume", status=1).stderr
    finally:
        run.terminate()
        run.communicate()


def limited(limit, value):
    return {"preexec_fn": lambda: resource.setrlimit(limit, (value, value))}


def test_a_full_disk_stops_the_run_and_loses_nothing(arena, whole):
    Database(arena.home, write=True).close()
    room = (arena.home / "arena.db").stat().st_size  # for the log, which a few matches fill
    done = set_up(arena)("run", "src/cup.yaml", status=1, **limited(resource.RLIMIT_FSIZE, room))
    assert "disk has room" in done.stderr and "arena resume cup" in done.stderr
    assert 0 < stored(arena) < len(whole)
    arena("resume")
    assert play_of(arena.records()) == whole


def test_few_descriptors_are_enough_or_else_nobody_is_blamed(arena, whole):
    set_up(arena)("run", "src/cup.yaml", **limited(resource.RLIMIT_NOFILE, 64))
    assert play_of(arena.records()) == whole
    for few in (32, 12):
        done = arena("run", "src/cup.yaml", status=1, **limited(resource.RLIMIT_NOFILE, few))
        assert "ulimit -n" in done.stderr or "Too many open files" in done.stderr
    assert "cup-2" not in arena("events").stdout


def test_a_bot_that_the_kernel_killed_for_memory_is_not_blamed(table, monkeypatch):
    program = table.plan().seats[0].program
    folder = str(table.copies.folder / program.hash)
    with closing(Launcher()) as launcher:
        plain, starved = (launcher.start(folder, program, 1024, protection()) for _ in range(2))
        for process in (plain, starved):
            os.kill(process.pid, signal.SIGKILL)
            process.output.close()
        assert wait_until(plain.poll) == -signal.SIGKILL
        kills = meter.out_of_memory_kills()
        monkeypatch.setattr(meter, "out_of_memory_kills", lambda: kills + 1)
        with pytest.raises(MachineTrouble, match="ran out of memory"):
            wait_until(starved.poll)


@pytest.mark.parametrize("harm", ["newer", "garbage", "cut short", "a page wiped", "another's"])
def test_a_store_that_cannot_be_trusted_is_refused_and_left_alone(arena, harm):
    set_up(arena, cycles=1)("run", "src/cup.yaml")
    path = arena.home / "arena.db"
    with closing(sqlite3.connect(path)) as store:
        [(page,)] = store.execute("SELECT rootpage FROM sqlite_master WHERE name = 'events'")
    data = path.read_bytes()
    path.write_bytes(
        {
            "newer": data[:60] + (99).to_bytes(4, "big") + data[64:],
            "garbage": b"not a database" * 1000,
            "cut short": data[: len(data) // 2],
            "a page wiped": data[: 4096 * (page - 1)] + bytes(4096) + data[4096 * page :],
            "another's": data[:68] + b"ELSE" + data[72:],
        }[harm]
    )
    before = path.read_bytes()
    for words in (["run", "src/cup.yaml"], ["results"], ["resume"]):
        message = arena(*words, status=2).stderr
        assert ("newer" if harm == "newer" else "damaged") in message and "untouched" in message
    assert path.read_bytes() == before


def test_a_frozen_bot_that_has_changed_is_not_played(arena):
    run = under_way(set_up(arena))
    run.terminate()
    run.communicate()
    frozen = next(path for path in arena.home.glob("bots/*/bot.py") if "Tested" in path.read_text())
    frozen.unlink()
    frozen.write_text("# something else")
    assert "The frozen copy of ada" in arena("resume", status=2).stderr


def test_kills_at_twenty_random_moments(arena):
    set_up(arena, cycles=75)
    # The pause makes the event outlast the kills, on any machine.
    arena.write("src/ada.py", bot_source(top="import time; time.sleep(0.04)"))
    arena("--home", "whole", "run", "src/cup.yaml")
    rng = random.Random(20)
    run = under_way(arena)
    for _ in range(20):
        family = descendants(run.pid)
        assert run.poll() is None
        os.killpg(run.pid, rng.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT]))
        run.communicate()
        all_gone(family)
        if rng.random() < 0.3:  # while it starts up
            run = arena.start("resume")
        else:
            run = under_way(arena, "resume", "--jobs", rng.randint(1, 3))
        time.sleep(rng.uniform(0, 0.2))
    run.communicate()
    assert arena("verify").stdout == arena("--home", "whole", "verify").stdout
    assert "300 matches checked" in arena("verify").stdout


def test_descriptors_stay_flat_over_500_matches(table):
    before = set(children())
    with table_in(table.copies.folder) as own:
        counts = set()
        for _ in range(500):
            own.play()
            [referee] = set(children()) - before
            counts.add(tuple(map(descriptors, [os.getpid(), referee, *descendants(referee)])))
    [count] = counts
    assert len(count) == 3  # the scheduler, the referee and its keeper; no bot is left


def test_a_frozen_bot_that_changes_in_mid_event_stops_the_run(arena, whole):
    run = under_way(set_up(arena))
    frozen = next(path for path in arena.home.glob("bots/*/bot.py") if "Tested" in path.read_text())
    frozen.unlink()
    frozen.write_text(bot_source("return view.legal[0]"))
    errors = run.communicate()[1]
    assert run.returncode == 1 and f"frozen copy of ada, {frozen.parent}" in errors
    arena("submit", "src/ada.py")
    arena("resume")
    assert play_of(arena.records()) == whole


def test_a_keeper_that_dies_is_named(table):
    program, before = table.plan().seats[0].program, set(children())
    with closing(Launcher()) as launcher:
        process = launcher.start(
            str(table.copies.folder / program.hash), program, 1024, protection()
        )
        process.output.close()
        [keeper] = set(children()) - before
        os.kill(keeper, signal.SIGKILL)
        for ask in (process.poll, process.kill):
            with pytest.raises(MachineTrouble, match="the process that starts bots died"):
                ask()
