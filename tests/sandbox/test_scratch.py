"""Each process's scratch folder. Its bounds have probes, in `arena doctor`."""

import re
import tempfile
from glob import glob
from pathlib import Path

import pytest
from harness import bot_source, kinds, printed, wait_until

NOTES = """
    import os, tempfile
    folder = tempfile.gettempdir()
    print(folder, os.listdir(folder), oct(os.stat(folder).st_mode), flush=True)
    os.makedirs(f"{folder}/a/b")
    open(f"{folder}/a/b/notes", "w").write("for the next match")
"""


def test_it_is_private_starts_empty_and_goes(table, bot):
    path = bot(bot_source(top=NOTES))
    outcomes = [table.play(path, path) for _ in range(2)]
    seen = [printed(outcome, seat).split() for outcome in outcomes for seat in (0, 1)]
    assert [rest for _, *rest in seen] == [["[]", "0o40700"]] * 4
    assert len({folder for folder, *_ in seen}) == 4
    assert not any(Path(folder).exists() for folder, *_ in seen)
    assert kinds(outcomes[0]) == []


def test_space_comes_back_when_a_file_is_deleted(table, bot):
    top = """
        import tempfile
        for _ in range(10):
            with tempfile.TemporaryFile() as file:
                file.write(bytes(40 << 20))
    """
    assert kinds(table.play(bot(bot_source(top=top)))) == []


def test_threads_that_race_stay_within_its_size(table, bot):
    top = """
        import os, threading
        from contextlib import suppress
        held = []
        def fill(name):
            for number in range(5):
                with suppress(OSError):
                    path = f"{os.environ['TMPDIR']}/{name}-{number}"
                    held.append(file := os.open(path, os.O_WRONLY | os.O_CREAT))
                    os.unlink(path)
                    for megabytes in range(64):
                        os.pwrite(file, b"x", megabytes << 20)
        threads = [threading.Thread(target=fill, args=[name]) for name in range(8)]
        [thread.start() for thread in threads], [thread.join() for thread in threads]
        print(sum(os.fstat(file).st_size for file in held) >> 20, "MB")
    """
    path = bot(bot_source(top=top))

    def megabytes_written(sandbox):
        return int(re.search(r"(\d+) MB", printed(table.play(path, sandbox=sandbox)))[1])

    assert 0 < megabytes_written(sandbox=True) <= 200
    assert megabytes_written(sandbox=False) > 200


@pytest.fixture
def temp():
    """pytest's own are too long to hold a socket."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        yield Path(folder)


@pytest.mark.parametrize("how", ["kill", "terminate"])
@pytest.mark.slow
def test_it_goes_after_a_kill(arena, temp, how):
    arena.env["TMPDIR"] = str(temp)
    arena.write("ada.py", bot_source("__import__('time').sleep(0.5)", NOTES))
    with arena.start("match", "ada.py", "sample:greedy", "sample:random") as run:
        wait_until(lambda: glob(f"{temp}/**/notes", recursive=True), 20)
        getattr(run, how)()
    wait_until(lambda: not glob(f"{temp}/**/notes", recursive=True), 20)
