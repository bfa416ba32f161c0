"""The user's cache, for what can be made again: installed packages, and an author's builds."""

import os
from contextlib import suppress
from pathlib import Path

import platformdirs

from arena.errors import MachineTrouble
from arena.records import Program
from arena.store.frozen import FrozenCopies

_BUILDS_KEPT = 20


def cache_folder(name: str) -> Path:
    return platformdirs.user_cache_path("swoop-arena", appauthor=False) / name


def cached_builds() -> FrozenCopies:
    return FrozenCopies(cache_folder("builds"))


def cache_build(source: FrozenCopies, program: Program) -> None:
    """Keep it in place of the oldest. Without a cache, it is only built again."""
    builds = cached_builds()
    with suppress(OSError, MachineTrouble):
        builds.folder.mkdir(0o700, parents=True, exist_ok=True)
        builds.copy_build(source, program)
        for note in sorted(builds.folder.glob("*.built"), key=os.path.getmtime)[:-_BUILDS_KEPT]:
            if content := builds.build_of(note.stem):
                builds.remove(content)
            note.unlink()
