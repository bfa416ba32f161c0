"""Failures that a user is told in plain words, and the means to keep foreign text harmless."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from enum import Enum, auto
from typing import Self

# Control characters but for tab and newline, lone surrogates, and marks that reorder text.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]",
)


class Remedy(Enum):
    """A way out that depends on how the arena is used, so each front end words it for itself."""

    OTHER_HOME = auto()
    START_AN_EVENT = auto()
    START_A_LEAGUE = auto()
    PLAY_THE_LEAGUE = auto()
    TEST_AN_ENGINE = auto()
    NAME_THE_EVENT = auto()
    SEE_PROGRESS = auto()
    UNDO_WITHDRAWAL = auto()
    NAME_THE_BOT = auto()
    NAME_THE_AUTHOR = auto()
    HAND_IN_FOR_THEM = auto()
    NAME_EACH_BOT = auto()
    TRUST_THE_BOTS = auto()
    FEWER_JOBS = auto()
    PULL = auto()
    CHECK_THE_BOT = auto()
    KEEP_THE_PRIOR = auto()
    SORT_BY_ELO = auto()
    LIST_MATCHES = auto()
    SEE_AN_EXPORT = auto()
    NAME_THE_ENCODING = auto()
    SAY_WHO_WINS = auto()
    IMPORT_A_CLASS = auto()
    OTHER_OUTPUT = auto()
    OTHER_KEY_FILE = auto()
    RESUME_IT = auto()
    SERVE_IT = auto()


class ArenaError(Exception):
    """Its message names the thing, the cause and the way out; or `remedy` is the way out."""

    def __init__(self, message: str, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy

    def within(self, place: object) -> Self:
        """The same error, said to be in a file or at a line."""
        return type(self)(f"{place}: {self}", self.remedy)


class BadInput(ArenaError):
    """Something that the user gave cannot be used. Raise one of its kinds."""


class NotFound(BadInput):
    """There is no such event, bot, match or file."""


class Invalid(BadInput):
    """It is there, but makes no sense or breaks a limit."""


class Ambiguous(Invalid):
    """It could mean two things, and someone must decide which."""


class Damaged(BadInput):
    """Something that the arena stored is no longer as it was."""


class Conflict(ArenaError):
    """It cannot be done while another process is doing it."""


class CheckFailed(ArenaError):
    """A bot or a record was checked, and did not pass."""


class NotSignedIn(BadInput):
    """A server does not know who is asking."""


class Forbidden(ArenaError):
    """A server knows who is asking, and they may not."""


class OverQuota(ArenaError):
    """It would be allowed later."""


class TooLarge(ArenaError):
    """More than a server takes."""


class Unreachable(ArenaError):
    """Another service does not answer as it should."""


class DiskFull(ArenaError):
    """A server is keeping what room is left for its ladder."""


class MachineTrouble(ArenaError):
    """The machine let us down. It is never a bot's fault."""


def printable(text: str) -> str:
    """The text, with anything that could steer a terminal spelt out as an escape."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that leads from a wrong word to a right one."""
    known = list(choices)
    if close := get_close_matches(word, known, n=1):
        return f'Did you mean "{close[0]}"?'
    more = ", ..." if len(known) > 12 else ""
    return f"Choose from: {', '.join(known[:12])}{more}."
