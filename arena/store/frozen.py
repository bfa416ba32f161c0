"""Frozen copies of bots, each in a folder that is named by the hash of its content."""

import hashlib
import io
import os
import stat
import tarfile
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from arena.errors import Damaged, MachineTrouble, NotFound
from arena.folders import remove_tree
from arena.records import Entrant, Files, Program
from arena.store.disk import sync

# A zip cannot hold a name that is not UTF-8, so a backup holds a copy that has one as a tar.
PACKED = ".tar"
_MODE = 0o500  # zips lose the executable bit, so no file depends on having had it


def content_hash(files: Files) -> str:
    """SHA-256 over each file's path and bytes, so that a folder and its zip hash alike."""
    return _hash(files, lambda name: len(files[name]), lambda name: [files[name]])


class FrozenCopies:
    def __init__(self, folder: Path, durable: bool = False) -> None:
        """A `durable` copy would survive a power cut once `add` returns."""
        self.folder = folder
        self.durable = durable
        self._unpacked = set[str]()
        self._stamps: dict[str, int] = {}  # of each copy, when its content was last found right

    def add(self, content: str, files: Files) -> None:
        """Freeze a bot, whole or not at all, in place of any copy that has changed."""
        try:
            if not self.holds(content):
                with suppress(FileNotFoundError):
                    self._write(content, files)
            if not self.holds(content):  # an erasure removes drafts, and may have taken this one
                self._write(content, files)
            if self.durable:
                sync(self.folder)
        except OSError as error:
            raise MachineTrouble(
                f"Cannot copy a bot into {self.folder}: {error.strerror}."
            ) from None

    def remove(self, content: str) -> None:
        with suppress(OSError):
            remove_tree(self.folder / content)

    def keep_only(self, programs: Iterable[Program]) -> None:
        """For temporary copies: remove all but these, with what was built from them."""
        kept = {content for program in programs for content in (program.hash, program.copy)}
        for path in self.folder.iterdir():
            if path.name not in kept:
                self.remove(path.name)

    def discard(self, content: str) -> None:
        """Remove it for certain, with any note of what was built from it."""
        (self.folder / f"{content}.built").unlink(missing_ok=True)
        (self.folder / f"{content}{PACKED}").unlink(missing_ok=True)
        remove_tree(self.folder / content)

    def drafts(self) -> list[str]:
        """What a process that was killed had begun to freeze."""
        return [path.name for path in self.folder.glob("draft-*")]

    def older_than(self, moment: float) -> list[str]:
        folders = (path for path in self.folder.iterdir() if path.is_dir())
        return [folder.name for folder in folders if folder.stat().st_mtime < moment]

    def read(self, content: str, wanted: Callable[[str], object] = bool) -> Files:
        """The files of a frozen bot; none if it is missing."""
        self._unpack_if_restored(content)
        folder = self.folder / content
        files = (name for name, facts in _walk(folder) if stat.S_ISREG(facts.st_mode))
        return {name: (folder / name).read_bytes() for name in files if wanted(name)}

    def size(self, content: str) -> int:
        """In bytes, with a block for each file and folder."""
        return sum(facts.st_size + 4096 for _, facts in _walk(self.folder / content))

    def holds(self, content: str) -> bool:
        """Whether the copy is right. Its bytes are read only if it has been touched since."""
        if self.is_untouched(content):
            return True
        self._unpack_if_restored(content)
        folder = self.folder / content
        try:
            for name, facts in _walk(folder):
                if facts.st_mode & _MODE != _MODE:  # as after a restore from a zip
                    with suppress(OSError):
                        (folder / name).chmod(stat.S_IMODE(facts.st_mode) | _MODE)
            found = dict(_walk(folder))
            files = {name: one for name, one in found.items() if not stat.S_ISDIR(one.st_mode)}
            if not all(stat.S_ISREG(one.st_mode) for one in files.values()):
                return False
            if _hash(files, lambda n: files[n].st_size, lambda n: _chunks(folder / n)) != content:
                return False
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return False
        self._stamps[content] = _stamp(found.items())
        return True

    def is_untouched(self, content: str) -> bool:
        """Since `holds` last found it right. A change that was undone again still counts."""
        if content in self._stamps:
            with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
                return self._stamps[content] == _stamp(_walk(self.folder / content))
        return False

    def require(self, entrant: Entrant) -> None:
        if entrant.program.is_erased:
            raise NotFound(f"The code of {entrant.name} was erased, so it cannot play again.")
        if not self.holds(entrant.program.copy):
            raise Damaged(
                f"The frozen copy of {entrant.name}, {self.folder / entrant.program.copy}, is "
                "missing or has changed. Restore it from a backup; or submit the same bot again, "
                "or enter it in another event, which freezes it afresh."
            )

    def copy_from(self, other: "FrozenCopies", entrant: Entrant) -> None:
        """What was handed in, and anything that was built from it."""
        for program in dict.fromkeys([Program(entrant.program.hash), entrant.program]):
            other.require(Entrant(entrant.name, program))
            self._take(other, program.copy)
        if entrant.program.built:
            self.note_build(entrant.program)

    def build_of(self, source: str) -> str | None:
        """The hash of what was built from this, if that is here and right."""
        with suppress(OSError, UnicodeError):
            content = (self.folder / f"{source}.built").read_text()
            return content if content.isalnum() and self.holds(content) else None
        return None

    def note_build(self, program: Program) -> None:
        if self.build_of(program.hash) != program.built:
            (self.folder / f"{program.hash}.built").write_text(program.built)

    def copy_build(self, other: "FrozenCopies", program: Program) -> None:
        self._take(other, program.built)
        self.note_build(program)

    def pack(self, content: str, file: IO[bytes]) -> None:
        """For a backup. Where that is restored, it is unpacked when it is first needed."""
        with tarfile.open(fileobj=file, mode="w|") as archive:
            for name, data in self.read(content).items():
                member = tarfile.TarInfo(name)
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))

    def _unpack_if_restored(self, content: str) -> None:
        packed = self.folder / f"{content}{PACKED}"
        if content in self._unpacked:
            return
        with suppress(OSError, tarfile.TarError):  # it is then missing, which `holds` tells
            with tarfile.open(packed) as archive:
                opened = {member.name: archive.extractfile(member) for member in archive}
                files = {name: file.read() for name, file in opened.items() if file}
            self._unpacked.add(content)
            if content_hash(files) == content:
                self._write(content, files)
                packed.unlink()

    def _take(self, other: "FrozenCopies", content: str) -> None:
        if other.folder != self.folder:
            self.add(content, {} if self.holds(content) else other.read(content))

    def _write(self, content: str, files: Files) -> None:
        draft = Path(tempfile.mkdtemp(prefix="draft-", dir=self.folder))
        try:
            for name, data in files.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(data)
                (draft / name).chmod(_MODE)
            if self.durable:
                for name, _ in _walk(draft):
                    sync(draft / name)
            if not self.holds(content):  # or another process has just frozen the same bot
                self.remove(content)
                os.rename(draft, self.folder / content)
        except OSError:
            if not self.holds(content):
                raise
        finally:
            self.remove(draft.name)


def _hash(
    names: Collection[str], size: Callable[[str], int], chunks: Callable[[str], Iterable[bytes]]
) -> str:
    composed = {name: unicodedata.normalize("NFC", name) for name in names}
    times = Counter(composed.values())
    digest = hashlib.sha256()

    def order(name: str) -> tuple[str, bytes]:
        """Two files whose names differ only in their normal form go by their bytes."""
        has_namesake = times[composed[name]] > 1
        return composed[name], b"".join(chunks(name)) if has_namesake else b""

    for name in sorted(names, key=order):
        digest.update(b"%s\0%d\0" % (composed[name].encode(errors="surrogateescape"), size(name)))
        for chunk in chunks(name):
            digest.update(chunk)
    return digest.hexdigest()


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            yield chunk


def _walk(folder: Path) -> Iterator[tuple[str, os.stat_result]]:
    """The folder itself, as ".", and all that is in it. No link is followed."""
    if not folder.is_dir():
        return
    yield ".", folder.lstat()
    waiting = [""]
    while waiting:
        prefix = waiting.pop()
        with os.scandir(f"{folder}/{prefix}") as entries:
            for entry in entries:
                yield prefix + entry.name, entry.stat(follow_symlinks=False)
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(f"{prefix}{entry.name}/")


def _stamp(found: Iterable[tuple[str, os.stat_result]]) -> int:
    """The kernel moves a file's ctime on at any change to it, and no program can set it back.

    On Windows that is when it was made, so its mtime counts too.
    """
    times = (
        (name, one.st_ino, one.st_size, one.st_ctime_ns, one.st_mtime_ns) for name, one in found
    )
    return hash(frozenset(times))
