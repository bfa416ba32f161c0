"""The ways to name a bot: a class, anything else that makes one, a sample or a path."""

import importlib.util
import os
import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from swoop.bot import Bot, give_values
from swoop.from_path import maker_at
from swoop.loading import only_bot

PREFIX = "sample:"
BotLike = Callable[[], Bot] | str | os.PathLike[str]


def maker(bot: BotLike) -> Callable[[], Bot]:
    if isinstance(bot, str) and bot.startswith(PREFIX):
        return load_sample(bot)
    if isinstance(bot, str | os.PathLike):
        return maker_at(os.fspath(bot))
    if isinstance(bot, Bot) or not callable(bot):
        raise TypeError(
            "a seat takes classes, such as MyBot with no (), functions that make a bot, paths, or "
            f'names such as "sample:greedy"; not {bot!r}'
        )
    return bot


def makers(bots: Sequence[BotLike]) -> list[Callable[[], Bot]]:
    if isinstance(bots, str) or not isinstance(bots, Sequence):
        raise TypeError(f"give a list with a bot for each seat, such as [{bots!r}] * 3")
    return list(map(maker, bots))


@cache
def load_sample(word: str) -> type[Bot]:
    """The class that a word such as `sample:greedy` stands for."""
    root = Path(__file__).resolve().parents[1]
    in_wheel = root / "arena/_bundled/sample_bots"
    folder = in_wheel if in_wheel.is_dir() else root.parent / "sample_bots"
    files = {PREFIX + path.stem: path for path in sorted(folder.glob("*.py"))}
    if word not in files:
        raise ValueError(f"there is no sample {word!r}. Give one of {', '.join(files)}")
    spec = importlib.util.spec_from_file_location(f"swoop_sample_{files[word].stem}", files[word])
    if spec is None or spec.loader is None:
        raise ImportError(f"{files[word]} cannot be imported")
    module = importlib.util.module_from_spec(spec)
    sys.modules[spec.name] = module
    spec.loader.exec_module(module)
    kind = only_bot(module)
    give_values(kind, {})
    return kind
