"""Entries that worked at home, and that a zip, a git host or another system changed."""

import sys

import pytest
from classes import bot, import_files, zipped
from harness import bot_source

from arena.bots.entry import read_entry
from arena.bots.older_python import require_syntax_of
from arena.errors import CheckFailed, Invalid

COMPOSED, APART = "donn\u00e9es.txt", "donne\u0301es.txt"
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 4096\n"
SUBMODULE = '[submodule "engine"]\n\tpath = engine\n\turl = ../engine\n'
ONE_DEAL = "rules: {target: 1}\n"


def write_zip(arena, name, files):
    (arena.folder / name).write_bytes(zipped(files))
    return arena.folder / name


@pytest.mark.parametrize("opened", [COMPOSED, APART])
def test_both_spellings_of_an_accent_are_one_bot_that_plays(arena, opened):
    source = bot_source(top=f"open('{opened}').read()")
    one, other = (
        write_zip(arena, f"{number}.zip", {"bot.py": source, name: "1"})
        for number, name in enumerate([APART, COMPOSED])
    )
    assert read_entry(one).files == read_entry(other).files
    arena("submit", one, other, "--event", arena.write("cup.yaml", ONE_DEAL))


@pytest.mark.parametrize(
    ("top", "files", "hint"),
    [
        ("open('权重.txt')", {"╚¿╓╪.txt": "1"}, "garbled by the program that made its zip"),
        ("import numpy; numpy.load('w.npy')", {"w.npy": POINTER}, "only a pointer of Git LFS"),
        ("import engine.rules", {".gitmodules": SUBMODULE}, "engine is a git submodule"),
        ("open('engine/w.txt')", {".gitmodules": SUBMODULE}, "engine is a git submodule"),
        ("open('data/w.txt')", {"Data/w.txt": "1"}, "case matters in a name. The bot has Data."),
        ("import tactics", {"Tactics.py": ""}, "case matters in a name. The bot has Tactics.py"),
        ("import fast", {"bot-packages/fast.cpython-39-x86_64-linux-gnu.so": ""}, "Python 3.9,"),
    ],
)
@pytest.mark.slow
def test_a_hint_names_the_cause(arena, top, files, hint):
    entry = write_zip(arena, "ada.zip", {"bot.py": bot_source(top=top), **files})
    assert hint in " ".join(arena("check", entry, status=1).stdout.split())


def test_a_projects_own_script_plays_whatever_lies_below_it(arena):
    below = {f"{folder}/main.py": bot(folder) for folder in ("build", "sample")}
    project = {"main.py": "from core.player import It", "core/player.py": bot("core"), **below}
    assert read_entry(write_zip(arena, "project.zip", project)).plays == "main.py"
    with pytest.raises(Invalid, match=r"several bots.* If main\.py is the one, call it bot\.py"):
        read_entry(write_zip(arena, "unclear.zip", {"main.py": bot("top"), **below}))


@pytest.mark.parametrize(
    ("stem", "folder", "name"),
    [
        ("repo-main", "repo-main/", "repo"),
        ("repo-master", f"repo-master-{'ab' * 20}/", "repo"),
        ("ada-main", "", "ada-main"),
    ],
)
def test_a_git_hosts_zip_is_called_after_its_repository(arena, stem, folder, name):
    assert read_entry(write_zip(arena, f"{stem}.zip", {f"{folder}bot.py": bot("")})).name == name


def test_a_stamped_file_is_its_senders_and_the_latest_counts(arena):
    arena("roster", arena.write("class.csv", "id,name\ns101,Ann Ash\ns102,Bob Bay"))
    stamps = ("s101_2026-05-11T09-00-00", "s101_2026-05-10T23-00-00", "s102-20260511-0900")
    files = {f"{stamp}.py": bot(stamp) for stamp in stamps}
    entries = import_files(arena, files)
    assert set(entries) == {"Ann Ash", "Bob Bay"}
    assert (
        entries["Ann Ash"]["hash"] == read_entry(arena.write("a.py", bot(stamps[0]))).program.hash
    )


@pytest.mark.parametrize(
    "line", ["type Score = int", """f"{view["a"]}\"""", r'''f"{'\n'.join([])}"''']
)
def test_syntax_that_an_events_python_lacks_fails_the_check(arena, line):
    arena.write("ada/bot.py", bot_source(top="import tactics"))
    arena.write("ada/tactics.py", f"def unused(view):\n    {line}")
    done = arena("pack", "ada", "--event", arena.write("cup.yaml", "python: 3.11"), status=1)
    said = " ".join((done.stdout + done.stderr).split())
    assert "line 2" in said and "Python 3.11" in said
    if sys.version_info >= (3, 12):
        arena("pack", "ada")


def test_only_what_the_bot_imports_is_held_to_that_syntax():
    newer = b"try: pass\nexcept* ValueError: pass"
    files = {"bot.py": b"""f"{a['b']:>{c}}\\n\"""", "train.py": newer}
    require_syntax_of("3.10", files)
    with pytest.raises(CheckFailed, match=r"train\.py, line 2"):
        require_syntax_of("3.10", files | {"bot.py": b"from train import x"})
