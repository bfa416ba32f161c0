"""Reinforcement learning. `Codec` needs only numpy; the rest needs the extra `rl`.

In each of these, a game is one deal.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from swoop.rl.codec import Codec

if TYPE_CHECKING:
    from swoop.rl.batch import Batch
    from swoop.rl.turn_based import env

__all__ = ["Batch", "Codec", "env"]
_LATE = {"Batch": "swoop.rl.batch", "env": "swoop.rl.turn_based"}


def __getattr__(name: str) -> Any:
    if name not in _LATE:
        raise AttributeError(f"swoop.rl has no {name!r}")
    try:
        return getattr(import_module(_LATE[name]), name)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"swoop.rl.{name} needs {error.name}. Install Swoop Arena with its extra, as in "
            "pip install '.[rl]'",
            name=error.name,
        ) from error


if find_spec("gymnasium"):
    # With no wrappers, since they would hide `action_masks`.
    import_module("gymnasium").register(
        "Swoop-v0", "swoop.rl.single:SwoopEnv", order_enforce=False, disable_env_checker=True
    )
