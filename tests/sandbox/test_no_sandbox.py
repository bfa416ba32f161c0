"""Machines without a sandbox, made by taking features away from this one."""

import subprocess
import sys
import sysconfig
import zipfile

import pytest
from harness import bot_source, write

OLD_KERNEL = """
    import struct
    from arena.sandbox.linux import install_filter
    # If the call is landlock_create_ruleset, fail with ENOSYS.
    steps = [(0x20, 0, 0, 0), (0x15, 0, 1, 444), (6, 0, 0, 0x50026), (6, 0, 0, 0x7FFF0000)]
    install_filter(b"".join(struct.pack("HBBI", *step) for step in steps))
"""
ELSEWHERE = """
    import os, platform, socket, sys, sysconfig, time
    # These pick their own ways by platform, and must stay on Linux's.
    import click, multiprocessing.connection, numpy.testing, rich.console, scipy.special, trio, zmq
    import psutil
    psutil.disk_partitions = lambda all: []
    sysconfig.get_config_vars()
    sys.platform, platform.system = {platform!r}, lambda: {system!r}
    for name in ("sched_getaffinity", "sched_setaffinity", "pidfd_open", "O_PATH", "waitid"):
        delattr(os, name)
    del time.clock_gettime
    send_fds = socket.send_fds  # older macOS refuses an empty list of descriptors
    socket.send_fds = lambda to, data, fds: send_fds(to, data, fds) if fds else 1 / 0
    for name in ("linux", "landlock", "gate", "confinement"):
        sys.modules["arena.sandbox." + name] = None
    if sys.platform == "win32":
        sys.modules.update(fcntl=None, resource=None)
        del os.fork

    def refuse(event, arguments):
        if event in ("open", "os.listdir") and str(arguments[0]).startswith(("/proc", "/sys")):
            raise AssertionError(arguments[0])
        if event == "socket.bind" and str(arguments[1]).startswith("\\0"):
            raise AssertionError("an abstract socket")
    sys.addaudithook(refuse)
"""
MACHINES = {
    "old kernel": OLD_KERNEL,
    "macOS": ELSEWHERE.format(platform="darwin", system="Darwin"),
    "Windows": ELSEWHERE.format(platform="win32", system="Windows"),
}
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
    assert "Protection: no sandbox" in arena("run", "e.yaml", "--no-sandbox").stdout
    assert {row["faults"] for row in arena.standings()} == {0}
    assert "--no-sandbox" in arena("rerun", 1, status=2).stderr


@pytest.mark.slow
def test_on_windows_the_engine_works_and_the_commands_point_to_wsl2(arena):
    move_to(arena, "Windows")
    for words in (["demo"], ["match", "sample:lowest", *SAMPLES], ["doctor"]):
        assert "WSL2" in arena(*words, status=2).stderr
    play = "import swoop\ng = swoop.Game(3, seed=1)\nwhile not g.over: g.step(g.legal[-1])"
    subprocess.run([arena.command[0], "-c", play], check=True)
