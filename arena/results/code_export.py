"""Write out the source that played in an event, in a folder for each entrant."""

import os
import re
from pathlib import Path

from arena.errors import Damaged, Invalid
from arena.naming import first_free_name
from arena.store.match_log import MatchLog
from arena.store.registry import Registry


def export_code(event: MatchLog, folder: Path) -> int:
    """Gives the number of bots. One that was erased or replaced is left out."""
    if os.path.lexists(folder) and not (folder.is_dir() and not os.listdir(folder)):
        raise Invalid(f"{folder} is in the way. Name a new folder, or an empty one.")
    if folder.resolve().is_relative_to(event.database.home.resolve()):
        raise Invalid(f"{folder} lies inside the home. Put it elsewhere.")
    copies = Registry(event.database).copies
    replaced = event.replaced()
    entrants = [
        one for one in event.entrants() if not (one.program.is_erased or one.name in replaced)
    ]
    for entrant in entrants:
        if not copies.holds(entrant.program.hash):
            raise Damaged(f"The code of {entrant.name} is missing. Restore it from a backup.")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    taken = set[str]()
    for entrant in entrants:
        safe = re.sub(r'[\\/:*?"<>|]|^[.-]|[. ]$', "_", entrant.name)
        safe = safe.encode()[:240].decode(errors="ignore")
        name = first_free_name(safe, lambda name: name.casefold() in taken)
        taken.add(name.casefold())
        for path, data in copies.read(entrant.program.hash).items():
            file = folder / name / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)
    return len(entrants)
