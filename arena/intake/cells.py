"""Keep a name from becoming a formula in a spreadsheet, in a way that can be undone."""

import re

_RISKY = re.compile(r"'*[=+\-@]")


def guard(text: str) -> str:
    return "'" + text if _RISKY.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _RISKY.match(text) else text
