from contextlib import ExitStack

import pytest
from argon2 import PasswordHasher
from servers import QUICK, Clock, SteppedServer
from terms import M1, ROSTER, Term, term_file

from arena.competition import accounts


@pytest.fixture(scope="module", autouse=True)
def _cheap_passwords():
    """Argon2 is meant to be slow. A real `arena serve` keeps its real cost."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(accounts, "_hasher", lambda: PasswordHasher(1, 8, 1))
        yield


@pytest.fixture
def serve(arena):
    """Starts a server in this process, from the text of an event file."""
    with ExitStack() as servers:
        yield lambda text=QUICK: servers.enter_context(SteppedServer(arena, text))


@pytest.fixture
def term(serve, arena):
    arena("roster", arena.write("class.csv", ROSTER))
    arena.write("m1.yaml", M1)
    return Term(serve(term_file(Clock())))
