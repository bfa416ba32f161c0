import gc
import random
import signal

import pytest
from harness import GALA, Shell, bot_source, table_in, write
from hypothesis import HealthCheck, settings
from processes import children, peak_mb

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
# A shell starts a background job with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--shuffle", metavar="SEED", help="shuffle the modules, and the tests of each")
    parser.addoption(
        "--first", metavar="FILE", action="append", default=[], help="start with this file's tests"
    )


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    seed = config.getoption("shuffle")
    if seed is not None:
        items.sort(key=lambda item: (_lot(seed, _file_of(item)), _lot(seed, item.nodeid)))
    for file in reversed(config.getoption("first")):
        items.sort(key=lambda item: _file_of(item) != file)


def pytest_collection_finish():
    gc.freeze()  # or each full collection would go through all that the tests have imported
    gc.set_threshold(20_000)


def _lot(seed, name):
    """The same in each of xdist's workers, which must agree on the order."""
    return random.Random(f"{seed} {name}").random()


def _file_of(item):
    return item.nodeid.partition("::")[0]


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def arena(tmp_path):
    return Shell(tmp_path)


@pytest.fixture(scope="session")
def table(tmp_path_factory):
    with table_in(tmp_path_factory.mktemp("copies")) as table:
        yield table


@pytest.fixture
def bot(tmp_path):
    """Writes a bot's source to a file, and gives its path."""
    return lambda source, name="tested.py": write(tmp_path / name, source)


@pytest.fixture(scope="session")
def gala(tmp_path_factory):
    """A finished Swiss event, with awkward names, a bot that prints and faults, and stalls."""
    arena = Shell(tmp_path_factory.mktemp("gala"))
    slip = "print('private log')\nif self.turn == 3: raise ValueError('private detail')"
    arena.write("slip.py", bot_source(slip, "'private code'"))
    arena.write("gala.yaml", GALA)
    arena.ran = arena("run", "gala.yaml")
    return arena


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    """A table of its own, and a check that its referee has not grown."""
    before = set(children())
    with table_in(tmp_path_factory.mktemp("copies")) as table:
        table.play()
        [referee] = set(children()) - before
        start = peak_mb(referee)
        table.growth_mb = lambda: peak_mb(referee) - start
        yield table
