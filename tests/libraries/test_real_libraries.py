"""Bots that use the libraries of serious entrants, under the default limits."""

import subprocess
import sys

import pytest
from harness import bot_source, kinds, printed, table_in
from pages import follow
from wheels import FETCHED, offline

from arena.records import Environment
from arena.store.packages import with_pinned_versions

pytestmark = pytest.mark.slow

PACKAGES = ("torch", "onnx", "onnxruntime", "scikit-learn", "pandas", "numba", "sb3-contrib")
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
        table.runner = table.runner.providing(
            with_pinned_versions(Environment(PACKAGES), print), print
        )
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


def test_the_training_page_at_a_small_size(equipped, arena):
    arena.env["PYTHONPATH"] = str(equipped.runner.packages)
    small = {"= 240, 1024": "= 1, 64", "tables=50": "tables=2"}
    said = "".join(printed for _, printed in follow("docs/authors/training-a-bot.md", arena, small))
    assert "points a deal" in said and "PASS: net" in said


def test_the_training_references_playouts(arena):
    [(_, printed)] = follow("docs/reference/training-reference.md", arena)
    assert float(printed) < -10


def test_a_policy_from_maskable_ppo_passes_its_check(equipped, arena):
    train = """
        import gymnasium, numpy, sb3_contrib
        env = gymnasium.make("swoop.rl:Swoop-v0")
        model = sb3_contrib.MaskablePPO("MlpPolicy", env, n_steps=128, seed=1).learn(256)
        layers = [*model.policy.mlp_extractor.policy_net.parameters()]
        layers += model.policy.action_net.parameters()
        numpy.savez("ppo/weights.npz", *(one.detach().numpy() for one in layers))
        from ppo.bot import Tested
        observation, _ = env.reset(seed=1)
        action, _ = model.predict(observation, action_masks=env.action_masks(), deterministic=True)
        assert Tested().choose(env._game.view()) == env.codec.move(int(action))
    """
    top = """
        import os, numpy as np
        from swoop import rl
        w1, b1, w2, b2, w3, b3 = np.load(os.path.dirname(__file__) + "/weights.npz").values()
        codec = rl.Codec(4)
    """
    choose = """
        scores = w3 @ np.tanh(w2 @ np.tanh(w1 @ codec.observe(view) + b1) + b2) + b3
        return codec.move(np.where(codec.mask(view), scores, -np.inf).argmax())
    """
    arena.write("ppo/bot.py", bot_source(choose, top))
    env = arena.env | {"PYTHONPATH": str(equipped.runner.packages)}
    subprocess.run(
        [sys.executable, arena.write("train.py", train)], cwd=arena.folder, env=env, check=True
    )
    assert (
        "PASS" in arena("check", "ppo", "--event", arena.write("four.yaml", "table_size: 4")).stdout
    )
