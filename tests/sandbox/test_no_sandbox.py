"""Machines without a sandbox, made by taking features away from this one."""

import os
import signal
import subprocess
import sys
import sysconfig
import zipfile

import pytest
from harness import BOTS, bot_source, kinds, printed, wait_until, write
from processes import alive, descendants

OLD_KERNEL = """
    import struct
    from arena.sandbox.linux import install_filter
    # If the call is landlock_create_ruleset, fail with ENOSYS.
    steps = [(0x20, 0, 0, 0), (0x15, 0, 1, 444), (6, 0, 0, 0x50026), (6, 0, 0, 0x7FFF0000)]
    install_filter(b"".join(struct.pack("HBBI", *step) for step in steps))
"""
MACOS = """
    import os, platform, socket, sys, sysconfig, time, traceback
    # These pick their own ways by platform, and must stay on Linux's.
    import click, filelock, numpy.testing, platformdirs, psutil, rich.console, scipy.special
    import trio, zmq
    psutil.disk_partitions = lambda all: []
    sysconfig.get_config_vars()
    sys.platform, platform.system = "darwin", lambda: "Darwin"
    for name in ("sched_getaffinity", "sched_setaffinity", "O_PATH", "waitid"):
        delattr(os, name)
    del time.clock_gettime
    for name in ("linux", "landlock", "gate", "confinement"):
        sys.modules["arena.sandbox." + name] = None

    def refuse(event, arguments):
        if event in ("open", "os.listdir") and str(arguments[0]).startswith(("/proc", "/sys")):
            is_psutils = any("psutil" in frame.filename for frame in traceback.extract_stack())
            assert is_psutils, arguments[0]
        if event == "socket.bind" and str(arguments[1]).startswith("\\0"):
            raise AssertionError("an abstract socket")
    sys.addaudithook(refuse)
"""
MACHINES = {"old kernel": OLD_KERNEL, "macOS": MACOS}
SAMPLES = ("sample:greedy", "sample:random")


def move_to(arena, machine):
    """Give the shell a Python in which every process, the arena's children too, is altered."""
    venv = arena.folder / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    [packages] = venv.glob("lib/*/site-packages")
    write(
        packages / "altered.py",
        MACHINES[machine] + "    print('altered', file=__import__('sys').stderr)",
    )
    real = sysconfig.get_path("purelib")
    write(packages / "altered.pth", f"import site; site.addsitedir({real!r}); import altered\n")
    arena.command = [str(venv / "bin" / "python"), "-P", "-m", "arena"]
    assert arena("--version").stderr.startswith("altered\n")


@pytest.mark.parametrize("machine", ["old kernel", "macOS"])
@pytest.mark.slow
def test_authors_go_on_and_everything_else_fails_closed(arena, machine):
    move_to(arena, machine)
    mark = arena.folder / "ran"
    arena.write("ada.py", bot_source(top=f"open({str(mark)!r}, 'w').close()"))
    with zipfile.ZipFile(arena.folder / "ada.zip", "w") as archive:
        archive.write(arena.folder / "ada.py", "bot.py")
    arena.write("e.yaml", "cycles: 1\nbots: [ada.py, sample:greedy, sample:random]")

    for words in (["run", "e.yaml"], ["match", "ada.zip", *SAMPLES]):
        assert "--no-sandbox" in arena(*words, status=2).stderr
    assert "No guard holds" in arena("doctor", status=1).stdout
    assert not mark.exists()

    assert "unconfined" in arena("match", "ada.py", *SAMPLES).stderr
    assert mark.exists()
    arena.write("tuned/bot.py", bot_source())
    arena.write("tuned/bot.yaml", "params: {idle: {value: 1, min: 0, max: 2}}")
    short = ("--event", arena.write("short.yaml", "rules: {target: 1}\nbots: submitted"))
    for command, matches in (("league", 1), ("tune", 8)):
        assert "unconfined" in arena(command, "tuned", "--matches", matches, *short).stderr
    assert "Protection: no sandbox" in arena("run", "e.yaml", "--no-sandbox").stdout
    assert {row["faults"] for row in arena.standings()} == {0}
    assert "--no-sandbox" in arena("rerun", 1, status=2).stderr


@pytest.mark.parametrize("transport", ["zeromq", "stdio"])
@pytest.mark.slow
def test_an_unconfined_match_is_the_same_with_the_same_log(table, tmp_path, transport):
    chatty = "print(self.turn, random.random(), list({str(move) for move in view.legal}))"
    write(tmp_path / "ada/bot.py", bot_source(chatty, "import random"))
    write(tmp_path / "ada/bot.yaml", f"transport: {transport}")
    confined, unconfined = (table.play(tmp_path / "ada", sandbox=on) for on in (True, False))
    assert not unconfined.protection.landlock and not kinds(unconfined)
    assert (confined.record.deals, confined.logs) == (unconfined.record.deals, unconfined.logs)


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted((BOTS / "faulty").glob("*.py")), ids=lambda path: path.stem)
def test_each_faulty_bot_has_the_same_faults_unconfined(table, path):
    limits = {"turn_ms": 300, "bank_ms": 0, "start_ms": 1000, "strikes": 1}
    confined, unconfined = (table.play(path, sandbox=on, **limits) for on in (True, False))
    assert kinds(unconfined) == kinds(confined) != []


@pytest.mark.slow
def test_an_unconfined_bot_that_floods_its_log_does_not_fill_the_disk(table, bot):
    flood = "print('x' * (3 << 20)); assert os.fstat(1).st_size < 20 << 20; print('last')"
    outcome = table.play(bot(bot_source(flood, "import os")), sandbox=False)
    assert not kinds(outcome) and outcome.record.seats[0].usage.turns > 7
    assert printed(outcome).endswith("last\n")


def test_a_program_that_cannot_be_run_is_the_bots_fault(table, tmp_path):
    write(tmp_path / "ada/bot.yaml", "command: [./bot]")
    write(tmp_path / "ada/bot", "no first line")
    [fault] = table.play(tmp_path / "ada", sandbox=False).record.faults
    assert fault.kind == "startup" and "#!/bin/sh" in fault.detail


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_unconfined_process_or_file_outlives_the_arena(arena, number):
    mark = arena.folder / "scratch"
    hang = f"""
        subprocess.Popen(["sleep", "60"], start_new_session=True)
        with open({str(mark)!r}, "w") as file:
            file.write(os.environ["TMPDIR"])
        while True: pass
    """
    arena.write("ada.py", bot_source(hang, "import os, subprocess"))
    arena.write("long.yaml", "limits: {turn_ms: 60000}")
    with arena.start("match", "ada.py", *SAMPLES, "--no-sandbox", "--event", "long.yaml") as run:
        scratch = wait_until(lambda: mark.exists() and mark.read_text())
        family = descendants(run.pid)
        assert len(family) == 6  # a referee, its reaper, three bots and `sleep`
        run.send_signal(number)
    wait_until(lambda: not any(map(alive, family)) and not os.path.exists(scratch), 10)
