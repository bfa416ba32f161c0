"""The tools that people build with. `.ci/installed` runs this as an ordinary user too."""

import json
import shutil
import subprocess
import textwrap
import zipfile

import pytest
from harness import BOTS, bot_source
from msgspec.structs import replace

from arena.bots.build_hints import hint_for_build
from arena.bots.entry import read_entry
from arena.bots.files import read_folder
from arena.doctor.machine import Machine
from arena.sandbox.building import BuildLimits, run_build
from arena.sandbox.support import protection

slow = pytest.mark.slow
BUILT = BOTS / "built"
PLAYER = (BUILT / "make/bot.c").read_text()
PARAMS = "\nparams: {swoop_card: -1, swoop: 20, face_up: 2}"  # which the starters read
CMAKE = "cmake_minimum_required(VERSION 3.16)\nproject(ada C)\nadd_executable(player bot.c)\n"


def build(files, *words, guard=None):
    files = {name: text.encode() for name, text in files.items()}
    with run_build(files, words, guard or protection(), (), BuildLimits()) as done:
        return done


def script(text, guard=None):
    return build({"build.sh": text}, "sh", "-e", "build.sh", guard=guard)


def passes(arena, bot="ada"):
    arena.write("short.yaml", "rules: {target: 1}")
    return "PASS" in arena("check", bot, "--matches", 1, "--event", "short.yaml").stdout


def add_the_suggested_manifest(arena, more=""):
    said = arena("check", "ada", status=2).stderr
    suggested = said.partition("Add this one, at the top:\n")[2]
    arena.write("ada/bot.yaml", textwrap.dedent(suggested) + more)


def zipped_by_pack(arena):
    packed = arena("pack", "ada", "--event", "short.yaml")
    with zipfile.ZipFile(arena.folder / "ada.zip") as archive:
        return packed.stderr, set(archive.namelist())


@pytest.mark.parametrize("name", ["make", pytest.param("generator", marks=slow)])
def test_it_builds_and_plays(arena, name):
    assert passes(arena, BUILT / name)


@pytest.mark.parametrize("times", [1, pytest.param(20, marks=slow)])
@pytest.mark.parametrize("name", ["pipeline", "zombie", "copy"])
def test_it_builds_every_time(name, times):
    for _ in range(times):
        done = script((BUILT / name / "build.sh").read_text())
        assert done.problem is None, done.output


def test_a_script_that_windows_saved_runs():
    assert script("\ufeffset -e\r\necho done\r\n").output == "done\n"


def test_chmod_works_on_its_own_files_and_only_with_the_gate():
    text = "mkdir -p a/b; echo 'echo ran' > a/b/c; chmod -R +x a; cd a; chmod 0 b; b/c"
    assert script(text).output == "ran\n"
    without_gate = replace(protection(), gate=False)
    refused = script(text, without_gate)
    assert "`chmod` does nothing" in hint_for_build(("sh",), refused.output, without_gate)


def test_a_program_that_was_made_at_home_is_made_again(arena):
    shutil.copytree(BUILT / "make", arena.folder / "ada")
    for stale in ("bot", "bot.o"):
        (arena.folder / "ada" / stale).write_bytes(b"\xcf\xfa\xed\xfe\0 for a Mac")
    assert passes(arena)


@slow
def test_cmake_after_a_build_at_home(arena):
    arena.write("ada/bot.c", PLAYER)
    arena.write("ada/CMakeLists.txt", CMAKE)
    add_the_suggested_manifest(arena)
    subprocess.run("cmake -B out && make -C out", shell=True, cwd=arena.folder / "ada", check=True)
    assert passes(arena)
    notices, names = zipped_by_pack(arena)
    assert "Left out out/" in notices and names == {"bot.c", "bot.yaml", "CMakeLists.txt"}
    shutil.make_archive(arena.folder / "by hand", "zip", arena.folder / "ada")
    assert passes(arena, "by hand.zip")


def cargo_project(arena):
    """The template, with its JSON reader as a vendored crate."""
    arena("new", "template", "--language", "rust")
    source = (arena.folder / "template/bot.rs").read_text()
    arena.write("ada/src/main.rs", source.replace("mod json;", ""))
    package = '[package]\nname = "{}"\nversion = "1.0.0"\nedition = "2021"\n'
    arena.write("ada/Cargo.toml", package.format("ada-bot") + '[dependencies]\njson = "1"\n')
    arena.write("ada/vendor/json/Cargo.toml", package.format("json"))
    arena.write("ada/vendor/json/src/lib.rs", (arena.folder / "template/json.rs").read_text())
    arena.write("ada/vendor/json/build.rs", "fn main() {}")
    arena.write("ada/vendor/json/.cargo-checksum.json", json.dumps({"files": {}}))
    add_the_suggested_manifest(arena, PARAMS)


def use_the_vendored_crate(arena):
    settings = '[source.crates-io]\nreplace-with = "ours"\n[source.ours]\ndirectory = "vendor"\n'
    arena.write("ada/.cargo/config.toml", settings)


@slow
def test_cargo_with_a_vendored_crate(arena):
    cargo_project(arena)
    assert "cargo vendor" in arena("check", "ada", status=1).stderr
    use_the_vendored_crate(arena)
    assert passes(arena)
    arena.write("ada/target/CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55")
    notices, names = zipped_by_pack(arena)
    assert "Left out target/" in notices and "Building" not in notices
    assert "Cargo.toml" in names and "target/CACHEDIR.TAG" not in names


@slow
def test_cargo_under_the_first_landlock_is_explained(arena):
    cargo_project(arena)
    use_the_vendored_crate(arena)
    first = replace(protection(), landlock=1)
    words = ("cargo", "build")
    with run_build(read_folder(arena.folder / "ada", ()), words, first, (), BuildLimits()) as done:
        assert done.problem and "Linux 5.19" in hint_for_build(words, done.output, first)
    assert "library crate" in Machine(first, None, [], "", []).shortfalls[0]
    assert not Machine(protection(), None, [], "", []).shortfalls


@slow
def test_a_jar_that_maven_made_at_home(arena):
    arena("new", "ada", "--language", "java")
    arena.write("ada/pom.xml", "<project/>")
    arena.write("ada/bot.yaml", "build: [mvn, package]\ncommand: [java, -jar, target/ada.jar]")
    refused = arena.process("check", "ada", status=1 if shutil.which("mvn") else 2)
    assert "`command: [java, -jar, bot.jar]`" in refused.stderr
    steps = "rm bot.yaml; javac -d target *.java && jar cfe target/ada-1.jar Bot -C target ."
    subprocess.run(steps, shell=True, cwd=arena.folder / "ada", check=True)
    add_the_suggested_manifest(arena, PARAMS)
    assert passes(arena)


@slow
def test_a_jar_that_its_build_makes(arena):
    arena("new", "ada", "--language", "java")
    steps = "javac -d classes *.java && jar cfe bot.jar Bot -C classes ."
    manifest = f"build: [sh, -c, '{steps}']\ncommand: [java, -jar, bot.jar]\ntransport: stdio"
    arena.write("ada/bot.yaml", manifest + PARAMS)
    assert passes(arena)


@slow
def test_npm_start_gets_the_line_to_write(arena):
    arena("new", "ada", "--language", "javascript")
    arena.write("ada/package.json", '{"scripts": {"start": "node bot.js"}}')
    arena.write("ada/bot.yaml", "command: [npm, start]\ntransport: stdio")
    assert "`command: [node, bot.js]`" in " ".join(arena("check", "ada", status=1).stdout.split())


def test_a_marked_folder_stays_where_the_bot_needs_it(arena):
    arena.write("short.yaml", "rules: {target: 1}")
    arena.write("ada/bot.py", bot_source(top="open('weights/CACHEDIR.TAG')"))
    arena.write("ada/weights/CACHEDIR.TAG", "")
    assert passes(arena)
    arena.write("ada/bot.yaml", "command: [python, weights/play.py]")
    arena.write("ada/weights/play.py", "")
    assert "weights/play.py" in read_entry(arena.folder / "ada", for_a_zip=True).files
