"""A real Dask scheduler, and real workers in folders of their own."""

import json
import logging
import os
import re
import shutil
import signal
import socket
import sys
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import pytest
from clusters import Cluster
from distributed import Client, Status
from distributed.security import Security
from harness import ROOT, Shell, bot_source, play_of, stored, wait_until
from pool_contract import PoolContract
from processes import alive, descendants
from terminal import terminal_running

from arena.pools.dask.pool import DaskPool
from arena.pools.runner import Runner

pytestmark = pytest.mark.slow

SEED = "the event's own long secret"
FIELD = "[sample:greedy, sample:random, sample:lowest, ada.py, sample:counter]"
FORMATS = {
    "round-robin": "cycles: 4",
    "swiss": "format: swiss\nrounds: 3",
    "gauntlet": "format: gauntlet\nchallenger: ada\ncycles: 2",
    "stages": "stages: [{format: swiss, rounds: 2}, {keep: 4, format: knockout}]",
}


def set_up(arena, form="round-robin", bots=FIELD):
    """The pause keeps a short event going for long enough to be disturbed, on any machine."""
    slip = "if self.turn == 2: time.sleep(0.1); raise ValueError('slip')"
    arena.write("ada.py", bot_source(slip, "import time"))
    arena.write("cup.yaml", f"seed: {SEED}\nrules: {{target: 100}}\nbots: {bots}\n{FORMATS[form]}")
    return arena


def workers_of(arena, *event):
    return Counter(record["worker"].split()[0] for record in arena.records(*event))


def bots_of(worker):
    """A bot's working folder is its frozen copy."""
    found = []
    for pid in descendants(worker.pid):
        with suppress(OSError):
            found += [pid] * ("swoop-arena" in os.readlink(f"/proc/{pid}/cwd"))
    return found


def under_way(arena, cluster):
    run = arena.start("run", "cup.yaml", "--cluster", cluster.address)
    wait_until(lambda: stored(arena) or run.poll() is not None)
    return run


@pytest.fixture
def cluster(tmp_path_factory):
    with closing(Cluster(tmp_path_factory.mktemp("dask"))) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    with closing(Cluster(tmp_path_factory.mktemp("dask"))) as cluster:
        cluster.one = cluster.worker("one")
        cluster.worker("two", threads=2)
        yield cluster


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    arena = set_up(Shell(tmp_path_factory.mktemp("whole")))
    arena("run", "cup.yaml")
    return play_of(arena.records())


@pytest.mark.parametrize("form", FORMATS)
def test_the_same_seed_gives_the_same_records(arena, pair, form):
    set_up(arena, form)("run", "cup.yaml")
    local, digest = arena.records(), arena("verify").stdout.splitlines()[1]
    arena("run", "cup.yaml", "--cluster", pair.address)
    assert play_of(arena.records()) == play_of(local)
    assert digest in arena("verify").stdout
    assert {record["worker"] for record in local} == {None}
    assert set(workers_of(arena)) == {"one", "two"}
    assert f"Played on {arena.records()[0]['worker']}." in arena("replay", "1").stdout
    assert "slip" in arena("logs", "ada").stdout


def test_a_tuning_gives_the_same_values(arena, pair):
    sometimes = 'if self.rng.random() > self.params["best"]: return view.legal[0]'
    arena.write("ada/bot.py", bot_source(sometimes))
    arena.write("ada/bot.yaml", "params: {best: {value: 0.3, min: 0, max: 1}}")
    arena.write("short.yaml", "rules: {target: 1}\nbots: submitted")
    words = ("tune", "ada", "--matches", 16, "--event", "short.yaml", "--seed", 1)
    local = json.loads(arena(*words, "--format", "json").stdout)
    assert local["params"]["best"] != 0.3
    assert json.loads(arena(*words, "--format", "json", "--cluster", pair.address).stdout) == local
    assert set(workers_of(arena, "tune")) <= {"one", "two"}


def test_a_bot_travels_once_to_each_worker(arena, cluster):
    cluster.worker("one", threads=2)
    set_up(arena, "gauntlet")
    for _ in range(2):
        arena("run", "cup.yaml", "--cluster", cluster.address)
    assert cluster.log("one").count("'receive'") == 5


def test_a_dry_run_counts_the_clusters_threads(arena, pair):
    set_up(arena, bots=FIELD.replace("ada.py, ", ""))
    shown = arena("run", "cup.yaml", "--dry-run", "--cluster", pair.address).stdout
    assert "with 3 matches at once" in shown


def test_few_plans_are_drawn_ahead(table, pair):
    plan, drawn = table.plan(), []
    with closing(DaskPool(pair.address, None, print)) as pool:
        outcomes = Runner(pool, table.copies, True).play(
            drawn.append(1) or plan for _ in range(150)
        )
        ahead = [len(drawn) - done for done, _ in enumerate(outcomes, 1)]
    assert len(ahead) == 150
    assert max(ahead) <= (3 * 2 + 1) * 6  # for each thread two batches in flight, and one ready


def test_unfit_workers_are_named_and_no_bot_is_blamed(arena, cluster, tmp_path_factory):
    """Only the submitter and `good` have the program `serve`, and the module `extra`."""
    tools = tmp_path_factory.mktemp("tools")
    for name in ("with", "without"):
        (tools / name).mkdir()
        (tools / name / "serve").symlink_to("/usr/bin/env" if name == "with" else "/bin/false")
    arena.write("grace/bot.py", bot_source(top="import os") + SERVE)
    arena.write("grace/bot.yaml", f"command: [serve, {sys.executable}, bot.py]")
    path = {name: {"PATH": f"{tools / name}:{os.environ['PATH']}"} for name in ("with", "without")}
    arena.env |= path["with"]

    older = shutil.copytree(ROOT / "arena", tools / "older/arena")
    (older / "errors.py").write_text((older / "errors.py").read_text() + "# another commit\n")
    (tools / "none/arena").mkdir(parents=True)
    (tools / "none/arena/__init__.py").touch()
    cluster.worker("older", env=path["with"] | {"PYTHONPATH": str(tools / "older")})
    cluster.worker("bare", env=path["with"] | {"PYTHONPATH": str(tools / "none")})
    cluster.worker("open", env=path["with"], before=[sys.executable, "-c", WITHOUT_LANDLOCK])
    cluster.worker("lacking")
    cluster.worker("broken", env=path["without"])

    set_up(arena, bots="[sample:greedy, sample:random, grace]")
    said = arena("run", "cup.yaml", "--cluster", cluster.address, status=1).stderr
    reasons = dict(re.findall(r"The worker (\w+) \(.*\) is left out: (.*)", said))
    assert "it has Swoop Arena" in reasons["older"]
    assert "lacks swoop-arena[cluster]" in reasons["bare"]
    assert "cannot be confined" in reasons["open"]
    assert '"serve" is neither' in reasons["lacking"]
    assert "grace does not start there" in reasons["broken"]
    assert "no fit worker" in said and stored(arena) == 0

    cluster.worker("good", env=path["with"])
    arena("resume", "--cluster", cluster.address)
    assert set(workers_of(arena)) == {"good"}
    assert not any(record["faults"] for record in arena.records())


SERVE = """
from swoop.serving import serve_at
if __name__ == "__main__": serve_at(os.environ["ARENA_ENDPOINT"], ".")
"""
WITHOUT_LANDLOCK = """
import dask.cli
from arena.sandbox import linux, seccomp as s
absent = s._op(s._LOAD, 0) + s._op(s._IF_EQUAL, 444, 0, 1) + s._ABSENT + s._ALLOW
linux.install_filter(absent)
dask.cli.run_cli()
"""


def test_a_bot_that_shuns_the_workers_can_be_disqualified(arena, pair):
    arena.write("shy.py", bot_source(top="import os; assert 'swoop-arena' not in os.getcwd()"))
    set_up(arena, bots="[sample:greedy, sample:random, shy.py]")
    assert "shy does not" in arena("run", "cup.yaml", "--cluster", pair.address, status=1).stderr
    arena("disqualify", "shy")
    arena("resume", "--cluster", pair.address)
    assert [row["bot"] for row in arena.standings()] == ["greedy", "random"]


def test_workers_die_and_join_and_every_match_is_stored_once(arena, cluster, whole):
    first, second = cluster.worker("first"), cluster.worker("second")
    run = under_way(set_up(arena), cluster)
    for victim in (first, second):  # after the second, there is none
        wait_until(lambda victim=victim: bots_of(victim))
        victim.send_signal(signal.SIGSTOP)
        family = descendants(victim.pid)
        victim.kill()
        wait_until(lambda family=family: not any(map(alive, family)), seconds=3)
    cluster.worker("late")
    said = run.communicate(timeout=120)[1]
    assert run.returncode == 0, said
    assert said.count("has gone") == 2
    assert play_of(arena.records()) == whole
    assert workers_of(arena)["late"]


def test_a_worker_whose_copies_are_removed_is_left_out_in_view(arena, cluster, whole):
    """In a terminal, where the notice must get past the live panel."""
    cluster.worker("tidied")
    set_up(arena)
    with terminal_running(arena, "run", "cup.yaml", "--cluster", cluster.address) as terminal:
        wait_until(lambda: stored(arena))
        for file in cluster.folder.glob("tidied/**/swoop-arena/*/bot.py"):
            file.unlink()
        terminal.shows("Waiting for a fit worker")
        cluster.worker("whole")
        screen = " ".join(terminal.shows("status 0", "-S", "-").split())
    assert "is left out: its copy of" in screen and "Leaders" not in screen
    assert play_of(arena.records()) == whole


def test_a_paused_worker_holds_nothing_up(arena, cluster, whole):
    manual = {"DASK_DISTRIBUTED__WORKER__MEMORY__PAUSE": "False"}  # or Dask would resume it
    cluster.worker("full", env=manual)
    cluster.worker("roomy")
    run = under_way(set_up(arena), cluster)

    def pause(dask_worker):
        if dask_worker.name == "full":
            dask_worker.status = Status.paused

    with Client(cluster.address, set_as_default=False) as client:
        client.run(pause)
    assert "Dask has paused full" in run.communicate(timeout=60)[1]
    assert play_of(arena.records()) == whole


def test_a_lost_scheduler_stops_the_run_resumably(arena, cluster, pair, whole):
    worker = cluster.worker("one")
    run = under_way(set_up(arena), cluster)
    family = descendants(worker.pid)
    cluster.scheduler.kill()
    said = run.communicate(timeout=20)[1]
    assert run.returncode == 1
    assert "scheduler was lost" in said and "Traceback" not in said
    assert said.endswith(f"arena resume --cluster {cluster.address} cup\n")
    wait_until(lambda: not any(map(alive, family)))
    assert 0 < stored(arena) < len(whole)
    arena("resume", "--cluster", pair.address)
    assert play_of(arena.records()) == whole


def test_an_unreachable_scheduler_leaves_an_event_to_resume_here(arena, whole):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        said = set_up(arena)("run", "cup.yaml", "--cluster", address, status=1, timeout=30).stderr
    assert f"{address} cannot be reached" in said
    arena("resume")
    assert play_of(arena.records()) == whole


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_when_the_submitter_goes_so_do_its_bots(arena, pair, number):
    arena.write("slow.py", bot_source("time.sleep(100)", "import time"))
    arena.write(
        "e.yaml", "limits: {turn_ms: 200000}\nbots: [slow.py, sample:random, sample:lowest]"
    )
    run = arena.start("run", "e.yaml", "--cluster", pair.address)
    wait_until(lambda: len(bots_of(pair.one)) == 3)
    run.send_signal(number)
    said = run.communicate(timeout=10)[1]
    wait_until(lambda: not descendants(pair.one.pid), seconds=15)
    assert "Traceback" not in said
    assert run.returncode == (130 if number == signal.SIGINT else -number)


SNOOP = """
import os, socket
def attempt(name, act):
    try: act()
    except OSError: print(name, "refused")
    else: print(name, "done")
for port in {ports}:
    attempt("port", lambda: socket.create_connection(("127.0.0.1", port), 5).close())
attempt("rival", lambda: open("../{rival}/bot.py").read())
attempt("copies", lambda: os.listdir(".."))
attempt("memory", lambda: open("/proc/{pid}/mem", "rb").close())
attempt("environment", lambda: open("/proc/{pid}/environ", "rb").read())
"""


def test_a_bot_reaches_nothing_of_dasks_and_no_worker_has_the_events_secret(arena, cluster):
    worker = cluster.worker("one")
    set_up(arena, "gauntlet")("run", "cup.yaml", "--cluster", cluster.address)
    record = arena.records()[0]
    ports = [int(re.findall(r"\d+", text)[-1]) for text in (cluster.address, record["worker"])]
    snoop = SNOOP.format(ports=ports, rival=record["hashes"][0], pid=worker.pid)
    arena.write("snoop.py", bot_source(f"if self.turn == 1: exec({snoop!r}, {{}})"))
    set_up(arena, bots="[sample:greedy, sample:random, snoop.py]")
    for flags, result in ([], "refused"), (["--no-sandbox"], "done"):
        arena("run", "cup.yaml", "--cluster", cluster.address, *flags)
        log = arena("logs", "snoop", "--match", "1").stdout
        assert re.findall(r"\w+ (refused|done)", log) == [result] * 6

    for process in (worker, cluster.scheduler):
        memory = memory_of(process.pid)
        assert b"match-" in memory
        assert SEED.encode() not in memory


def memory_of(pid):
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        spans = re.findall(r"^(\w+)-(\w+) rw", Path(f"/proc/{pid}/maps").read_text(), re.MULTILINE)
        numbers = [(int(start, 16), int(end, 16)) for start, end in spans]
        return b"".join(os.pread(memory.fileno(), end - start, start) for start, end in numbers)


def test_tls_works_through_dasks_own_configuration(arena, tmp_path_factory):
    folder, made = tmp_path_factory.mktemp("tls"), Security.temporary()
    (folder / "cert.pem").write_text(made.tls_ca_file)
    (folder / "key.pem").write_text(made.tls_client_key)
    own = f"{{key: {folder}/key.pem, cert: {folder}/cert.pem}}"
    tls = f"{{ca-file: {folder}/cert.pem, scheduler: {own}, worker: {own}, client: {own}}}"
    (folder / "dask.yaml").write_text(
        f"distributed: {{comm: {{default-scheme: tls, require-encryption: true, tls: {tls}}}}}"
    )
    settings = {"DASK_CONFIG": str(folder / "dask.yaml")}
    with closing(Cluster(folder, env=settings)) as cluster:
        cluster.worker("one")
        words = ("cup.yaml", "--cluster", cluster.address)
        assert "cannot be reached" in set_up(arena, "gauntlet")("run", *words, status=1).stderr
        arena.env |= settings
        arena("resume", *words[1:])
    assert all("tls://127.0.0.1" in record["worker"] for record in arena.records())


@pytest.mark.parametrize("address", ["", "nowhere", "carrier-pigeon://127.0.0.1:1"])
def test_a_malformed_address_stores_nothing(arena, address):
    assert "tcp://" in set_up(arena)("run", "cup.yaml", "--cluster", address, status=2).stderr
    assert not arena.home.exists()


def test_without_the_extra_it_says_how_to_install_it(arena):
    hidden = "import sys; sys.modules['distributed'] = None; from arena.cli import main; main()"
    arena.command = [sys.executable, "-c", hidden]
    said = set_up(arena)("run", "cup.yaml", "--cluster", "tcp://127.0.0.1:1", status=2).stderr
    assert "pip install '.[cluster]'" in said
    arena("run", "cup.yaml")


class TestDaskPool(PoolContract):
    @pytest.fixture(scope="class")
    @classmethod
    def single(cls, tmp_path_factory):
        with closing(Cluster(tmp_path_factory.mktemp("dask"))) as cluster:
            cluster.pid = cluster.worker("one").pid
            yield cluster

    @pytest.fixture
    def pool(self, single):
        with closing(DaskPool(single.address, 1, print)) as pool:
            yield pool

    @pytest.fixture
    def root(self, single):
        return single.pid

    def test_the_process_keeps_its_logging(self, pool, table, caplog):
        pool.submit(table.plan()).result(60)
        logging.getLogger("front end").warning("still here")
        assert "still here" in caplog.text
