"""`build` in bot.yaml, as an author and an organiser meet it."""

import pytest
from harness import bot_source

GREET = bot_source(top="print('built at', open('stamp').read())")
EVENT = "table_size: 3\nrules: {target: 1}\nbots: [ada, sample:greedy, sample:random]"


def with_build(arena, script):
    arena.write("ada/bot.py", f"# {arena.folder}\n{GREET}")  # no test finds another's build
    arena.write("ada/bot.yaml", "build: [sh, build.sh]")
    arena.write("ada/build.sh", script)


@pytest.mark.slow
def test_it_runs_once_for_each_content(arena):
    with_build(arena, "date +%N > stamp")
    words = ("match", "ada", "sample:greedy", "sample:random", "--prints", "--seed", "1")
    first, again = arena(*words), arena(*words)
    assert "Building ada" in first.stderr and "Building" not in again.stderr
    stamps = [one.stdout.partition("built at")[2].split()[0] for one in (first, again)]
    assert stamps[0] == stamps[1]
    assert not (arena.folder / "ada/stamp").exists()
    arena.write("ada/notes.txt", "changed")
    assert "Building ada" in arena(*words).stderr


def test_the_compilers_errors_are_the_reason(arena):
    arena.write("ada/bot.c", "int main() { return missing; }")
    arena.write("ada/bot.yaml", "build: [cc, -o, bot, bot.c]\ncommand: [./bot]")
    said = arena("submit", "ada", status=1)
    assert "bot.c:1:21: error" in said.stdout + said.stderr


@pytest.mark.parametrize(
    ("script", "words"),
    [("ln -s {secret} stamp", "link"), ("ln -s {folder} all; touch stamp", "link")],
)
def test_what_it_leaves_is_as_untrusted_as_an_upload(arena, script, words):
    secret = arena.write("secret", "private words")
    with_build(arena, script.format(secret=secret, folder=arena.folder))
    said = arena("check", "ada", status=1)
    assert words in said.stderr and "private words" not in said.stdout + said.stderr


@pytest.mark.slow
def test_it_cannot_rewrite_its_manifest(arena):
    with_build(arena, "touch stamp; echo 'command: [false]' > bot.yaml")
    assert "PASS" in arena("check", "ada").stdout


@pytest.mark.slow
def test_what_was_built_is_frozen_and_checked(arena):
    with_build(arena, "date +%N > stamp")
    arena.write("cup.yaml", EVENT)
    arena("run", "cup.yaml")
    assert "Building" not in arena("rerun", "1").stderr
    [stamp] = arena.home.rglob("stamp")
    stamp.chmod(0o600)
    stamp.write_text("changed")
    assert "changed" in arena("rerun", "1", status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize("flags", [(), ("--no-sandbox",)])
def test_what_check_built_is_not_built_again(arena, flags):
    with_build(arena, "date +%N > stamp")
    arena.write("cup.yaml", EVENT)
    assert "Building" in arena("check", "ada", "--matches", 1, *flags).stderr
    for words in (("run", "cup.yaml"), ("submit", "ada")):
        assert "Building" not in arena(*words, *flags).stderr
