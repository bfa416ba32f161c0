"""Bots as strangers write them. Each plays, or its hint gives the mend."""

import json
import subprocess
import sys

import pytest
from harness import bot_source, kinds, printed, write

MAIN = """
import json, sys, msgspec
for request in map(json.loads, sys.stdin):
    kind = {"hello": "ready", "turn": "move", "end": "bye"}[request["type"]]
    move = request.get("legal", [None])[-1]
    print(json.dumps({"type": kind, "id": request["id"], "move": move}), flush=True)
"""


def command(*words, **files):
    manifest = json.dumps({"command": words, "transport": "stdio"})
    return {"bot.yaml": manifest, "main.py": MAIN, **files}


def python(top, **files):
    return {"bot.py": bot_source(top=top), **files}


def play(table, folder, files):
    for name, text in files.items():
        write(folder / name, text)
    return table.play(folder, start_ms=3000)


@pytest.mark.parametrize(
    "files",
    [
        python("import tempfile; tempfile.mkdtemp()"),
        python("from .tactics import BEST", **{"tactics.py": "BEST = 0"}),
        python("import pickle\nclass Table: pass\npickle.loads(b'c__main__\\nTable\\n.')"),
        command("./run", run="#!/bin/sh\nexec python3 main.py\n"),
        command("./run", run=f"#!/usr/bin/env python3{MAIN}"),
        command("./run", run=f"#!/usr/bin/env python3{MAIN}".replace("\n", "\r\n")),
        command("/home/ada/swoop/.venv/bin/python", "main.py"),
    ],
)
def test_it_plays(table, tmp_path, files):
    outcome = play(table, tmp_path, files)
    assert kinds(outcome) == [], printed(outcome)


@pytest.mark.parametrize(
    ("files", "mend"),
    [
        (command("./run", run="#!/bin/sh\r\nexec python3 main.py\r\n"), "Windows line endings"),
        (command("./run", run="#!/bin/sh\ncd $(dirname $0)\npython3 main.py\n"), "`exec`"),
        (command("./run", run="exec python3 main.py\n"), "first line such as"),
        (python("from statistics import W", **{"statistics.py": "W = 1"}), "Rename yours"),
        (python("import os; os.listdir('data')"), "An empty folder is not kept"),
        (
            python("from multiprocessing.pool import ThreadPool\nThreadPool(2)"),
            "ThreadPoolExecutor",
        ),
        (python("%pip install numpy"), "only in a notebook"),
        (python("open('C:/Users/ada/weights.npy')"), "of another machine"),
        (python("open('Weights.npy')", **{"weights.npy": ""}), "case matters"),
    ],
)
def test_the_hint_gives_the_mend(table, tmp_path, files, mend):
    [fault] = play(table, tmp_path, files).record.faults
    assert mend in fault.detail


@pytest.mark.parametrize("top", ["raise PermissionError('mine')", "from json import absent"])
def test_no_hint_goes_by_the_class_alone(table, tmp_path, top):
    [fault] = play(table, tmp_path, python(top)).record.faults
    assert "Hint" not in fault.detail


def test_a_notebook_is_told_how_to_become_a_bot(arena):
    arena.write("ada/bot.ipynb", '{"cells": []}')
    for word in ("ada", "ada/bot.ipynb"):
        assert "notebook" in arena("check", word, status=2).stderr


@pytest.mark.slow
def test_packages_that_are_links_into_a_cache(arena):
    """As `uv pip install --link-mode symlink` leaves them."""
    venv = arena.folder / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    [site] = venv.glob("lib/*/site-packages")
    for name in ("lib/__init__.py", "lib-1.dist-info/METADATA"):
        (site / name).parent.mkdir()
        (site / name).symlink_to(write(arena.folder / "cache/archive" / name, ""))
    write(site / "lib-1.dist-info/RECORD", "")
    ours = [path for path in sys.path if path.endswith("site-packages")]
    write(site / "ours.pth", f"import site; site.addsitedir({ours[0]!r})")
    arena.command = [venv / "bin/python", *arena.command]
    arena.write("ada.py", bot_source(top="__import__('lib')"))
    assert "PASS" in arena("check", "ada.py").stdout
