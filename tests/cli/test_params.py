"""A bot's parameters: in bot.yaml, in `hello`, and wherever a bot is named."""

import json
import subprocess
import sys

import pytest
from harness import bot_source, printed

from arena.bots.manifest import read_manifest, with_values_written
from arena.errors import Invalid
from swoop.params import params_in

MANIFEST = """\
params:
  trust: {value: 1.5, min: 0, max: 3}  # how much
  guesses: {value: 24, min: 4, max: 200, integer: true}
  width: 3
"""
VALUES = {"trust": 1.5, "guesses": 24, "width": 3}
PRINTS_THEM = """
from swoop import Bot

class Ada(Bot):
    def __init__(self):
        self.at_first = dict(self.params)

    def choose(self, view):
        if not view.deal and not hasattr(self, "told"):
            self.told = print(self.at_first, Ada().params == self.at_first)
        return (view.plays or view.legal)[-1 if self.params["trust"] > 1 else 0]
"""
RIVALS = ("sample:greedy", "sample:random", "--event", "short.yaml")


@pytest.fixture
def ada(arena):
    arena.write("short.yaml", "rules: {target: 1}\nbots: submitted")
    arena.write("ada/bot.yaml", MANIFEST)
    return arena.write("ada/bot.py", PRINTS_THEM).parent


@pytest.mark.parametrize(
    ("word", "values"),
    [
        ("ada", VALUES),
        ("ada,trust=2,guesses=8", {"trust": 2.0, "guesses": 8, "width": 3}),
        ("ada/, width = -2.5", VALUES | {"width": -2.5}),
    ],
)
def test_a_bot_has_them_from_the_start_and_so_have_those_it_makes(arena, ada, word, values):
    assert f"| {values} True" in arena("match", word, *RIVALS, "--prints").stdout
    hello = arena("replay", 1, "--event", "match", "--seat", 0, "--requests").stdout.split("\n")[0]
    assert json.loads(hello)["params"] == values


@pytest.mark.parametrize(
    ("word", "said"),
    [
        ("ada,trsut=2", 'no parameter "trsut". Try "trust"'),
        ("ada,trust=4", "from 0 to 3"),
        ("ada,guesses=4.5", "a whole number"),
        ("ada,trust=1,5", "a number such as"),
        ("ada,width=nan", "a number such as"),
        ("ada,trust=1,trust=2", "twice"),
        ("sample:greedy,trust=1", "Declare it"),
    ],
)
def test_a_wrong_value_is_refused(arena, ada, word, said):
    assert said in arena("match", word, *RIVALS, status=2).stderr


def test_a_path_that_exists_wins(arena, ada):
    arena.write("ada,trust=9/bot.py", bot_source("print('the folder')"))
    assert "the folder" in arena("match", "ada,trust=9", *RIVALS, "--prints").stdout


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ("pass", "{}"),
        ("params = [1, 2]", "[1, 2]"),
        ("params = property(lambda self: 'mine')", "mine"),
        ("def __init__(self): self.params = 7", "7"),
    ],
)
def test_a_bot_that_declares_none_keeps_the_name(table, bot, members, expected):
    source = bot_source("print(self.params)") + f"    {members}\n"
    assert printed(table.play(bot(source))).splitlines()[0] == expected


def test_two_sets_of_values_are_two_versions_of_one_build(arena, ada):
    arena.write("ada/bot.yaml", MANIFEST + "build: [sh, -c, 'echo > made']")
    assert arena("submit", "ada").stderr.count("Building") == 1
    bots = """["ada@1", "ada@1,trust=0", {name: bold, bot: ada@1, params: {trust: 3}}]"""
    arena.write("cup.yaml", f"rules: {{target: 1}}\ncycles: 1\nbots: {bots}")
    assert "Building" not in arena("run", "cup.yaml").stderr
    arena("rename", "ada", "bea")
    rows = {row["bot"]: row["hash"] for row in arena.standings()}
    assert rows.keys() == {"bea@1", "bea@1,trust=0", "bold"} and len(set(rows.values())) == 3
    assert rows["bea@1"][:12] in arena("bots").stdout
    assert "all agree" in arena("verify").stdout and "identical" in arena("rerun", 1).stdout


def test_values_in_a_list_without_quotes_are_explained(arena, ada):
    arena.write("cup.yaml", "bots: [ada,trust=2, sample:greedy, sample:random]")
    assert "needs quotes" in arena("run", "cup.yaml", status=2).stderr


def test_the_authors_own_tests_have_them(arena, ada):
    arena.write("ada/parts/core.py", "from swoop import Bot\nclass Core(Bot): pass")
    script = "from bot import Ada; from parts.core import Core\n"
    script += "print(Ada().at_first, Core().params)"
    done = subprocess.run([sys.executable, "-c", script], cwd=ada, capture_output=True, text=True)
    assert done.stdout == f"{VALUES} {VALUES}\n"


def test_a_file_alone_is_told_what_it_lacks(arena, ada):
    assert "the whole folder" in " ".join(arena("check", "ada/bot.py", status=1).stdout.split())


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("trust: high", "a number such as"),
        ("trust: {value: 1, min: 0}", "write it as"),
        ("trust: {value: 5, min: 0, max: 3}", "from 0 to 3"),
        ("trust: {value: 1, min: 3, max: 0}", "below its max"),
        ("trust: {value: 1, min: 0.5, max: 3, integer: true}", "whole numbers"),
        ("trust: {value: 1,5, min: 0, max: 3}", 'unknown key "5"'),
        ("trust: {valeu: 1}", 'Did you mean "value"'),
        ("my trust: 1", "cannot name a parameter"),
        ("width: 2", "declared twice"),
    ],
)
def test_a_mistake_in_the_file_has_its_line(line, said):
    with pytest.raises(Invalid, match=f"bot.yaml, line 3: .*{said}"):
        read_manifest({"bot.yaml": f"params:\n  width: 1\n  {line}".encode()})


SAVED = {
    "plain": MANIFEST.encode(),
    "Notepad's": MANIFEST.replace("\n", "\r\n").encode("utf-8-sig"),
    "PowerShell's": MANIFEST.replace("\n", "\r\n").encode("utf-16"),
    "big-endian": ("\ufeff" + MANIFEST).encode("utf-16-be"),
    "pasted": MANIFEST.replace("\n  ", "\n\xa0\xa0").replace("value: 24", "Value: '24'").encode(),
    "on one line": b"{params: {trust: 1.5, guesses: 24, width: 3}, author: 24 Wolves}",
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_the_sdk_reads_a_file_as_the_arena_does(tmp_path, data):
    (tmp_path / "bot.yaml").write_bytes(data)
    assert params_in(tmp_path) == read_manifest({"bot.yaml": data}).params
    assert params_in(tmp_path).keys() == VALUES.keys()


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_writing_values_changes_nothing_else(data):
    written = with_values_written("bot.yaml", data, {"trust": 0.25, "guesses": 100, "width": 3})
    assert read_manifest({"bot.yaml": written}).params["guesses"].value == 100
    assert with_values_written("bot.yaml", written, VALUES) == data


def test_a_value_that_others_share_is_not_written():
    with pytest.raises(Invalid, match="aliases"):
        with_values_written("bot.yaml", b"params: {a: &one 1, b: *one}", {"a": 2})


def test_a_set_of_moves_has_the_same_order_in_every_process():
    script = "from swoop import Game; print({*Game(4, seed=1).legal})"
    assert len({subprocess.check_output([sys.executable, "-c", script]) for _ in range(3)}) == 1
