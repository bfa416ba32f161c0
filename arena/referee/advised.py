"""Make a rule's move in a bot's place, to see what it gains for a bot in any language."""

from collections.abc import Callable
from functools import lru_cache
from textwrap import indent
from typing import Any

from swoop import View


@lru_cache(maxsize=64)
def as_function(code: str) -> Callable[[View], Any]:
    """From statements for the top of `choose`. They are the arena's own, and never a user's."""
    names: dict[str, Any] = {}
    exec(f"def choose(view):\n{indent(code, '    ')}", names)
    function: Callable[[View], Any] = names["choose"]
    return function
