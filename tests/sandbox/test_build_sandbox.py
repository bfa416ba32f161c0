"""A build may start processes and write in its own copy, and may do nothing else."""

import os
import signal
import subprocess

import pytest
from harness import bot_source, wait_until
from msgspec.structs import replace
from processes import alive, descendants

from arena.doctor.build_check import attempt_in_build, build_probes
from arena.doctor.probes import probes
from arena.doctor.targets import make_targets
from arena.sandbox.building import BuildLimits, run_build
from arena.sandbox.support import protection, unprotected

FOR_BUILDS = {probe.name: probe for probe in build_probes()}
# A build is told that these succeed, so they are judged below by their effect.
PRETENDED = (
    "change_mode",
    "change_times",
    "send_signal",
    "signal_thread",
    "renice_process",
    "lock_file",
)
OUTWARD = {
    probe.name: probe
    for probe in probes()
    if b"target[" in probe.source and probe.guard != "Scratch" and probe.name not in PRETENDED
}


@pytest.mark.parametrize("name", OUTWARD | FOR_BUILDS)
@pytest.mark.slow
def test_a_probe_is_stopped(name):
    source = (OUTWARD | FOR_BUILDS)[name].source
    with make_targets() as targets:
        assert not attempt_in_build(source, targets, protection()).done
        control = attempt_in_build(source, targets, unprotected())
    assert control.done, control.account


@pytest.mark.slow
def test_without_the_gate_too_many_processes_end_the_build():
    script = "for n in $(seq 32); do sleep 1 & done; wait"
    guard = replace(protection(), gate=False)
    assert "more than 16 processes" in shell(script, guard, tasks=16).problem
    assert shell(script, guard).problem is None


def shell(script, guard=None, **limits):
    words = ("sh", "-c", script)
    with run_build({}, words, guard or protection(), (), BuildLimits(**limits)) as build:
        return build


@pytest.mark.parametrize("abi", [1, 6])
def test_it_changes_no_file_and_signals_no_process_outside(tmp_path, abi):
    file = tmp_path / "file"
    file.touch(0o600)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as victim:
        script = f"chmod 777 {file}; touch -c -d @0 {file}; renice 9 {victim.pid}"
        script += f"; kill {victim.pid}"
        shell(script, replace(protection(), landlock=min(abi, protection().landlock)))
        assert file.stat().st_mode & 0o777 == 0o600 and file.stat().st_mtime
        assert victim.poll() is None and os.getpriority(os.PRIO_PROCESS, victim.pid) != 9
        shell(script, unprotected())
        assert file.stat().st_mode & 0o777 == 0o777 and not file.stat().st_mtime
        assert os.getpriority(os.PRIO_PROCESS, victim.pid) == 9
        assert victim.wait(10) == -signal.SIGTERM


def test_it_reads_in_proc_about_its_own_processes_only():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as victim:
        script = f"head -1 /proc/self/status /proc/$$/status /proc/{victim.pid}/status"
        assert shell(script).output.count("Name:") == 2
        assert shell(script, unprotected()).output.count("Name:") == 3


def test_a_timer_makes_no_open_fail_and_zeros_can_be_read():
    source = """
        #include <fcntl.h>
        #include <signal.h>
        #include <sys/time.h>
        #include <unistd.h>
        void tick(int number) {}
        int main(void) {
            struct sigaction action = {.sa_handler = tick};
            struct itimerval often = {{0, 2000}, {0, 2000}};
            sigaction(SIGALRM, &action, 0);
            setitimer(ITIMER_REAL, &often, 0);
            for (int i = 0; i < 3000; i++)
                if (close(open("/dev/zero", O_RDONLY))) return 1;
        }"""
    words = ("sh", "-c", "cc timer.c && ./a.out")
    with run_build({"timer.c": source.encode()}, words, protection(), (), BuildLimits()) as build:
        assert not build.problem, build.output


def test_nothing_outlives_it():
    build = shell("setsid sleep 60 & echo $!; (sleep 60 & echo $!)")
    pids = build.output.split()
    assert build.problem is None and len(pids) == 2
    assert not any(map(alive, pids)) and not build.folder.exists()


@pytest.mark.parametrize(
    ("script", "limits", "words"),
    [
        ("sleep 1", {"seconds": 0.2}, "more than 0.2 seconds"),
        ("touch $(seq 200); sleep 0.5", {"names": 100}, "100 files"),
    ],
)
@pytest.mark.slow
def test_a_limit_ends_it(script, limits, words):
    assert words in shell(script, **limits).problem
    assert shell(script).problem is None


def test_it_dies_with_a_killed_arena(arena):
    arena.write("slow/bot.py", bot_source())
    arena.write("slow/bot.yaml", "build: [sh, -c, 'sleep 60 & sleep 60']")
    with arena.start("check", "slow") as run:
        wait_until(lambda: "Building" in run.stderr.readline())
        wait_until(lambda: len(descendants(run.pid)) >= 3)
        pids = descendants(run.pid)
        run.kill()
    wait_until(lambda: not any(map(alive, pids)), 10)


def test_with_no_sandbox_its_time_is_limited_and_its_children_end():
    build = shell("(sleep 60 & echo $!); sleep 60", unprotected(), seconds=0.5)
    assert "more than 0.5 seconds" in build.problem and not build.folder.exists()
    wait_until(lambda: not alive(build.output.strip()), 5)
    assert "exit status 3" in shell("exit 3", unprotected()).problem


def test_with_no_gate_it_still_changes_no_mode_outside():
    without_gate = replace(protection(), gate=False)
    with make_targets() as targets:
        assert not attempt_in_build(
            FOR_BUILDS["change_mode_by_path"].source, targets, without_gate
        ).done
