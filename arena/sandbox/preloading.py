"""Import trusted packages in the keeper, so that its children start warm and yet as if cold."""

import importlib
import os
import random
import sys
import tempfile
from collections.abc import Sequence
from typing import Any

from arena.sandbox.orders import Greeting
from swoop.loading import spare_random

DEPTH = 3  # of the deepest package that may be asked for
_unseeded: list[random.Random] = []  # generators that the packages made, with no seed of their own


def preload(modules: Sequence[str], folder: str) -> Greeting:
    before, needed = set(sys.modules), []
    spare_random()
    for module in modules:
        if module not in sys.modules:
            if not _imports_cleanly(module):
                return Greeting(folder, module, [], [])
            needed.append(module)
    loaded = [name for name in sys.modules.keys() - before if name.count(".") < DEPTH]
    return Greeting(
        folder,
        None,
        needed,
        [name for name in loaded if "." not in name or hasattr(sys.modules[name], "__path__")],
    )


def after_fork() -> None:
    tempfile.tempdir = None
    for generator in _unseeded:  # or every bot would draw the same numbers from it
        generator.seed()


def _imports_cleanly(module: str) -> bool:
    """A thread does not survive a fork, and an open file would be shared. A bot that started cold
    would also have had its global generators seeded before the import could draw from them."""
    before, seed = _traces(), random.Random.seed

    def noting(generator: random.Random, value: Any = None, version: int = 2) -> None:
        seed(generator, value, version)
        if value is None:
            _unseeded.append(generator)
        elif generator in _unseeded:
            _unseeded.remove(generator)

    random.Random.seed = noting  # type: ignore[assignment]
    try:
        importlib.import_module(module)
    except BaseException:
        return False
    finally:
        random.Random.seed = seed  # type: ignore[method-assign]
    return _traces()[: len(before)] == before


def _traces() -> list[object]:
    traces: list[object] = [len(os.listdir(f"/proc/self/{name}")) for name in ("task", "fd")]
    traces.append(random.getstate())
    if numpy := sys.modules.get("numpy.random"):
        traces.append((numpy.get_state()[1].tobytes(), numpy.get_state()[2]))
    return traces
