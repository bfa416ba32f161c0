"""Syntax that this Python takes, and that an event's older one would refuse. It runs nothing."""

import ast
import io
import tokenize
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from arena.bots.layout import imported_words
from arena.errors import CheckFailed
from arena.records import Files
from swoop.loading import BUNDLED


def is_python_source(name: str) -> bool:
    return name.endswith(".py") and not name.startswith(f"{BUNDLED}/")


def require_syntax_of(python: str, files: Files) -> None:
    """In bot.py, and in each file of its own that it may import."""
    version = (3, int(python.partition(".")[2]))
    for name in _played(files):
        for line, what in _newer_syntax(files[name], version):
            raise CheckFailed(
                f"{name}, line {line}: {what}. The event plays it under Python {python}, so write "
                "that in an older way."
            )


def _played(files: Files) -> Iterator[str]:
    unseen = set(filter(is_python_source, files))
    waiting = ["bot.py"] if "bot.py" in files else []
    while waiting:
        name = waiting.pop()
        unseen.discard(name)
        yield name
        words = imported_words(files[name])
        found = {one for one in unseen if _module_of(one) in words}
        unseen -= found
        waiting += sorted(found)


def _module_of(name: str) -> str:
    path = PurePosixPath(name)
    return path.parent.name if path.stem == "__init__" else path.stem


def _newer_syntax(source: bytes, version: tuple[int, int]) -> Iterator[tuple[int, str]]:
    """What this Python cannot parse either is left to the check, which has its traceback."""
    with (
        suppress(SyntaxError, ValueError, RecursionError),
        warnings.catch_warnings(action="ignore"),
    ):
        ast.parse(source)
        try:
            ast.parse(source, feature_version=version)
        except SyntaxError as error:
            yield error.lineno or 1, error.msg
        if version < (3, 12):
            yield from _newer_f_strings(source)


def _newer_f_strings(source: bytes) -> Iterator[tuple[int, str]]:
    """`feature_version` lets these through. Only 3.12 and later have such tokens."""
    quotes = list[str]()  # of the f-strings that are open
    for token in tokenize.tokenize(io.BytesIO(source).readline):
        kind, line = tokenize.tok_name[token.type], token.start[0]
        if kind in ("STRING", "FSTRING_START") and any(one in token.string for one in quotes):
            yield line, "an f-string has its own kind of quotes inside its braces"
        elif quotes and kind == "STRING" and "\\" in token.string:
            yield line, "an f-string has a backslash inside its braces"
        elif quotes and (kind == "COMMENT" or (kind == "NL" and len(quotes[0]) == 1)):
            yield line, "an f-string has a comment or a new line inside its braces"
        if kind == "FSTRING_START":
            quotes.append(token.string.lstrip("fFrR"))
        elif kind == "FSTRING_END":
            quotes.pop()
