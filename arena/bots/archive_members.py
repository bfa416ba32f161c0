"""List a zip or a tar in bounded memory. Python's readers believe whatever size a header claims."""

import gzip
import posixpath
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from math import ceil
from typing import Any, BinaryIO, NamedTuple, cast

from arena.bots.files import MAX_BYTES, MAX_NAMES, check_size
from arena.errors import Invalid

_UTF8_FLAG, _ENCRYPTED_FLAG, _UNICODE_PATH = 0x800, 0x1, 0x7075
_LONGEST_LINK = 4096
_ZIP_LIST, _TAR_HEADER = 32 << 20, 64 << 10  # bytes: for all of a zip's names; for one of a tar's


class Member(NamedTuple):
    name: str
    size: int
    offset: int
    read: Callable[[], bytes]
    is_folder: bool = False
    link: Callable[[], str] | None = None  # gives its target, from its own folder
    problem: str | None = None  # why it cannot be part of a bot


class _Watched:
    """A file that gives no more than `budget` bytes, while that is set."""

    def __init__(self, file: BinaryIO | gzip.GzipFile, budget: int, scale: int = 1) -> None:
        self._file, self._scale = file, scale
        self.budget: int | None = budget

    def read(self, size: int = -1) -> bytes:
        if self.budget is None:
            return self._file.read(size)
        data = self._file.read(self.budget + 1 if size < 0 else min(size, self.budget + 1))
        self.budget -= len(data)
        names = data.count(b"PK\x01\x02") / self._scale
        check_size(names=MAX_NAMES + 1 if self.budget < 0 else ceil(names))
        return data

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


def zip_members(file: BinaryIO, scale: int = 1) -> Iterator[Member]:
    """It may have `scale` times as many names as a bot."""
    watched = _Watched(file, _ZIP_LIST * scale, scale)
    archive = zipfile.ZipFile(cast(BinaryIO, watched))
    watched.budget = None

    def read(entry: zipfile.ZipInfo, most: int) -> bytes:
        with archive.open(entry) as unpacking:
            return unpacking.read(most)  # a plain read() would unpack all that is there

    def link(entry: zipfile.ZipInfo) -> str:
        return read(entry, _LONGEST_LINK).decode(errors="replace")

    for entry in archive.infolist():
        name, problem = _zip_name(entry), None
        if entry.flag_bits & _ENCRYPTED_FLAG:
            problem = "it is encrypted. Make the zip again, without a password."
        elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python unpacks the other methods with no bound on memory.
            problem = "it uses an unusual compression. Make the zip again, with Deflate."
        yield Member(
            name,
            entry.file_size,
            entry.header_offset,
            partial(read, entry, entry.file_size + 1),
            name.endswith(("/", "\\")),
            partial(link, entry) if stat.S_ISLNK(entry.external_attr >> 16) else None,
            problem,
        )


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """From the zip's own bytes, since versions of Python differ in what they make of them."""
    name, extra = entry.orig_filename.partition("\0")[0], entry.extra
    raw = entry.orig_filename.encode("utf-8" if entry.flag_bits & _UTF8_FLAG else "cp437")
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if (
            kind == _UNICODE_PATH
            and field[5:]
            and field[:5] == struct.pack("<BI", 1, zlib.crc32(raw))
        ):
            return field[5:].decode().partition("\0")[0]
    with suppress(UnicodeError):  # macOS and Info-ZIP write UTF-8 without saying so
        return raw.decode().partition("\0")[0]
    return name


def tar_members(file: BinaryIO) -> Iterator[Member]:
    is_gzipped = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    watched = _Watched(gzip.GzipFile(fileobj=file, mode="rb") if is_gzipped else file, _TAR_HEADER)
    archive = tarfile.TarFile(fileobj=cast(BinaryIO, watched), encoding="utf-8")

    def read(entry: tarfile.TarInfo) -> bytes:
        return cast(BinaryIO, archive.extractfile(entry)).read()

    while entry := archive.next():
        watched.budget = _TAR_HEADER
        check_size(size=archive.offset - MAX_BYTES)  # clutter too must be unpacked to get past it
        if entry.sparse or len(archive.pax_headers) > 16 or len(entry.linkname) > _LONGEST_LINK:
            raise Invalid("it has sparse files, or unusual headers. Make a zip instead.")
        entry.pax_headers, target = {}, entry.linkname
        archive.members.clear()  # type: ignore[attr-defined]  # or it would keep the clutter
        if entry.islnk():  # a hard link's target is given from the top
            target = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{entry.name}"))
        is_link = entry.issym() or entry.islnk()
        yield Member(
            entry.name,
            entry.size,
            entry.offset,
            partial(read, entry),
            entry.isdir(),
            partial(str, target) if is_link else None,
            None
            if entry.isreg() or is_link
            else f"{entry.name} is not an ordinary file. Remove it.",
        )
    watched.budget = None
