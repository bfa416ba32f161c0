"""The sample bots: the ladder, and those in other languages."""

import json
import os
import shutil
import subprocess

import pytest
from harness import ROOT
from msgspec.structs import replace

from swoop import Rules, evaluate, play_match
from swoop.dealer import table_secret

pytestmark = pytest.mark.slow


def build(arena, language, *command):
    folder = shutil.copytree(ROOT / "sample_bots" / language, arena.folder / language)
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder


def test_the_c_bot(arena):
    build(arena, "c", "cc", "-Wall", "-Werror", "-O2", "-o", "bot", "bot.c", "-lzmq", "-ljansson")
    assert "PASS" in arena("pack", "c").stdout
    assert "PASS" in arena("check", "c.zip", "--rules", "open").stdout


def test_the_javascript_bot_on_a_node_in_the_home_folder(arena):
    folder = build(arena, "javascript", "npm", "install", "--no-audit", "--no-fund")
    assert "PASS" in arena("pack", "javascript").stdout

    home = arena.folder / "home"
    node = home / ".nvm/versions/node/v1/bin/node"
    node.parent.mkdir(parents=True)
    shutil.copy(shutil.which("node"), node)
    diary = arena.write("home/diary", "dear diary")
    with (folder / "bot.js").open("a") as source:
        source.write(
            "console.log(process.execPath);"
            f"try {{ console.log(String(require('fs').readFileSync({json.dumps(str(diary))}))) }}"
            "catch (error) { console.log(error.code) }"
        )
    arena.env |= {"HOME": str(home), "PATH": f"{node.parent}{os.pathsep}{arena.env['PATH']}"}
    words = ("match", "javascript", "sample:greedy", "sample:random", "--prints")
    confined = arena(*words).stdout
    assert f"| {node}" in confined
    assert "| EACCES" in confined
    assert "FAULT" not in confined
    assert "| dear diary" in arena(*words, "--no-sandbox").stdout


@pytest.mark.parametrize("preset", ["classic", "open"])
@pytest.mark.parametrize(
    ("new", "old", "tables"),
    [
        ("greedy", "random", 40),
        ("counter", "greedy", 40),
        ("search", "greedy", 16),
        ("expert", "counter", 16),
    ],
)
def test_the_ladder(preset, new, old, tables):
    """Telling the closer ones apart takes too long for a test: benchmarks/ladder.py does it."""
    rivals, rules = [f"sample:{old}"] * 2, Rules.preset(preset)
    margin = evaluate(f"sample:{new}", rivals, tables=tables, rules=rules, seed="ladder", jobs=1)
    assert margin.low > 0


def test_the_expert_plays_the_same_in_the_sandbox(table):
    seats = ["sample:expert", "sample:greedy", "sample:counter"]
    plan = replace(table.plan(*seats), secret=table_secret("1", 1))
    record = table.runner.pool.submit(plan).result().record
    assert not record.faults and record.totals == play_match(seats, plan.rules, seed=1).totals
