"""Swoop Arena, the tournament runner. Its interface is the `arena` command, not these modules."""

from importlib import import_module

__version__ = "0.2.0"

# Each is imported only when it is asked for, since every process of the arena passes through here.
_PUBLIC = {"Arena": "arena.scripting", "ArenaError": "arena.errors"}


def __getattr__(name: str) -> type:
    if name not in _PUBLIC:
        raise AttributeError(f"arena has no {name!r}")
    found: type = getattr(import_module(_PUBLIC[name]), name)
    return found
