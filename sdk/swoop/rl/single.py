"""One seat against bots, as a Gymnasium environment."""

import warnings
from collections.abc import Sequence
from operator import index
from typing import Any, ClassVar

import gymnasium
import numpy as np
from numpy.typing import NDArray

from swoop.game import Game, single_deal
from swoop.rl.codec import CARD, Codec, rewards
from swoop.rules import Rules
from swoop.samples import BotLike, makers
from swoop.simulation import play_on, seat_bots

Observation = NDArray[np.float32]
_ILLEGAL = -0.1  # the reward for an action that the mask forbids


def observation_space(codec: Codec) -> gymnasium.Space[Any]:
    return gymnasium.spaces.Box(0, CARD * len(codec.rules.pack(codec.players)), (codec.size,))


class SwoopEnv(gymnasium.Env[Observation, np.int64]):
    """Each deal gives the learner a random seat, with the opponents after it in their order."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi"], "render_fps": 1}  # type: ignore[misc]

    def __init__(
        self,
        opponents: Sequence[BotLike] = ("sample:greedy",) * 3,
        rules: Rules | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._opponents = makers(opponents)
        self.render_mode = render_mode
        self.codec = Codec(len(opponents) + 1, rules)
        self.observation_space = observation_space(self.codec)
        self.action_space = gymnasium.spaces.Discrete(self.codec.actions)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        players = self.codec.players
        while True:  # a deal may stall before the learner's first turn
            secret = self.np_random.bytes(16).hex()
            self._seat = int(self.np_random.integers(players))
            self._game = single_deal(players, self.codec.rules, secret)
            seats = {(self._seat + n) % players: bot for n, bot in enumerate(self._opponents, 1)}
            self._bots = seat_bots(self._game, seats, secret)
            play_on(self._game, self._bots)
            if not self._game.over:
                return self._observe(), {"action_mask": self.action_masks()}

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Gymnasium's own checks ignore masks, so an illegal action costs a little and goes on."""
        game = self._begun()
        move = self.codec.move(index(action))
        reward = 0.0
        if game.over:
            raise gymnasium.error.ResetNeeded("the deal is over. Call reset()")
        if move not in game.legal:
            warnings.warn("An illegal action was replaced. Choose by action_masks().", stacklevel=2)
            move = game.legal[0]
            reward = _ILLEGAL
        game.step(move)
        play_on(game, self._bots)
        if game.over:
            reward += rewards(game.totals)[self._seat]
        return self._observe(), reward, game.over, False, {"action_mask": self.action_masks()}

    def action_masks(self) -> NDArray[np.int8]:
        return self.codec.mask(self._begun().view(self._seat))

    def render(self) -> Any:
        return str(self._begun().view(self._seat)) if self.render_mode else None

    def _begun(self) -> Game:
        if not hasattr(self, "_game"):
            raise gymnasium.error.ResetNeeded("there is no deal yet. Call reset()")
        return self._game

    def _observe(self) -> Observation:
        return self.codec.observe(self._game.view(self._seat))
