"""An event's `packages`, and a bot's requirements.txt, with the real pip."""

import socket
import tarfile
from contextlib import closing

import pytest
from clusters import Cluster
from harness import bot_source
from wheels import make_wheel, offline

slow = pytest.mark.slow
USER = bot_source(top="import trumps, suits\nprint('with', trumps.VERSION, suits.VERSION)")
EVENT = """
    packages: [trumps]
    table_size: 3
    rules: {target: 1}
    bots: [ada, sample:greedy, sample:random]
"""


@pytest.fixture
def index(arena):
    folder = arena.folder / "index"
    make_wheel(folder, "trumps", "1.0", "suits")
    make_wheel(folder, "suits", "2.0")
    arena.env |= offline(folder) | {"XDG_CACHE_HOME": str(arena.folder / "cache")}
    arena.write("ada/bot.py", USER)
    arena.write("cup.yaml", EVENT)
    return folder


@slow
def test_an_event_keeps_its_versions_on_another_machine(arena, index):
    assert "`packages`" in arena("check", "ada", status=1).stdout
    checked = arena("check", "ada", "--event", "cup.yaml")
    assert "suits==2.0, trumps==1.0" in checked.stderr and "Installing 2" in checked.stderr
    assert "Installing" not in arena("run", "cup.yaml").stderr
    assert "with 1.0 2.0" in arena("logs", "ada").stdout

    make_wheel(index, "trumps", "1.1")
    arena.env["XDG_CACHE_HOME"] = str(arena.folder / "another")
    assert "Installing 2" in arena("rerun", "1").stderr  # 1.1 would not bring `suits`
    assert "trumps==1.1" in arena("check", "ada", "--event", "cup.yaml", status=1).stderr


@slow
def test_packages_and_builds_reach_a_clusters_workers(arena, index, tmp_path_factory):
    arena.write("ada/bot.yaml", "build: [sh, -c, 'date +%N > stamp']")
    arena.write("ada/bot.py", f"{USER}print('stamp', open('stamp').read())")
    with closing(Cluster(tmp_path_factory.mktemp("dask"))) as cluster:
        own = cluster.folder / "cache"
        cluster.worker("one", env=offline(index) | {"XDG_CACHE_HOME": str(own)})
        arena("run", "cup.yaml", "--cluster", cluster.address)
    [stamp], logs = arena.home.rglob("stamp"), arena("logs", "ada").stdout
    assert "with 1.0 2.0" in logs and f"stamp {stamp.read_text().strip()}" in logs
    assert all(record["worker"] for record in arena.records()) and list(own.rglob("trumps"))


@slow
def test_an_index_that_cannot_be_reached(arena, index):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/simple"
        arena.env |= {"PIP_NO_INDEX": "0", "PIP_FIND_LINKS": "", "PIP_INDEX_URL": url}
        arena.env |= {"PIP_EXTRA_INDEX_URL": "", "no_proxy": "127.0.0.1"}
        assert "index cannot be reached" in arena("run", "cup.yaml", status=1).stderr


@slow
def test_a_package_with_no_wheel_is_not_built(arena, index):
    script = arena.write("setup.py", f"open({str(arena.folder / 'ran')!r}, 'w')")
    with tarfile.open(index / "loose-1.0.tar.gz", "w:gz") as source:
        source.add(script, "loose-1.0/setup.py")
    arena.write("cup.yaml", EVENT.replace("trumps", "loose"))
    assert "needs a wheel" in arena("run", "cup.yaml", status=2).stderr
    assert not (arena.folder / "ran").exists()


@pytest.mark.parametrize("entry", ["--index-url=x", "./folder", "a @ file:///a.whl"])
def test_an_entry_is_a_name_and_no_more(arena, entry):
    arena.write("cup.yaml", f"packages: ['{entry}']\nbots: [sample:greedy]")
    assert entry in arena("run", "cup.yaml", status=2).stderr


@slow
def test_a_bot_brings_its_own(arena, index):
    arena.write("ada/requirements.txt", "trumps>=1  # for leads\r\nswoop-arena")
    packed = arena("pack", "ada", "--with-requirements")
    assert "PASS" in packed.stdout and "asks for" not in packed.stderr
    played = arena("match", "ada.zip", "sample:greedy", "sample:random", "--prints")
    assert "with 1.0 2.0" in played.stdout and "asks for" not in played.stderr


@slow
def test_a_build_has_the_packages_that_its_bot_brings(arena, index):
    arena.write("ada/requirements.txt", "trumps")
    arena.write("ada/bot.yaml", "build: [python, bot.py]")
    assert "No module named 'trumps'" in arena("pack", "ada", status=1).stderr
    assert arena("pack", "ada", "--with-requirements").stderr.count("Building ada") == 1
    assert "accepted" in arena("submit", "ada.zip").stdout


@slow
def test_a_build_reads_the_events_packages_and_cannot_change_them(arena, index):
    arena.write("ada/bot.yaml", "build: [python, bot.py]")
    assert "No module named 'trumps'" in arena("check", "ada", status=1).stderr
    assert "accepted" in arena("submit", "ada", "--event", "cup.yaml").stdout

    arena.write("ada/build.py", "import trumps; open(trumps.__file__, 'a').write('; VERSION = 9')")
    arena.write("ada/bot.yaml", "build: [python, build.py]")
    words = ("check", "./ada", "--event", "cup.yaml")
    assert "PermissionError" in arena(*words, status=1).stderr
    arena(*words, "--no-sandbox")
    assert "with 9 2.0" in arena("logs", "ada", "--event", "check").stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_unmet_requirement_gets_a_notice(arena, encoding):
    arena.write("ada/bot.py", bot_source())
    wanted = "numpy==1.0\r\nabsent\r\nmsgspec\r\npywin32; sys_platform == 'win32'"
    (arena.folder / "ada/requirements.txt").write_text(wanted, encoding)
    said = arena("submit", "ada")
    notices = " ".join((said.stdout + said.stderr).split())
    assert notices.count("asks for") == 2
    assert "numpy==1.0, but here the bot gets 2." in notices and "no such package" in notices


@slow
def test_packages_that_conflict_are_named(arena, index):
    make_wheel(index, "jokers", "1.0", "suits<2")
    make_wheel(index, "suits", "1.0")
    arena.write("cup.yaml", EVENT.replace("[trumps]", "[jokers, suits==2.0]"))
    said = arena("run", "cup.yaml", status=2).stderr
    assert "jokers 1.0 depends on suits<2" in said and "asks for suits==2.0" in said
    assert "http" not in said
