"""The sample bots, as classes."""

import importlib.util
import sys
from functools import cache
from pathlib import Path

from swoop.bot import Bot
from swoop.loading import only_bot

PREFIX = "sample:"


@cache
def load_sample(word: str) -> type[Bot]:
    """The class that a word such as `sample:greedy` stands for."""
    root = Path(__file__).resolve().parents[1]
    in_wheel = root / "arena/_bundled/sample_bots"
    folder = in_wheel if in_wheel.is_dir() else root.parent / "sample_bots"
    files = {PREFIX + path.stem: path for path in sorted(folder.glob("*.py"))}
    if word not in files:
        raise ValueError(f"there is no bot {word!r}. Give a class, or one of {', '.join(files)}")
    spec = importlib.util.spec_from_file_location(f"swoop_sample_{files[word].stem}", files[word])
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return only_bot(module)
