"""What a Python bot has to itself while it shares this interpreter with others."""

import os
import sys
from pathlib import Path
from types import ModuleType

from swoop.loading import before_installed


class Surroundings:
    """Its own modules and import path, so that two bots may each have a `tactics.py`."""

    def __init__(self, folder: Path, packages: Path | None) -> None:
        self._folder = folder
        self._modules: dict[str, ModuleType] = {}
        self._path = sys.path[:]
        if packages:
            self._path.insert(before_installed(), str(packages))
        self._our_path = sys.path
        self._our_main = sys.modules["__main__"]
        self._count = 0  # of all modules, as it was swapped in

    def swap_in(self) -> None:
        sys.path = self._path
        sys.modules.update(self._modules)
        sys.modules["__main__"] = self._modules.get("bot", self._our_main)
        self._count = len(sys.modules)

    def swap_out(self) -> None:
        sys.path = self._our_path
        sys.modules["__main__"] = self._our_main
        if len(sys.modules) != self._count:
            loaded = sys.modules.copy()
            self._modules = {name: module for name, module in loaded.items() if self._owns(module)}
        for name in self._modules:
            sys.modules.pop(name, None)

    def _owns(self, module: object) -> bool:
        """Whether it was imported from the bot's folder, and not from a .venv in there."""
        spec = vars(module).get("__spec__") if isinstance(module, ModuleType) else None
        if spec is None:
            return False
        place = spec.origin or next(iter(spec.submodule_search_locations or ()), "")
        package = spec.name.partition(".")[0]
        stem = str(self._folder / package)
        return package == "bot" or place == stem or place.startswith((f"{stem}.", stem + os.sep))
