"""Names that must differ from those already in use."""

from collections.abc import Callable
from itertools import count


def first_free_name(
    wanted: str, is_taken: Callable[[str], bool], numbered: str = "{name}-{number}"
) -> str:
    """The name that is wanted, or else the first free one of its second, its third and so on."""
    if not is_taken(wanted):
        return wanted
    names = (numbered.format(name=wanted, number=number) for number in count(2))
    return next(name for name in names if not is_taken(name))
