"""What a Python bot has to itself while it shares an interpreter with others."""

import os
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from types import ModuleType

from swoop.loading import GENERATORS, before_installed, seed_globals


class Surroundings:
    """Its own modules and import path, so that two bots may each have a `tactics.py`."""

    def __init__(self, folder: Path, packages: Path | None = None) -> None:
        self._folder = folder
        self._modules: dict[str, ModuleType] = {}
        self._path = sorted(sys.path, key=_is_the_callers)
        if packages:
            self._path.insert(before_installed(self._path), str(packages))
        self._finders = sys.meta_path[:]

    def swap_in(self) -> None:
        modules = sys.modules
        self._ours = sys.path, sys.meta_path, modules["__main__"]
        sys.path = self._path
        sys.meta_path = self._finders
        modules.update(self._modules)
        modules["__main__"] = self._modules.get("bot", modules["__main__"])
        self._count = len(modules)

    def swap_out(self) -> None:
        modules = sys.modules
        sys.path, sys.meta_path, modules["__main__"] = self._ours
        if len(modules) > self._count:
            newest = islice(reversed(modules.copy().items()), len(modules) - self._count)
            self._modules |= {name: module for name, module in newest if self._owns(module)}
        for name in self._modules:
            modules.pop(name, None)

    @contextmanager
    def entered(self) -> Iterator[None]:
        """With its working folder too, and with any of the caller's namesakes put aside."""
        names = {"bot", *self._own_names, *self._modules} & sys.modules.keys()
        hidden = {name: sys.modules.pop(name) for name in names}
        self.swap_in()
        try:
            with chdir(self._folder):
                yield
        finally:
            self.swap_out()
            sys.modules.update(hidden)

    @cached_property
    def _own_names(self) -> set[str]:
        files = [*self._folder.glob("*.py"), *self._folder.glob("*/__init__.py")]
        names = {file.relative_to(self._folder).parts[0].removesuffix(".py") for file in files}
        return names - sys.stdlib_module_names - {"__main__", "swoop", "arena"}

    def _owns(self, module: object) -> bool:
        """Whether it was imported from the bot's folder, and not from a .venv in there."""
        spec = vars(module).get("__spec__") if isinstance(module, ModuleType) else None
        if spec is None:
            return False
        place = spec.origin or next(iter(spec.submodule_search_locations or ()), "")
        package = spec.name.partition(".")[0]
        stem = str(self._folder / package)
        return package == "bot" or place == stem or place.startswith((f"{stem}.", stem + os.sep))


def _is_the_callers(folder: str) -> bool:
    """Such as their script's, which must come after the bot's own."""
    return not (folder.startswith(sys.base_prefix) or folder.endswith("-packages"))


class Generators:
    """Its own states of the global random generators. Swap them inside its surroundings."""

    def __init__(self) -> None:
        self._seed = 0
        self._states: dict[str, object] = {}

    def seed(self, seed: int) -> None:
        self._seed = seed
        seed_globals(seed)

    def swap_in(self) -> None:
        for name, generator in GENERATORS.items():
            if name in self._states:
                getattr(sys.modules[name], generator.setter)(self._states[name])
            elif name in sys.modules:  # which another bot has imported since its last turn
                generator.seed(sys.modules[name], self._seed)

    def swap_out(self) -> None:
        self._states = generator_states()


def generator_states() -> dict[str, object]:
    return {
        name: getattr(sys.modules[name], generator.getter)()
        for name, generator in GENERATORS.items()
        if name in sys.modules
    }
