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

_UTF8_FLAG = 0x800
_ENCRYPTED_FLAG = 0x1
_UNICODE_PATH = 0x7075  # a kind of extra field
LONGEST_LINK = 4096
_ZIP_LIST = 32 << 20  # bytes, for all of a zip's names
_TAR_HEADER = 64 << 10  # bytes, for one of a tar's
_LISTED_NAME = b"PK\x01\x02"  # how each name in a zip's list begins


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
        self._file = file
        self._scale = scale
        self.budget: int | None = budget

    def read(self, size: int = -1) -> bytes:
        if self.budget is None:
            return self._file.read(size)
        data = self._file.read(self.budget + 1 if size < 0 else min(size, self.budget + 1))
        self.budget -= len(data)
        names = data.count(_LISTED_NAME) / self._scale
        check_size(names=MAX_NAMES + 1 if self.budget < 0 else ceil(names))
        return data

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


def zip_members(file: BinaryIO, scale: int = 1) -> Iterator[Member]:
    """It may have `scale` times as many names as a bot."""
    watched = _Watched(file, _ZIP_LIST * scale, scale)
    archive = zipfile.ZipFile(cast(BinaryIO, watched))
    watched.budget = None

    def read(member: zipfile.ZipInfo, most: int) -> bytes:
        with archive.open(member) as unpacking:
            return unpacking.read(most)  # a plain read() would unpack all that is there

    def link(member: zipfile.ZipInfo) -> str:
        return read(member, LONGEST_LINK).decode(errors="replace")

    for member in archive.infolist():
        name = _zip_name(member)
        problem = None
        if member.flag_bits & _ENCRYPTED_FLAG:
            problem = "it is encrypted. Make the zip again, without a password."
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python unpacks the other methods with no bound on memory.
            problem = "it uses an unusual compression. Make the zip again, with Deflate."
        yield Member(
            name=name,
            size=member.file_size,
            offset=member.header_offset,
            read=partial(read, member, member.file_size + 1),
            is_folder=name.endswith(("/", "\\")),
            link=partial(link, member) if stat.S_ISLNK(member.external_attr >> 16) else None,
            problem=problem,
        )


def _zip_name(member: zipfile.ZipInfo) -> str:
    """From the zip's own bytes, since versions of Python differ in what they make of them."""
    name = member.orig_filename.partition("\0")[0]
    extra = member.extra
    raw = member.orig_filename.encode("utf-8" if member.flag_bits & _UTF8_FLAG else "cp437")
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field = extra[4 : 4 + size]
        extra = extra[4 + size :]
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

    def read(member: tarfile.TarInfo) -> bytes:
        return cast(BinaryIO, archive.extractfile(member)).read()

    while member := archive.next():
        watched.budget = _TAR_HEADER
        check_size(size=archive.offset - MAX_BYTES)  # clutter too must be unpacked to get past it
        if member.sparse or len(archive.pax_headers) > 16 or len(member.linkname) > LONGEST_LINK:
            raise Invalid("it has sparse files, or unusual headers. Make a zip instead.")
        member.pax_headers = {}
        archive.members.clear()  # type: ignore[attr-defined]  # or it would keep the clutter
        target = member.linkname
        if member.islnk():  # a hard link's target is given from the top
            target = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{member.name}"))
        is_link = member.issym() or member.islnk()
        is_usable = member.isreg() or is_link
        yield Member(
            name=member.name,
            size=member.size,
            offset=member.offset,
            read=partial(read, member),
            is_folder=member.isdir(),
            link=partial(str, target) if is_link else None,
            problem=None if is_usable else f"{member.name} is not an ordinary file. Remove it.",
        )
    watched.budget = None
