"""What differs between two texts, line by line. It does no I/O."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq

_AROUND = 2  # lines that are shown before and after a change
_MOST_MATCHED = 500  # lines, since matching takes more than their square


def differences(old: str, new: str) -> list[str]:
    """Each line starts with "-", "+" or a space, but for "…" in place of many that are alike."""
    before = old.splitlines()
    after = new.splitlines()
    start, end = alike_at_the_ends(before, after)
    removed = before[start : len(before) - end]
    added = after[start : len(after) - end]
    if not (removed or added):
        return []
    lines = _marked(" ", before[:start][-_AROUND:])
    if max(len(removed), len(added)) > _MOST_MATCHED:
        lines += _marked("-", removed) + _marked("+", added)
    else:
        for kind, i, j, k, m in SequenceMatcher(None, removed, added).get_opcodes():
            if kind == "equal":
                lines += _shortened(_marked(" ", removed[i:j]))
            else:
                lines += _marked("-", removed[i:j]) + _marked("+", added[k:m])
    return lines + _marked(" ", before[len(before) - end :][:_AROUND])


def alike_at_the_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How many lines or characters they share at the start, and then at the end."""

    def shared(ours: Iterable[str], theirs: Iterable[str]) -> int:
        return sum(takewhile(bool, map(eq, ours, theirs)))

    start = shared(old, new)
    return start, shared(reversed(old[start:]), reversed(new[start:]))


def _marked(sign: str, lines: list[str]) -> list[str]:
    return [f"{sign} {line}" for line in lines]


def _shortened(alike: list[str]) -> list[str]:
    if len(alike) <= 2 * _AROUND + 1:
        return alike
    return [*alike[:_AROUND], "…", *alike[-_AROUND:]]
