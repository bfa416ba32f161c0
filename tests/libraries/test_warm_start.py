"""Which packages a keeper imports for its bots, and that the bots cannot tell."""

from dataclasses import replace

import pytest
from harness import bot_source, kinds, printed, table_in, write
from processes import children

from arena.sandbox.keeper_handles import MOST_KEEPERS

LIBRARY = "import os\nPID = os.getpid()\n"
REPORT = "import os, {0}\nprint('cold' if {0}.PID == os.getpid() else 'warm')"


@pytest.fixture
def site(tmp_path, tmp_path_factory):
    """A table whose event has the packages in `site.folder`."""
    with table_in(tmp_path_factory.mktemp("copies")) as table:
        table.folder = tmp_path / "event/site-packages"
        table.runner = replace(table.runner, packages=table.folder)
        yield table


@pytest.mark.parametrize(
    ("extra", "start"),
    [
        ("", "warm"),
        (
            "import threading, time; threading.Thread(target=time.sleep, args=[3600]).start()",
            "cold",
        ),
        ("FILE = open(__file__)", "cold"),
        ("import mmap\ntry: SHARED = mmap.mmap(-1, 4096)\nexcept OSError: pass", "cold"),
        ("import mmap; OWN = mmap.mmap(-1, 4096, mmap.MAP_PRIVATE)", "warm"),
        ("import random; TABLE = random.random()", "cold"),
    ],
)
@pytest.mark.slow
def test_a_library_that_cannot_survive_a_fork_starts_cold(site, bot, extra, start):
    write(site.folder / "lib/__init__.py", LIBRARY + extra)
    outcome = site.play(bot(bot_source(top=REPORT.format("lib"))))
    assert (printed(outcome).strip(), kinds(outcome)) == (start, [])


def test_a_bots_word_runs_no_script_and_none_of_its_own_code_unconfined(site, tmp_path):
    mark = f"try: open({str(tmp_path / 'ran')!r}, 'w').close()\nexcept OSError: pass"
    scripts = ("lib/__main__.py", "lib/run.py", "lib/tests/__init__.py", "script.py")
    for path in (*(site.folder / name for name in scripts), tmp_path / "ada/own/__init__.py"):
        write(path, mark)
    write(site.folder / "lib/__init__.py", "")
    imports = "import lib.__main__, lib.run, lib.tests, script, own"
    write(tmp_path / "ada/bot.py", bot_source(top=imports))
    assert kinds(site.play(tmp_path / "ada")) == [] and not (tmp_path / "ran").exists()
    site.play(tmp_path / "ada", sandbox=False)
    assert (tmp_path / "ran").exists()


def test_a_librarys_own_generator_differs_for_each_bot(site, bot):
    write(site.folder / "lib/__init__.py", f"{LIBRARY}import random\nRNG = random.Random()")
    path = bot(bot_source(top=f"{REPORT.format('lib')}\nprint(lib.RNG.random())"))
    outcome = site.play(path, path)
    assert printed(outcome).startswith("warm") and printed(outcome) != printed(outcome, 1)


@pytest.mark.slow
def test_keepers_are_bounded(site, bot):
    before = set(children())
    for name in (f"lib{number}" for number in range(MOST_KEEPERS + 2)):
        write(site.folder / name / "__init__.py", LIBRARY)
        assert printed(site.play(bot(bot_source(top=REPORT.format(name))))).strip() == "warm"
    [referee] = set(children()) - before
    assert len(children(referee)) == MOST_KEEPERS
