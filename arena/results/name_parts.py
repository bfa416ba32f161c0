"""Which parts of a long name tell it from others, so that a page can shorten the rest."""

import re
from collections.abc import Iterable

_ALWAYS_FITS = 5  # characters


def name_parts(name: str, others: Iterable[str]) -> list[tuple[str, bool]]:
    """The name in pieces, each with whether it holds a difference from a name that starts alike."""
    alike = [one for one in others if one[:_ALWAYS_FITS] == name[:_ALWAYS_FITS] and one != name]
    differences = {_first_difference(name, one) for one in alike}
    parts = list[tuple[str, bool]]()
    for word in re.finditer(r"\d{1,6}[ -]?|[^\d\s-]{1,12}[ -]?|[\s-]", name):
        tells = any(word.start() <= at < word.end() for at in differences)
        if parts and not (tells or parts[-1][1]):
            parts[-1] = parts[-1][0] + word[0], False
        else:
            parts.append((word[0], tells))
    return parts


def _first_difference(name: str, other: str) -> int:
    return next((at for at, one in enumerate(name) if one != other[at : at + 1]), len(name) - 1)
