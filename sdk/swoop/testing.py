"""Unit-test a bot on a position that is written as text.

view = position("pile K99 | 499Q+3/2")
assert MyBot().choose(view) == Move.parse("99")
"""

from swoop.positions import read_position
from swoop.rules import Rules
from swoop.view import View

__all__ = ["position"]


def position(text: str, rules: Rules | None = None) -> View:
    """The view that `str(view)` writes, with no history. The notation is in the SDK's manual."""
    return read_position(text, rules or Rules())
