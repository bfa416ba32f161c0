"""Python requirements, as an event file and a bot's requirements.txt give them."""

import re

from packaging.requirements import InvalidRequirement, Requirement

from arena.errors import Invalid
from arena.parsing.text import as_text

_MAX_BYTES = 64 << 10
_ARCHIVE = re.compile(r"\.(whl|zip|gz|tgz|tar|bz2|xz|tbz|txz|tlz|lz|lzma)$")
_COMMENT_OR_HASH = re.compile(r"(?:^|\s)(?:#|-+hash)")


def requirement(text: str) -> Requirement:
    """Only a name with versions: a path, a URL or an option could have pip run other code."""
    try:
        parsed = Requirement(text)
    except InvalidRequirement:
        parsed = None
    if parsed is None or parsed.url or _ARCHIVE.search(parsed.name.lower()):
        raise Invalid(
            f'"{text[:80]}" is not a package with a version, such as torch or numpy==2.1.0.'
        )
    return parsed


def requirement_lines(data: bytes) -> list[str]:
    text = as_text(data, "requirements.txt", _MAX_BYTES).lines().read()
    joined = re.sub(r"\\\r?\n", " ", text)
    lines = [_COMMENT_OR_HASH.split(line)[0].strip() for line in joined.splitlines()]
    return [line for line in lines if line]
