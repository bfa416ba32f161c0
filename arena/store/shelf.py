"""Frozen copies of bots, each in a folder that is named by the hash of its content."""

import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from arena.errors import MachineTrouble


def freeze(shelf: Path, content_hash: str, files: Mapping[str, bytes]) -> None:
    """Put a bot on the shelf, whole or not at all."""
    final = shelf / content_hash
    if final.is_dir():
        return
    draft = None
    try:
        draft = Path(tempfile.mkdtemp(prefix="draft-", dir=shelf))
        for name, data in files.items():
            path = draft / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            path.chmod(0o500)  # zips lose the executable bit, so no file depends on having had it
        os.rename(draft, final)
    except OSError as error:
        if not final.is_dir():  # or another process has just frozen the same bot
            raise MachineTrouble(f"Cannot copy a bot into {shelf}: {error.strerror}.") from None
    finally:
        if draft:
            shutil.rmtree(draft, ignore_errors=True)


def thaw(shelf: Path, content_hash: str) -> dict[str, bytes]:
    """The files of a frozen bot; none if it is missing."""
    folder = shelf / content_hash
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
