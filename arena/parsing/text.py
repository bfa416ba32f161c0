"""Text files in whatever encoding an editor or a spreadsheet chose."""

import io
import re
from pathlib import Path
from typing import NamedTuple

import chardet

from arena.errors import Invalid, NotFound

# Given every encoding to choose from, chardet misreads short files.
_ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "utf-32-le",
    "utf-32-be",
    "cp1252",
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
        size = f"{limit >> 20} MB" if limit >= 1 << 20 else f"{limit >> 10} KB"
        raise Invalid(f"{source} is larger than the limit of {size}. Is it the right file?")
    data = data.removesuffix(b"\x1a")  # the end-of-file mark of DOS's `copy`
    was_named = bool(encoding)
    if not was_named:
        guess = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
        encoding = guess["encoding"]
    if not encoding:
        raise Invalid(f"{source} is not text that can be read. Save it as plain text, in UTF-8.")
    try:
        text = data.decode(encoding)
    except LookupError:
        raise Invalid(
            f'There is no encoding "{encoding}". Try cp1251, cp1250, gbk or shift_jis.'
        ) from None
    except UnicodeError:
        raise Invalid(
            f"{source} is not valid {encoding}. Save it as plain text, in UTF-8."
        ) from None
    remark = None
    if not was_named and "1252" in encoding:
        example = _first_word_beyond_ascii(text)
        if example:
            remark = f'{source} is not UTF-8, so Windows-1252 was assumed: "{example}".'
    return Text(data, encoding, remark)


def _first_word_beyond_ascii(text: str) -> str | None:
    ending = re.search(r"[^\0-\x7f]\w{0,20}", text)
    if not ending:
        return None
    before = text[max(0, ending.start() - 20) : ending.start()]
    return re.split(r"\W", before)[-1] + ending[0]
