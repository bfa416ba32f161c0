"""The sample bots and event files that come with the package."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from arena.errors import NotFound, suggest

SAMPLE = "sample:"
FILLERS = ("greedy", "counter", "random", "lowest")


def bundled(folder: str) -> Path:
    """A wheel carries these inside the package; an editable install finds them in the checkout."""
    package = Path(__file__).resolve().parents[1]
    inside = package / "_bundled" / folder
    return inside if inside.is_dir() else package.parent / folder


def sample_names() -> list[str]:
    return sorted(path.stem for path in bundled("sample_bots").glob("*.py"))


def sample(word: str) -> Path:
    """The file that a word such as `sample:greedy` stands for."""
    samples = {SAMPLE + name: bundled("sample_bots") / f"{name}.py" for name in sample_names()}
    if word not in samples:
        raise NotFound(f'there is no bot "{word}". {suggest(word, samples)}')
    return samples[word]


def filler_names() -> Iterator[tuple[str, str]]:
    """For a table that is short: each sample under its own name, then as its second, and so on."""
    for number in count(1):
        for filler in FILLERS:
            yield filler, filler if number == 1 else f"{filler} {number}"
