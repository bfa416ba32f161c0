"""Give a file that came in a form to code that reads paths."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from arena.errors import BadInput, Invalid


@contextmanager
def as_path(file: BinaryIO) -> Iterator[tuple[Path, Callable[[str], str]]]:
    """With a function that takes that path out of a message. Errors lose it too."""
    with tempfile.NamedTemporaryFile(prefix="arena-") as copy:
        shutil.copyfileobj(file, copy)
        copy.flush()

        def without_path(message: str) -> str:
            return message.replace(
                copy.name, "The file" if message.startswith(copy.name) else "the file"
            )

        try:
            yield Path(copy.name), without_path
        except BadInput as error:
            raise Invalid(without_path(str(error))) from None
