"""Names: finding one that is free, and telling whether one can be written down."""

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


def is_text(file_name: str) -> bool:
    """False if its bytes are not UTF-8. Python then holds each of those as a lone surrogate."""
    return not any("\ud800" <= letter <= "\udfff" for letter in file_name)
