"""Bots that use the libraries of serious entrants, under the default limits."""

import pytest
from harness import bot_source, kinds, printed, table_in
from wheels import FETCHED, offline

from arena.records import Environment
from arena.store.packages import settled

pytestmark = pytest.mark.slow

PACKAGES = ("torch", "onnx", "onnxruntime", "scikit-learn", "pandas", "numba")
BOTS = {
    "torch": (
        """
        net = torch.nn.Linear(1, 1)
        optimiser = torch.optim.Adam(net.parameters())
        """,
        """
        loss = net(torch.rand(1)).square().sum()
        loss.backward(), optimiser.step()
        print(loss.item())
        """,
    ),
    "onnxruntime": (
        """
        import numpy, onnx.parser
        model = onnx.parser.parse_model(
            '<ir_version: 8, opset_import: ["": 17]> g (double[1] x) => (double[1] y) {y = Neg(x)}'
        )
        session = onnxruntime.InferenceSession(model.SerializeToString())
        """,
        "print(session.run(None, {'x': numpy.random.rand(1)}))",
    ),
    "sklearn.ensemble": (
        """
        import pandas
        from sklearn.ensemble import RandomForestRegressor
        frame = pandas.DataFrame({"size": range(30)})
        forest = RandomForestRegressor(5).fit(frame, range(30))
        """,
        "print(forest.predict(pandas.DataFrame({'size': [len(view.hand)]})))",
    ),
    "numba": (
        """
        @numba.njit(cache=True)
        def double(n):
            return 2 * n
        """,
        "print(double(len(view.hand)))",
    ),
}


@pytest.fixture(scope="module")
def equipped(tmp_path_factory):
    with (
        table_in(tmp_path_factory.mktemp("copies")) as table,
        pytest.MonkeyPatch.context() as patch,
    ):
        for name, value in offline(FETCHED).items():
            patch.setenv(name, value)
        table.runner = table.runner.providing(settled(Environment(PACKAGES), print), print)
        yield table


@pytest.mark.parametrize("library", BOTS)
def test_it_plays_and_warm_is_as_cold(equipped, bot, library):
    top, choose = BOTS[library]
    first = f"import sys; print({library!r} in sys.modules)\nimport {library}, random\n"
    source = first + bot_source(choose, top) + "print(random.random())"
    cold_source = f"import os; os.environ['COLD'] = '1'\n{source}"
    warm, cold = (equipped.play(bot(one), bot(one)) for one in (source, cold_source))
    assert kinds(warm) == kinds(cold) == [], printed(warm) + printed(cold)
    # onnxruntime warns, with the time, of devices that a confined import cannot look at.
    logs = [
        [line for line in printed(one).splitlines() if ":onnxruntime" not in line]
        for one in (warm, cold)
    ]
    assert [log[0] for log in logs] == ["True", "False"]
    assert logs[0][1:] == logs[1][1:] != []
    assert warm.record.deals == cold.record.deals


def test_each_bot_gets_its_own_seed_in_torch(equipped, bot):
    path = bot(bot_source(top="import torch; print(torch.rand(3))"))
    first, again = (equipped.play(path, path) for _ in range(2))
    assert printed(first) == printed(again) != printed(first, 1)


def test_torch_gets_an_error_at_the_limit(equipped, bot):
    outcome = equipped.play(
        bot(bot_source("if self.turn == 1: torch.ones(1 << 29)", "import torch"))
    )
    assert kinds(outcome) == ["error"] and "memory_mb" in outcome.record.faults[0].detail
