"""Text files in whatever encoding an editor or a spreadsheet chose."""

import io
import re
from pathlib import Path
from typing import NamedTuple

import chardet

from arena.errors import Invalid, NotFound

# Given every encoding to choose from, chardet misreads short files.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be", "cp1252"),
)


class Text(NamedTuple):
    data: bytes
    encoding: str
    assumed: str | None  # a remark, if the encoding is a code page that had to be assumed

    def lines(self) -> io.TextIOWrapper:
        """With their ends as they are."""
        return io.TextIOWrapper(io.BytesIO(self.data), self.encoding, newline="")


def read_file(path: Path, limit: int) -> bytes:
    """A file's bytes; one past `limit` at most, so that `as_text` can refuse it."""
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except FileNotFoundError:
        raise NotFound(f"{path}: there is no such file. Check the path.") from None
    except OSError as error:
        raise Invalid(f"{path}: cannot read it ({error.strerror}).") from None


def as_text(data: bytes, source: str, limit: int, encoding: str | None = None) -> Text:
    """Unless it is named, the encoding is UTF-8, UTF-16, UTF-32, or Windows' Western European."""
    if len(data) > limit:
        size = f"{limit >> 20} MB" if limit >> 20 else f"{limit >> 10} KB"
        raise Invalid(f"{source} is larger than the limit of {size}. Is it the right file?")
    data = data.removesuffix(b"\x1a")  # the end-of-file mark of DOS's `copy`
    found = (
        encoding
        or chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    )
    if not found:
        raise Invalid(f"{source} is not text that can be read. Save it as plain text, in UTF-8.")
    try:
        text = data.decode(found)
    except LookupError:
        raise Invalid(
            f'There is no encoding "{found}". Try cp1251, cp1250, gbk or shift_jis.'
        ) from None
    except UnicodeError:
        raise Invalid(f"{source} is not valid {found}. Save it as plain text, in UTF-8.") from None
    if encoding or "1252" not in found or not (word := re.search(r"[^\0-\x7f]\w{0,20}", text)):
        return Text(data, found, None)
    example = re.split(r"\W", text[max(0, word.start() - 20) : word.start()])[-1] + word[0]
    return Text(data, found, f'{source} is not UTF-8, so Windows-1252 was assumed: "{example}".')
