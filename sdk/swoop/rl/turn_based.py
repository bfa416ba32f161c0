"""Every seat as an agent of a PettingZoo environment."""

import random
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils import OrderEnforcingWrapper

from swoop.game import single_deal
from swoop.rl.codec import Codec, rewards
from swoop.rl.single import observation_space
from swoop.rules import Rules


def env(players: int = 4, rules: Rules | None = None, render_mode: str | None = None) -> Any:
    return OrderEnforcingWrapper(SwoopAEC(players, rules, render_mode))


class SwoopAEC(AECEnv):  # type: ignore[misc]
    """A random agent leads each deal. An illegal action raises IllegalMove, and changes nothing."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "swoop_v0",
        "render_modes": ["ansi"],
        "is_parallelizable": False,
    }

    def __init__(self, players: int, rules: Rules | None, render_mode: str | None) -> None:
        super().__init__()
        self.codec = Codec(players, rules)
        self.render_mode = render_mode
        self._rng = random.Random()
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self._observations = {
            agent: spaces.Dict(
                observation=observation_space(self.codec),
                action_mask=spaces.Box(0, 1, (self.codec.actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._actions = {
            agent: spaces.Discrete(self.codec.actions) for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self._observations[agent]

    def action_space(self, agent: str) -> Any:
        return self._actions[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng.seed(int(seed))
        self.agents = self.possible_agents[:]
        first = self._rng.randrange(self.codec.players)
        self._seated = self.agents[first:] + self.agents[:first]
        self._game = single_deal(
            self.codec.players, self.codec.rules, self._rng.randbytes(16).hex()
        )
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self._seated[0]

    def observe(self, agent: str) -> dict[str, Any]:
        view = self._game.view(self._seated.index(agent))
        return {"observation": self.codec.observe(view), "action_mask": self.codec.mask(view)}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError("only an agent whose deal is over may pass None")
        self._game.step(self.codec.move(action))
        if self._game.over:
            self.rewards = dict(zip(self._seated, rewards(self._game.totals), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        else:
            self.agent_selection = self._seated[self._game.to_move]

    def render(self) -> str | None:
        return str(self._game.view()) if self.render_mode else None

    def close(self) -> None:
        """It holds nothing."""
