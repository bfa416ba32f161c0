"""From a file that an author sent to an entry."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from arena.bots.archives import SUFFIX
from arena.bots.entry import Entry, read_entry
from arena.errors import BadInput
from arena.store.database import Database
from arena.store.frozen import FrozenCopies
from arena.store.home import CHECKING


@contextmanager
def temporary_copies(database: Database, author: int | None) -> Iterator[FrozenCopies]:
    """For one job. An erasure finds its folder by the author's number."""
    checking = database.home / CHECKING
    checking.mkdir(0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f"{author}-", dir=checking) as folder:
        yield FrozenCopies(Path(folder))


def unpack(filename: str, copy_to: Callable[[BinaryIO], object], folder: Path) -> Entry:
    """Of the name that its author gave, only the kind of file is used."""
    path = folder / f"bot{_kind_of_file(filename)}"
    with path.open("wb") as file:
        copy_to(file)
    try:
        return read_entry(path)
    except BadInput as error:
        raise type(error)(str(error).replace(str(path), filename)) from None


def _kind_of_file(filename: str) -> str:
    if archive := SUFFIX.search(filename):
        return archive[0]
    suffix = Path(filename).suffix.lower()
    return suffix if suffix in (".py", ".ipynb") else ""
