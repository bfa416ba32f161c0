"""How much room an author's code takes, and how much the disk has."""

import shutil
from pathlib import Path
from typing import NamedTuple

from arena.errors import TooLarge
from arena.records import Program
from arena.store.events import list_events
from arena.store.registry import BotVersion, Registry


class Disk(NamedTuple):
    free: int  # bytes
    reserve: int  # under which uploads stop, so that the ladder can go on


def disk(home: Path) -> Disk:
    usage = shutil.disk_usage(home)
    return Disk(usage.free, min(1 << 30, usage.total // 10))


def make_room(bot: str, limit_mb: int, registry: Registry) -> list[Program]:
    """Give up the code of its oldest versions that no event uses, until the rest fits."""
    kept = dict[str, BotVersion]()  # the most recently active last
    for version in registry.versions_of(bot):
        kept.pop(version.program.hash, None)
        kept |= {version.program.hash: version} if not version.dropped else {}
    events = (event for event in list_events(registry.database) if event.settings.kind.is_kept)
    used = {one.program.hash for event in events for one in event.entrants()}
    sizes = {
        content: sum(map(registry.copies.size, {content, version.program.copy}))
        for content, version in kept.items()
    }
    dropped = []
    for content, version in list(kept.items())[:-1]:
        if sum(sizes.values()) > limit_mb << 20 and content not in used:
            registry.drop(version)
            dropped.append(version.program)
            del sizes[content]
    if sum(sizes.values()) > limit_mb << 20:
        raise TooLarge(
            f"Unpacked, with any versions that events have used, it takes over {limit_mb} "
            "MB, which is an author's storage here. Make it smaller."
        )
    return dropped
