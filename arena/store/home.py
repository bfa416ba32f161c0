"""The home folder's layout, and how it is made."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arena.errors import Conflict, Invalid, Remedy
from arena.records import STORE_FILE
from arena.store.disk import sync

BOTS = "bots"
LOCKS = "locks"
SITES = "sites"  # of a server's runs, a folder each
CHECKING = "checking"  # the uploads that a server has unpacked, a folder each
_OURS = {
    *(STORE_FILE + end for end in ("", "-journal", "-wal", "-shm")),
    *(BOTS, LOCKS, SITES, CHECKING, ".gitignore"),
}


def has_store(home: Path) -> bool:
    try:
        if home.suffix.lower() == ".zip" and home.is_file():
            raise Invalid(f"{home} is a zip. If it is a backup, unzip it, and name that folder.")
        (home / STORE_FILE).stat()  # since Python 3.14, `exists` keeps quiet about any error
        return True
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError as error:
        raise unusable(home, error.strerror) from None


def is_writable(home: Path) -> bool:
    return os.access(home, os.W_OK) and os.access(home / STORE_FILE, os.W_OK)


def make_private(home: Path) -> None:
    """Some programs unpack a backup without its modes. Nothing is said if it is not ours."""
    with suppress(OSError):
        names = set(os.listdir(home))
        paths = [home / name for name in names & _OURS - {".gitignore"}]
        for path in [home, *paths] if names <= _OURS else paths:
            mode = path.stat().st_mode
            if mode & 0o007:  # its group may have been let in on purpose
                path.chmod(mode & 0o700)


def make_home(home: Path) -> None:
    """Private to its owner, since it holds the events' secrets and everyone's code."""
    try:
        missing = [path for path in (home / STORE_FILE).resolve().parents if not path.exists()]
        is_new = not all((home / name).exists() for name in (STORE_FILE, BOTS))
        home.mkdir(0o700, parents=True, exist_ok=True)
        if not os.access(home, os.W_OK):
            raise PermissionError(0, "it is read-only")
        if _OURS.issuperset(os.listdir(home)):  # a folder with other uses is left as it is
            home.chmod(0o700)
            if not (home / ".gitignore").exists():
                (home / ".gitignore").write_text("*\n")
        for name in (BOTS, LOCKS):
            (home / name).mkdir(0o700, exist_ok=True)
        if not (home / STORE_FILE).exists():
            (home / STORE_FILE).touch(0o600)
        elif not is_writable(home):
            raise PermissionError(0, "its database is read-only")
        if is_new:
            sync(home)
        for made in missing:
            sync(made.parent)
    except OSError as error:
        reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise unusable(home, reason) from None


@contextmanager
def locked(home: Path, name: str, busy: Conflict) -> Iterator[None]:
    """Be the one process that holds this name. The lock ends with the process."""
    import filelock  # slow, and a command that only reads takes no lock

    try:
        held = filelock.FileLock(home / LOCKS / name, thread_local=False).acquire(blocking=False)
    except filelock.Timeout:
        raise busy from None
    with held:
        yield


def unusable(home: Path, reason: object) -> Invalid:
    return Invalid(f"Cannot use the home folder {home}: {reason}.", Remedy.OTHER_HOME)
