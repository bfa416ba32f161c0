"""Text files in whatever encoding an editor or a spreadsheet chose."""

import codecs
from pathlib import Path

from arena.errors import BadInput

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it begins with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def read_file(path: Path, limit: int) -> bytes:
    """A file's bytes; one past `limit` at most, so that `decode` can refuse it."""
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except FileNotFoundError:
        raise BadInput(f"{path}: there is no such file. Check the path.") from None
    except OSError as error:
        raise BadInput(f"{path}: cannot read it ({error.strerror}).") from None


def decode(data: bytes, source: str, limit: int) -> str:
    """UTF-8, UTF-16 or UTF-32; failing those, Windows' Western European code page."""
    if len(data) > limit:
        size = f"{limit >> 20} MB" if limit >> 20 else f"{limit >> 10} KB"
        raise BadInput(f"{source} is larger than the limit of {size}. Is it the right file?")
    encodings = [encoding for mark, encoding in _MARKS if data.startswith(mark)][:1]
    if not encodings and b"\0" in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.removesuffix("\x1a")  # the end-of-file mark of DOS's `copy`
    raise BadInput(f"{source} is not text that can be read. Save it as plain text, in UTF-8.")
