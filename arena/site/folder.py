"""Put a site into a folder, touching only the files that an earlier site left there unchanged."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from arena.errors import Invalid, Remedy

_MANIFEST = ".arena-site"
_HEADER = "# The files that `arena site` wrote, and so may replace."


def write_folder(folder: Path, files: Iterable[tuple[str, bytes]]) -> dict[str, int]:
    """Every file is made and checked before any is placed. Gives the size of each."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise Invalid(f"{folder} is not a folder.", Remedy.OTHER_OUTPUT)
    with tempfile.TemporaryDirectory(prefix="arena-") as scratch:
        old = _read_manifest(folder)
        new: set[tuple[str, str]] = set()
        sizes: dict[str, int] = {}
        for name, data in files:
            if _in_the_way(folder, name) and (name, _digest(folder, name)) not in old:
                raise _not_ours(folder / name)
            Path(scratch, str(len(sizes))).write_bytes(data)
            new.add((name, hashlib.sha256(data).hexdigest()))
            sizes[name] = len(data)

        folder.mkdir(parents=True, exist_ok=True)
        _write_manifest(folder, old | new)  # so that an interrupted run can be made again
        for number, name in enumerate(sizes):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(Path(scratch, str(number)), folder / ".arena-site-part")
            os.replace(folder / ".arena-site-part", folder / name)
    for name, digest in old:
        if name not in sizes and _digest(folder, name) == digest:
            (folder / name).unlink()
    _write_manifest(folder, new)
    return sizes


def _in_the_way(folder: Path, name: str) -> bool:
    for parent in map(folder.joinpath, Path(name).parents[:-1]):
        if parent.is_symlink() or parent.is_file():
            raise _not_ours(parent)
    return os.path.lexists(folder / name)


def _digest(folder: Path, name: str) -> str | None:
    """None unless it is an ordinary file inside the folder, reached through no link."""
    path = folder.resolve() / name
    inside = path.is_file() and path.resolve() == path and path.is_relative_to(folder.resolve())
    return hashlib.sha256(path.read_bytes()).hexdigest() if inside else None


def _read_manifest(folder: Path) -> set[tuple[str, str]]:
    """The name and the digest of each file that was written before."""
    if not os.path.lexists(folder / _MANIFEST):
        return set()
    text = (folder / _MANIFEST).read_text(errors="replace") if _digest(folder, _MANIFEST) else ""
    if not text.startswith(_HEADER):
        raise _not_ours(folder / _MANIFEST)
    return {(line[65:], line[:64]) for line in text.splitlines()[1:]}


def _write_manifest(folder: Path, files: set[tuple[str, str]]) -> None:
    lines = [_HEADER, *(f"{digest} {name}" for name, digest in sorted(files)), ""]
    (folder / _MANIFEST).write_text("\n".join(lines))


def _not_ours(path: Path) -> Invalid:
    return Invalid(
        f"{path} is in the way: `arena site` did not write it, or it has changed since. "
        "The site was not written. Move that file.",
        Remedy.OTHER_OUTPUT,
    )
