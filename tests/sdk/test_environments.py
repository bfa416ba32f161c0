"""The environments pass their libraries' own tests."""

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from swoop import Rules, rl

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize(("players", "preset"), [(3, "classic"), (8, "open")])
def test_pettingzoo(players, preset):
    api_test(rl.env(players, Rules.preset(preset)), num_cycles=100)
    seed_test(lambda: rl.env(players, Rules.preset(preset)), num_cycles=30)


def test_gymnasium():
    env = gymnasium.make("swoop.rl:Swoop-v0", opponents=["sample:greedy", "sample:counter"])
    check_env(env)
    total = 0
    for seed in range(10):
        env.reset(seed=seed)
        done = False
        while not done:
            _, reward, done, _, _ = env.step(env.action_space.sample(env.action_masks()))
            total += reward
    assert total < -2, "random moves should lose"
