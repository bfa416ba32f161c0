"""Find the Bot subclass in an author's folder, with the global generators seeded first."""

import importlib.util
import os
import random
import sys
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from types import CodeType, ModuleType
from typing import NamedTuple

from swoop.bot import Bot

BUNDLED = "bot-packages"  # the folder, inside a bot, of the packages that it brings
_Execute = Callable[[ModuleType], None]


class Generator(NamedTuple):
    """A library's global random generator."""

    seed: Callable[[ModuleType, int], object]
    getter: str  # the names of the module's functions for its state
    setter: str


GENERATORS = {
    "random": Generator(lambda module, seed: module.seed(seed), "getstate", "setstate"),
    "numpy.random": Generator(
        lambda module, seed: module.seed([seed & 0xFFFF_FFFF, seed >> 32]), "get_state", "set_state"
    ),
    "torch": Generator(
        lambda module, seed: module.default_generator.manual_seed(seed),
        "get_rng_state",
        "set_rng_state",
    ),
}


class NotABot(Exception):
    """A file that does not define exactly one bot."""


def before_installed(folders: Sequence[str]) -> int:
    """The place on the import path between the standard library and the installed packages."""
    return next((n for n, path in enumerate(folders) if path.endswith("-packages")), len(folders))


def load_bot(folder: str, file: str = "bot.py", code: CodeType | None = None) -> type[Bot]:
    """Import `bot.py`, or its compiled `code`. It may import its folder's other modules in turn."""
    # After the standard library, an author's `random.py` breaks nothing. Before the installed
    # packages, their `utils.py` is their own.
    at = before_installed(sys.path)
    bundled = os.path.join(folder, BUNDLED)
    sys.path[at:at] = [folder, bundled] if os.path.isdir(bundled) else [folder]
    # It is a package, for `from .tactics import x`; and it is `__main__`, for the classes in a
    # pickle that `python bot.py` wrote.
    path = os.path.join(folder, file)
    spec = importlib.util.spec_from_file_location("bot", path, submodule_search_locations=[folder])
    if spec is None or spec.loader is None:
        raise ImportError(f"{path} cannot be imported")
    module = importlib.util.module_from_spec(spec)
    sys.modules["bot"] = module
    sys.modules["__main__"] = module
    if code:
        exec(code, vars(module))
    else:
        spec.loader.exec_module(module)
    return only_bot(module)


def only_bot(module: ModuleType) -> type[Bot]:
    kinds = {  # a dict, as a set that keeps its order
        value: None
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Bot) and value is not Bot
    }
    # A bot may import others to learn from, and may be built on a base class of its own.
    defined_here = [kind for kind in kinds if kind.__module__ == module.__name__]
    candidates = defined_here or list(kinds)
    bases = {base for kind in candidates for base in kind.__mro__[1:]}
    leaves = [kind for kind in candidates if kind not in bases]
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


def seed_imported(seed: int) -> None:
    for name, generator in GENERATORS.items():
        if name in sys.modules:
            generator.seed(sys.modules[name], seed)


def seed_globals(seed: int) -> None:
    """Seed `random` now, and each library's generator now or whenever it is first imported."""
    seed_imported(seed)

    def execute_and_seed(module: ModuleType, execute: _Execute) -> None:
        execute(module)
        with suppress(AttributeError):  # a bot's own module may have that name
            GENERATORS[module.__name__].seed(module, seed)

    sys.meta_path.insert(0, _ImportHook(GENERATORS, execute_and_seed))
    spare_random()


def spare_random() -> None:
    """rich, which many libraries import, draws a number from `random` as it loads. Undo that, so
    that a bot's numbers are the same whether or not rich was loaded before it."""

    def execute_and_restore(module: ModuleType, execute: _Execute) -> None:
        state = random.getstate()
        execute(module)
        random.setstate(state)

    sys.meta_path.insert(0, _ImportHook(["rich.style"], execute_and_restore))


class _ImportHook:
    """Runs `around` in place of these modules' code, if they are ever imported.

    Importing a library at once, for a bot that has no use for it, would be slow.
    """

    def __init__(
        self, names: Collection[str], around: Callable[[ModuleType, _Execute], None]
    ) -> None:
        self._names = names
        self._around = around

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in self._names else None
        if spec and spec.loader:
            execute = spec.loader.exec_module
            spec.loader.exec_module = lambda module: self._around(module, execute)  # type: ignore[method-assign]
        return spec
