"""Failures that a user is told in plain words, and the means to keep foreign text harmless."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

# Control characters but for tab and newline, lone surrogates, and marks that reorder text.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]",
)


class ArenaError(Exception):
    """Its message names the thing, the cause and the way out."""

    exit_status = 1


class BadInput(ArenaError):
    """Something that the user gave cannot be used."""

    exit_status = 2


class MachineTrouble(ArenaError):
    """The machine let us down. It is never a bot's fault."""


def printable(text: str) -> str:
    """The text, with anything that could steer a terminal spelt out as an escape."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that leads from a wrong word to a right one."""
    known = list(choices)
    if close := get_close_matches(word, known, n=1):
        return f'Did you mean "{close[0]}"?'
    more = ", ..." if len(known) > 12 else ""
    return f"Choose from: {', '.join(known[:12])}{more}."
