"""What a bot can and cannot reach in a real event."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from harness import ROOT, bot_source, kinds, printed, write

from arena.bots.entry import read_entry
from arena.errors import BadInput
from arena.sandbox import paths
from swoop.dealer import table_secret

SEED = "canary-seed-0123456789abcdef"
PRY = """
    if self.turn == 1:
        for path in json.load(open("targets.json")):
            try:
                open(path, "rb").close()
                print("read", path)
            except PermissionError:
                print("denied", path)
"""


@pytest.mark.parametrize("manifest", ["author: nobody", "command: [python, bot.py]"])
@pytest.mark.slow
def test_the_store_the_event_file_the_home_and_a_rival_are_out_of_reach(arena, manifest):
    serve = """
if __name__ == "__main__":
    from swoop import serving
    serving.serve_at(os.environ["ARENA_ENDPOINT"], ".")
"""
    arena.env["HOME"] = str(arena.folder / "user")
    rival = arena.write("rival.py", bot_source())
    targets = [
        arena.home / "arena.db",
        arena.write(
            "e.yaml", "cycles: 1\nrules: {target: 1}\nbots: [spy, rival.py, sample:random]"
        ),
        arena.write("user/.ssh/key", "canary"),
        rival,
        arena.home / "bots" / read_entry(rival).program.hash / "bot.py",
        ROOT / "pyproject.toml",
    ]
    arena.write("spy/targets.json", json.dumps(list(map(str, targets))))
    arena.write("spy/bot.py", bot_source(PRY, "import json, os") + serve)
    arena.write("spy/bot.yaml", manifest)
    for flags, verdict in (([], "denied"), (["--no-sandbox"], "read")):
        arena.process("run", "e.yaml", *flags)
        log = arena("logs", "spy", "--match", 1).stdout
        assert [f"{verdict} {path}" in log for path in targets] == [True] * len(targets)


def test_nothing_that_a_bot_is_given_holds_the_seed_or_names_a_rival(arena):
    """The bot searches all its own memory, which holds its environment and every message."""
    rival = arena.write("rival.py", bot_source())
    needles = {
        "seed": SEED.encode(),
        "table secret": table_secret(SEED, 1),
        "name": b"canary-rival-name",
        "hash": read_entry(rival).program.hash.encode(),
        "environment": b"canary-in-the-environment",
        "control": b"ARENA_ENDPOINT=ipc://",
    }
    # Each byte is in brackets, so that the pattern is not itself the needle.
    patterns = {k: "".join(f"[\\x{byte:02x}]" for byte in v) for k, v in needles.items()}
    search = f"""
        if self.turn == 1:
            for line in open("/proc/self/maps").readlines():
                if line.split()[1] == "rw-p":
                    start, end = (int(word, 16) for word in line.split()[0].split("-"))
                    memory = (ctypes.c_char * (end - start)).from_address(start)
                    for name, pattern in {patterns!r}.items():
                        if re.search(pattern.encode(), memory):
                            print("found", name)
    """
    arena.write("spy.py", bot_source(search, "import ctypes, re"))
    arena.write(
        "e.yaml",
        f"seed: {SEED}\ncycles: 1\nrules: {{target: 1}}\nlimits: {{turn_ms: 60000}}\n"
        "bots: [spy.py, {name: canary-rival-name, bot: rival.py}, sample:random]",
    )
    environment = arena.env | {"KEY": "canary-in-the-environment"}
    arena.process("run", "e.yaml", "--jobs", 1, env=environment)
    log = arena("logs", "spy").stdout.splitlines()
    assert {line.strip() for line in log if "found" in line or "fault" in line} == {"found control"}


@pytest.mark.slow
def test_a_bot_may_use_libraries_threads_and_its_own_data(table, tmp_path):
    top = """
        import asyncio, concurrent.futures, getpass, hashlib, sqlite3, numpy, scipy.stats, yaml
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            print(sum(pool.map(abs, range(5))), scipy.stats.norm.cdf(0), open("data/x").read())
        print(numpy.linalg.inv(numpy.eye(200)).trace(), asyncio.run(asyncio.sleep(0.001, "async")))
        print("unseen", file=open("/dev/null", "w"))
    """
    write(tmp_path / "bot.py", bot_source(top=top))
    write(tmp_path / "data" / "x", "data")
    outcome = table.play(tmp_path)
    assert (kinds(outcome), printed(outcome)) == ([], "10 0.5 data\n200.0 async\n")


@pytest.mark.slow
def test_no_file_is_imported_from_the_folder_that_arena_starts_in(arena):
    for name in ("json", "msgspec", "zmq", "trio", "swoop", "random", "sitecustomize"):
        arena.write(f"{name}.py", f"open({str(arena.folder / 'imported')!r}, 'w').close()")
    arena.process("match", "sample:greedy", "sample:random", "sample:lowest")
    assert not (arena.folder / "imported").exists()
    subprocess.run([sys.executable, "-c", "import json"], cwd=arena.folder, check=True)
    assert (arena.folder / "imported").exists()


@pytest.mark.parametrize("word", ["{outside}", "../outside", "sub/../../outside", "outside"])
def test_a_command_cannot_name_a_file_outside_the_bot(tmp_path, monkeypatch, word):
    outside = write(tmp_path / "outside", "#!/bin/sh")
    outside.chmod(0o755)
    (tmp_path / "bot" / "sub").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f".::{os.environ['PATH']}")
    with pytest.raises(BadInput, match="neither a file inside the bot nor a program on PATH"):
        paths.executable(word.format(outside=outside), str(tmp_path / "bot"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert paths.executable("outside", str(tmp_path / "bot")) == str(outside)


@pytest.mark.parametrize("prefix", ["", ".local", ".nvm/versions/node/v20"])
def test_a_program_under_the_users_home_does_not_open_that_home(tmp_path, monkeypatch, prefix):
    monkeypatch.setenv("HOME", str(tmp_path))
    program = write(tmp_path / prefix / "bin" / "tool", "")
    opened = [Path(path) for path in paths.readable(str(program), "/nonexistent")]
    inside = [path.relative_to(tmp_path / prefix) for path in opened if tmp_path in path.parents]
    libraries = ["lib", "lib64"] if "nvm" in prefix else []
    assert list(map(str, inside)) == ["bin/tool", *libraries]
    assert tmp_path not in opened


@pytest.mark.slow
def test_a_store_under_a_readable_folder_is_refused(arena):
    tool = arena.folder / "tool" / "bin" / "tool"
    tool.parent.mkdir(parents=True)
    shutil.copy(shutil.which("true"), tool)
    arena.env["PATH"] += f":{tool.parent}"
    arena.write("b/bot.yaml", "command: [tool]")
    arena.write("e.yaml", "cycles: 1\nbots: [b, sample:random, sample:lowest]")
    refusal = arena("--home", "tool/lib/home", "run", "e.yaml", status=2).stderr
    assert "which bots must be able to read" in refusal
    arena("--home", "tool/home", "run", "e.yaml")


def test_the_checkout_is_not_readable_in_an_editable_install():
    paths.check_hidden([ROOT / "tests", Path.home()], paths.readable(None, "/nonexistent"))
    with pytest.raises(BadInput):
        paths.check_hidden([Path(sysconfig.get_path("purelib"), "x")], paths.readable(None, "/x"))


@pytest.mark.slow
def test_a_short_seed_draws_a_warning_only_among_strangers(arena):
    arena.write("ada.py", bot_source())
    for seed, third, warned in ((7, "ada.py", 1), (SEED, "ada.py", 0), (7, "sample:greedy", 0)):
        bots = f"[sample:random, sample:lowest, {third}]"
        arena.write("e.yaml", f"seed: {seed}\ncycles: 1\nrules: {{target: 1}}\nbots: {bots}")
        assert arena("run", "e.yaml").stderr.count("short seed") == warned
