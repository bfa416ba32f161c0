"""Read a bot from a zip, however it was made, and write the zip to hand in."""

import lzma
import posixpath
import re
import stat
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from arena.bots.files import MARKERS, MAX_BYTES, MAX_DEPTH, check_size, is_clutter
from arena.errors import Invalid
from arena.records import Files

_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1
_LONGEST_NAME = 255  # bytes, on nearly every file system
_BROKEN = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, RuntimeError)


def read_zip(path: Path) -> Files:
    """A zip's files without clutter. Its paths and sizes are checked before any is unpacked."""
    if path.stat().st_size > 2 * MAX_BYTES:
        check_size(0, path.stat().st_size)
    try:
        with zipfile.ZipFile(path) as archive:
            entries = _entries(archive)
            check_size(len(entries), sum(entry.file_size for entry in entries.values()))
            entries = {name: _follow(name, entries, archive) for name in entries}
            check_size(len(entries), sum(entry.file_size for entry in entries.values()))
            return {name: _unpack(archive, entry) for name, entry in entries.items()}
    except _BROKEN as error:
        raise Invalid(f"it cannot be read as a zip ({error}). Make the zip again.") from None


def _entries(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    named = [(_path(entry), entry) for entry in archive.infolist()]
    # A marker at the top, or in the one folder that encloses all, says nothing of the bot.
    marked = {
        path.parent
        for path, _ in named
        if path.name in MARKERS and not all(other.is_relative_to(path.parent) for other, _ in named)
    }
    entries: dict[str, zipfile.ZipInfo] = {}
    for path, entry in named:
        is_folder = entry.filename.endswith(("/", "\\")) or not path.parts
        if is_folder or any(map(is_clutter, path.parts)) or marked.intersection(path.parents):
            continue
        if entry.flag_bits & _ENCRYPTED_FLAG:
            raise Invalid("it is encrypted. Make the zip again, without a password.")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python unpacks the other methods with no bound on memory.
            raise Invalid("it uses an unusual compression. Make the zip again, with Deflate.")
        if entries.setdefault(str(path), entry) is not entry:
            raise Invalid(f"it holds {path} twice. Make the zip again.")
        check_size(len(entries), 0)
    for name in entries:
        if any(str(parent) in entries for parent in PurePosixPath(name).parents):
            raise Invalid(f"{name} lies inside a file or a link. Make the zip again.")
    return entries


def _path(entry: zipfile.ZipInfo) -> PurePosixPath:
    name = entry.filename
    if not entry.flag_bits & _UTF8_FLAG:
        # macOS and Info-ZIP write UTF-8 without saying so; Python then takes it for code page 437.
        try:
            name = name.encode("cp437").decode()
        except UnicodeError:
            name = entry.filename
    path = PurePosixPath(name.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or re.match("[A-Za-z]:/", str(path)):
        raise Invalid(f"its path {name} leads outside the bot. Zip only the bot's folder.")
    if len(path.parts) > MAX_DEPTH or any(len(p.encode()) > _LONGEST_NAME for p in path.parts):
        raise Invalid(f"its path {name[:60]}... is too long. Shorten it.")
    return path


def _follow(
    name: str, entries: dict[str, zipfile.ZipInfo], archive: zipfile.ZipFile
) -> zipfile.ZipInfo:
    """The entry that a name stands for, through any links."""
    target = name
    for _ in range(8):
        entry = entries.get(target)
        if entry is None:
            break
        if not stat.S_ISLNK(entry.external_attr >> 16):
            return entry
        with archive.open(entry) as link:
            text = link.read(4096).decode(errors="replace")
        target = posixpath.normpath(posixpath.join(posixpath.dirname(target), text))
    raise Invalid(f"the link {name} leads outside the bot, or to no file. Copy the file in.")


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    with archive.open(entry) as file:
        return file.read(entry.file_size + 1)  # a plain read() would unpack all that is there


def write_zip(files: Files, path: Path) -> None:
    """The same files always give the same zip."""
    with zipfile.ZipFile(path, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
