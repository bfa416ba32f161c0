import pytest
from harness import GALA, Shell, bot_source, table_in, write
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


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
