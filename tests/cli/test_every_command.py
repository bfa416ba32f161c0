"""Each command, once, as the installed program.

A command's module is loaded when it is asked for. In the tests' own process, where all is imported
already, a missing or circular import would go unseen.
"""

import shlex
import shutil

import pytest
from classes import bot, roster
from harness import Shell

from arena.cli import arena as group

pytestmark = pytest.mark.slow

CUP = "cycles: 1\nrules: {target: 1}\nbots: [submitted, sample:greedy, sample:random]"
# For each command, what follows its name, and some words of its answer.
USES = {
    "new": ("bea", "arena check bea"),
    "check": ("ada.py --event cup.yaml --matches 1", "PASS"),
    "match": ("ada.py sample:greedy sample:random --event cup.yaml", "Place"),
    "compare": ("ada.py sample:random --event cup.yaml --max-matches 16 -j 1", "16 matches"),
    "tune": ("start --event cup.yaml --matches 8 --quick -j 1", "on fresh deals"),
    "league": ("ada.py --event cup.yaml --matches 4", "ada@1"),
    "review": ("ada --event cup -j 1", "Over 3 deals"),
    "pack": ("ada.py --event cup.yaml", "ada.zip"),
    "submit": ("sample:lowest --event cup.yaml", "lowest@1"),
    "bots": ("", "ada"),
    "withdraw": ("ada", "ada"),
    "rename": ("ada bea", "ada is now bea"),
    "run": ("cup.yaml -j 1", "3 bots, 3 matches"),
    "resume": ("", "already finished"),
    "extend": ("--rounds 1 -j 1", "6 matches"),
    "results": ("", "3 bots, 3 matches"),
    "matches": ("", "greedy"),
    "replay": ("1", "played"),
    "site": ("--out site", "site"),
    "events": ("", "cup"),
    "export": ("", '"deals"'),
    "rate": ("results.csv", "Elo"),
    "logs": ("ada", "no faults"),
    "verify": ("", "all agree"),
    "rerun": ("1", "identical"),
    "disqualify": ("ada", "ada"),
    "invite": ("", "link"),
    "token": ("ada", "\n"),
    "roster": ("list.csv", "1"),
    "import": ("class --event cup.yaml", "accepted"),
    "gradebook": ("", "A One"),
    "feedback": ("--out pages", "pages"),
    "actions": ("", "started the event cup"),
    "backup": ("all.zip", "all.zip"),
    "delete": ("cup --yes", "cup"),
    "erase": ("ada --yes", "Erased ada"),
}
# Their own tests start them as processes.
ELSEWHERE = {"demo", "doctor", "play", "serve", "show", "push", "pull"}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    arena = Shell(tmp_path_factory.mktemp("played"))
    arena.write("results.csv", "match,bot,place\n1,a,1\n1,b,2")
    arena.write("class/A One/bot.py", bot("one"))
    arena.write("cup.yaml", CUP)
    arena("roster", arena.write("list.csv", roster(["A One"])))
    arena("submit", arena.write("ada.py", bot("ada")))
    arena("run", "cup.yaml")
    arena("new", "start")
    return arena


def test_no_command_is_left_out():
    assert USES.keys() | ELSEWHERE == group.commands.keys()


@pytest.mark.parametrize("name", USES)
def test_it_works_as_a_process(played, arena, name):
    shutil.copytree(played.folder, arena.folder, dirs_exist_ok=True)
    words, answer = USES[name]
    done = arena.process(name, *shlex.split(words))
    assert answer in done.stdout + done.stderr
