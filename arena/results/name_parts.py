"""Which parts of a long name tell it from others, so that a page can shorten the rest."""

import re
from collections.abc import Iterable

_ALWAYS_FITS = 5  # characters


def name_parts(name: str, others: Iterable[str]) -> list[tuple[str, bool]]:
    """The name in pieces, each with whether it tells the name from another that starts alike."""
    start = name[:_ALWAYS_FITS]
    alike = [other for other in others if other[:_ALWAYS_FITS] == start and other != name]
    differences = {_first_difference(name, other) for other in alike}
    parts = list[tuple[str, bool]]()
    for word in re.finditer(r"\d{1,6}[ -]?|[^\d\s-]{1,12}[ -]?|[\s-]", name):
        tells = any(word.start() <= at < word.end() for at in differences)
        if parts and not tells and not parts[-1][1]:  # join two pieces that tell nothing
            text, _ = parts.pop()
            parts.append((text + word[0], False))
        else:
            parts.append((word[0], tells))
    return parts


def _first_difference(name: str, other: str) -> int:
    for at, letter in enumerate(name):
        if letter != other[at : at + 1]:
            return at
    return len(name) - 1
