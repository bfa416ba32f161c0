"""Find the Bot subclass in an author's folder, with the global generators seeded first."""

import importlib.util
import os
import random
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

from swoop.bot import Bot


class NotABot(Exception):
    """A file that does not define exactly one bot."""


def load_bot(folder: str, file: str = "bot.py") -> type[Bot]:
    """Import `bot.py` from a folder, whose other modules it may import in turn."""
    # After the standard library, so that an author's `random.py` breaks nothing, and before
    # the installed packages, so that their `utils.py` is their own.
    installed = (i for i, path in enumerate(sys.path) if path.endswith("-packages"))
    sys.path.insert(next(installed, len(sys.path)), folder)
    spec = importlib.util.spec_from_file_location("bot", os.path.join(folder, file))
    assert spec and spec.loader
    module = sys.modules["bot"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return _only_bot(module)


def _only_bot(module: ModuleType) -> type[Bot]:
    found = {
        value: None
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Bot) and value is not Bot
    }
    # A bot may import others to learn from, and may be built on a base class of its own.
    own = [kind for kind in found if kind.__module__ == module.__name__] or list(found)
    leaves = [kind for kind in own if not any(kind in other.__mro__[1:] for other in own)]
    if not leaves:
        raise NotABot(
            "the file defines no subclass of Bot. It needs `from swoop import Bot`, "
            "and a `class MyBot(Bot):` with a method `choose(self, view)`"
        )
    if len(leaves) > 1:
        names = " and ".join(kind.__name__ for kind in leaves)
        raise NotABot(
            f"the file defines more than one bot: {names}. Keep one, and move the rest to "
            "another file"
        )
    return leaves[0]


def seed_globals(seed: int) -> None:
    """Seed `random` now, and `numpy.random` now or whenever it is first imported."""
    random.seed(seed)
    seeder = _NumpySeeder(seed)
    if "numpy.random" in sys.modules:
        seeder.seed(sys.modules["numpy.random"])
    else:
        sys.meta_path.insert(0, seeder)


class _NumpySeeder:
    """An import hook, since importing numpy for a bot that has no use for it is slow."""

    def __init__(self, seed: int) -> None:
        self._words = [seed & 0xFFFF_FFFF, seed >> 32]

    def seed(self, module: ModuleType) -> None:
        module.seed(self._words)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "numpy.random" else None
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_seed(module: ModuleType) -> None:
                execute(module)
                self.seed(module)

            spec.loader.exec_module = execute_and_seed  # type: ignore[method-assign]
        return spec
