"""Python requirements, as an event file and a bot's requirements.txt give them."""

import re

from packaging.requirements import InvalidRequirement, Requirement

from arena.errors import Invalid
from arena.parsing.text import as_text

_MAX_BYTES = 64 << 10


def requirement(text: str) -> Requirement:
    """Only a name with versions: a path, a URL or an option could have pip run other code."""
    try:
        found = Requirement(text)
    except InvalidRequirement:
        found = None
    if (
        not found
        or found.url
        or re.search(r"\.(whl|zip|gz|tgz|tar|bz2|xz|tbz|txz|tlz|lz|lzma)$", found.name.lower())
    ):
        raise Invalid(
            f'"{text[:80]}" is not a package with a version, such as torch or numpy==2.1.0.'
        )
    return found


def requirement_lines(data: bytes) -> list[str]:
    text = as_text(data, "requirements.txt", _MAX_BYTES).lines().read()
    lines = re.sub(r"\\\r?\n", " ", text).splitlines()
    return [line for raw in lines if (line := re.split(r"(?:^|\s)(?:#|-+hash)", raw)[0].strip())]
