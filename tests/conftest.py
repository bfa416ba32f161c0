import pytest
from harness import Shell, table_in, write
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
    with table_in(tmp_path_factory.mktemp("shelf")) as table:
        yield table


@pytest.fixture
def bot(tmp_path):
    """Writes a bot's source to a file, and gives its path."""
    return lambda source, name="tested.py": write(tmp_path / name, source)
