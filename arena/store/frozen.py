"""Frozen copies of bots, each in a folder that is named by the hash of its content."""

import hashlib
import os
import shutil
import tempfile
import unicodedata
from pathlib import Path

from arena.errors import Damaged, MachineTrouble
from arena.records import Entrant, Files


def content_hash(files: Files) -> str:
    """SHA-256 over each file's path and bytes, so that a folder and its zip hash alike."""
    digest = hashlib.sha256()
    for name, data in sorted((unicodedata.normalize("NFC", n), d) for n, d in files.items()):
        digest.update(b"%s\0%d\0" % (name.encode(errors="surrogateescape"), len(data)))
        digest.update(data)
    return digest.hexdigest()


class FrozenCopies:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def add(self, content: str, files: Files) -> None:
        """Freeze a bot, whole or not at all, in place of any copy that has changed."""
        if self.holds(content):
            return
        final, draft = self.folder / content, None
        try:
            shutil.rmtree(final, ignore_errors=True)
            draft = Path(tempfile.mkdtemp(prefix="draft-", dir=self.folder))
            for name, data in files.items():
                path = draft / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
                path.chmod(0o500)  # zips lose the executable bit, so no file depends on having it
            os.rename(draft, final)
        except OSError as error:
            if not self.holds(content):  # or another process has just frozen the same bot
                raise MachineTrouble(
                    f"Cannot copy a bot into {self.folder}: {error.strerror}."
                ) from None
        finally:
            if draft:
                shutil.rmtree(draft, ignore_errors=True)

    def read(self, content: str) -> Files:
        """The files of a frozen bot; none if it is missing."""
        folder = self.folder / content
        paths = (path for path in folder.rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}

    def holds(self, content: str) -> bool:
        return content_hash(self.read(content)) == content

    def require(self, entrant: Entrant) -> None:
        if not self.holds(entrant.program.hash):
            raise Damaged(
                f"The frozen copy of {entrant.name}, {self.folder / entrant.program.hash}, is "
                "missing or has changed. Restore it from a backup; or submit the same bot again, "
                "or enter it in another event, which freezes it afresh."
            )

    def copy_from(self, other: "FrozenCopies", entrant: Entrant) -> None:
        other.require(entrant)
        if other.folder != self.folder:
            self.add(entrant.program.hash, other.read(entrant.program.hash))
