"""A consistent copy of a home, as a zip."""

import os
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

from arena.errors import Invalid, NotFound
from arena.naming import is_text
from arena.records import STORE_FILE, Notice
from arena.store.database import Database
from arena.store.disk import sync
from arena.store.frozen import PACKED, FrozenCopies
from arena.store.home import BOTS, LOCKS, has_store
from arena.store.removal import needed_copies


def write_backup(database: Database, path: Path, notice: Notice) -> None:
    """Code is frozen before the database names it, so the database is copied first."""
    if not has_store(database.home):
        raise NotFound(f"There is nothing in {database.home} to back up.")
    if path.suffix.lower() != ".zip":
        raise Invalid(f"A backup is a zip, and {path} does not end in .zip. Name one that does.")
    if os.path.lexists(path):
        raise Invalid(f"{path} exists already. Name a new zip.")
    if path.resolve().is_relative_to(database.home.resolve()):
        raise Invalid(f"{path} lies inside the home, and would be lost with it. Put it elsewhere.")
    path.parent.mkdir(parents=True, exist_ok=True)
    copies = FrozenCopies(database.home / BOTS)
    with tempfile.TemporaryDirectory(prefix=".arena-", dir=path.parent) as folder:
        database.copy_to(Path(folder, STORE_FILE))
        with closing(Database(Path(folder), write=True)) as snapshot:
            contents = sorted(needed_copies(snapshot))
        draft = Path(folder, "draft")
        draft.touch(0o600)  # it holds the events' secrets, and everyone's code
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for name in (STORE_FILE, BOTS, LOCKS):
                Path(folder, name).chmod(0o600 if name == STORE_FILE else 0o700)
                archive.write(Path(folder, name), name)
            for content in contents:
                is_whole = copies.holds(content)
                _add_copy(archive, copies, content)
                if not is_whole:
                    notice(
                        f"{copies.folder / content} is missing or has changed, in the backup too."
                    )
        sync(draft)
        draft.rename(path)
    sync(path.parent)


def _add_copy(archive: zipfile.ZipFile, copies: FrozenCopies, content: str) -> None:
    found = (copies.folder / content).rglob("*")
    files = [file for file in found if file.is_file() and not file.is_symlink()]
    names = {file: file.relative_to(copies.folder.parent).as_posix() for file in files}
    if not all(map(is_text, names.values())):
        with archive.open(f"{BOTS}/{content}{PACKED}", "w", force_zip64=True) as packed:
            copies.pack(content, packed)
    else:
        for file, name in names.items():
            archive.write(file, name)
    note = copies.folder / f"{content}.built"
    if note.is_file():
        archive.write(note, f"{BOTS}/{note.name}")
