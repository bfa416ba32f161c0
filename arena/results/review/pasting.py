"""Put a piece of advice in a Python bot's source. It does no I/O.

It goes by lines, and not by `ast`: a draft is a stranger's text, and need not parse.
"""

import re
import textwrap

from arena.errors import Invalid

_CHOOSE = re.compile(
    r"""^[ \t]{1,40}def\ choose\(\s{0,80}self,\s{0,80}(?P<view>\w{1,80})[^()]{0,200}\)
        [^:\n]{0,80}:[ \t]{0,80}(\#.{0,200})?\n
        (?P<docstring>\s{1,200}(?P<quotes>\"{3}|'{3})[\s\S]{0,2000}?(?P=quotes)[ \t]{0,80}\n)?
        (?=([ \t]{0,80}(\#.{0,200})?\n){0,50}(?P<indent>[ \t]{1,80})[^\s\#])""",
    re.MULTILINE | re.VERBOSE,
)


def with_advice(source: str, code: str) -> str:
    """At the top of the last `choose`, unless it is there already."""
    found = list(_CHOOSE.finditer(source))
    if not found:
        raise Invalid(
            "The draft has no `def choose(self, view):` with its body on the lines below. Copy "
            "the advice's lines to where your bot chooses its move."
        )
    choose = found[-1]
    if choose["view"] != "view":
        code = f"view = {choose['view']}\n{code}"
    if "\t" in choose["indent"]:
        code = code.replace("    ", "\t")
    lines = textwrap.indent(code, choose["indent"])
    before, after = source[: choose.end()], source[choose.end() :]
    return source if after.startswith(lines) else f"{before}{lines}\n{after}"


def has_advice(source: str, code: str) -> bool:
    """Anywhere, and however it is indented."""
    return "".join(code.split()) in "".join(source.split())
