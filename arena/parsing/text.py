"""Text files in whatever encoding an editor or a spreadsheet chose."""

from contextlib import suppress
from pathlib import Path

import chardet

from arena.errors import Invalid, NotFound

# Given every encoding to choose from, chardet misreads short files.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be", "cp1252"),
)


def read_file(path: Path, limit: int) -> bytes:
    """A file's bytes; one past `limit` at most, so that `decode` can refuse it."""
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except FileNotFoundError:
        raise NotFound(f"{path}: there is no such file. Check the path.") from None
    except OSError as error:
        raise Invalid(f"{path}: cannot read it ({error.strerror}).") from None


def decode(data: bytes, source: str, limit: int) -> str:
    """UTF-8, UTF-16, UTF-32, or Windows' Western European code page."""
    if len(data) > limit:
        size = f"{limit >> 20} MB" if limit >> 20 else f"{limit >> 10} KB"
        raise Invalid(f"{source} is larger than the limit of {size}. Is it the right file?")
    data = data.removesuffix(b"\x1a")  # the end-of-file mark of DOS's `copy`
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    with suppress(UnicodeDecodeError):
        if found["encoding"]:
            return data.decode(found["encoding"])
    raise Invalid(f"{source} is not text that can be read. Save it as plain text, in UTF-8.")
