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
    before = set(sys.modules)
    needed = []
    spare_random()
    for module in modules:
        if module not in sys.modules:
            if not _imports_cleanly(module):
                return Greeting(folder, unfit=module, needed=[], loaded=[])
            needed.append(module)
    new = [name for name in sys.modules.keys() - before if name.count(".") < DEPTH]
    loaded = [name for name in new if "." not in name or hasattr(sys.modules[name], "__path__")]
    return Greeting(folder, unfit=None, needed=needed, loaded=loaded)


def after_fork() -> None:
    tempfile.tempdir = None
    for generator in _unseeded:  # or every bot would draw the same numbers from it
        generator.seed()


def _imports_cleanly(module: str) -> bool:
    """Import it, and say whether it left no thread, open file or shared memory, and drew no
    random number.

    A thread does not survive a fork, and through the others one bot could read another. A bot that
    started cold would have had its global generators seeded before the import could draw from them.
    """
    before = _traces()
    seed = random.Random.seed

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
    traces.append(_shared_memory())
    traces.append(random.getstate())
    if numpy := sys.modules.get("numpy.random"):
        traces.append((numpy.get_state()[1].tobytes(), numpy.get_state()[2]))
    return traces


def _shared_memory() -> list[bytes]:
    """Each shared mapping, but for that of an ordinary file which is only read."""
    with open("/proc/self/maps", "rb") as maps:
        shared = [line for line in maps if line.split()[1].endswith(b"s")]
    return [line for line in shared if b"w" in line.split()[1] or line.endswith(b"(deleted)\n")]
