"""Read a bot from a zip or a tar, however it was made, and write the zip to hand in.

Everything is listed, counted and checked before anything is unpacked.
"""

import os
import posixpath
import re
import stat
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

from arena.bots.archive_members import Member, tar_members, zip_members
from arena.bots.files import MARKERS, MAX_BYTES, check_path, check_size, is_clutter
from arena.errors import ArenaError, Invalid
from arena.naming import first_free_name, is_text
from arena.records import Files

SUFFIX = re.compile(r"\.(zip|tar|tar\.gz|tgz)$", re.IGNORECASE)


def read_archive(file: BinaryIO, name: str, wanted: Callable[[str], object] = bool) -> Files:
    """Its files, without clutter; or only those whose paths are `wanted`."""
    size = file.seek(0, os.SEEK_END)
    if size > 2 * MAX_BYTES:  # a tar of a bot within the limit may be larger than it
        check_size(size=size)
    file.seek(0)
    kind = "zip" if name.lower().endswith(".zip") else "tar"
    return read_members(zip_members(file) if kind == "zip" else tar_members(file), kind, wanted)


def read_members(
    listed: Iterable[Member], kind: str, wanted: Callable[[str], object] = bool
) -> Files:
    with readable_as(kind):
        members = checked_members(listed)
        paths = sorted(filter(wanted, members), key=lambda path: members[path].offset)
        unpack = cache(lambda member: member.read())  # a tar is quick to read only forwards
        return {path: unpack(members[path]) for path in paths}


def checked_members(listed: Iterable[Member]) -> dict[str, Member]:
    """By path: the file that it stands for. Together they are within an entry's limits."""
    members = _files(listed)
    members = {path: _follow(path, members) for path in members}
    check_size(len(members), sum(member.size for member in members.values()))
    return members


@contextmanager
def readable_as(kind: str) -> Iterator[None]:
    """zipfile and tarfile raise almost anything on damaged input, so no list would be complete."""
    try:
        yield
    except (ArenaError, MemoryError):
        raise
    except Exception as error:
        raise Invalid(f"it cannot be read as a {kind} ({error!s:.200}). Make it again.") from None


def _files(listed: Iterable[Member]) -> dict[str, Member]:
    named = []
    for number, member in enumerate(listed, 1):
        check_size(names=number)
        if parts := _parts(member.name):
            named.append(("/".join(parts), member))
    # A marker at the top, or in the one folder that encloses all, says nothing of the bot.
    top = posixpath.commonpath([path for path, _ in named] or [""]) + "/"
    marked = {path.rpartition("/")[0] for path, _ in named if path.rpartition("/")[2] in MARKERS}
    marked = {folder for folder in marked if folder and not top.startswith(f"{folder}/")}
    files = dict[str, Member]()
    folders = set[str]()
    for path, member in named:
        parents = [path[:at] for at, mark in enumerate(path) if mark == "/"]
        if member.is_folder or marked.intersection(parents):
            continue
        if member.problem:
            raise Invalid(member.problem)
        if files.setdefault(path, member) is not member:
            raise Invalid(f"it holds {path} twice. Make it again.")
        folders.update(parents)
        check_size(len(files), folders=len(folders))
    if both := folders.intersection(files):
        raise Invalid(f"something in it lies inside the file or link {min(both)}. Make it again.")
    return files


def _parts(name: str) -> list[str]:
    """None at all for clutter."""
    path = name.replace("\\", "/")
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if ".." in parts or re.match("/.*[^/]|[A-Za-z]:/", path):
        raise Invalid(f"its path {name[:200]} leads outside the bot. Pack only the bot's folder.")
    if any(map(is_clutter, parts)):
        return []
    check_path("/".join(parts))
    return parts


def _follow(path: str, members: dict[str, Member]) -> Member:
    """The member that a path stands for, through any links."""
    target = path
    for _ in range(8):
        if (member := members.get(target)) is None:
            break
        if member.link is None:
            return member
        target = posixpath.normpath(posixpath.join(posixpath.dirname(target), member.link()))
    raise Invalid(f"the link {path} leads outside the bot, or to no file. Copy the file in.")


def write_zip(files: Files, path: Path | BinaryIO) -> None:
    """The same files always give the same zip."""
    for name in files:
        if not is_text(name):
            raise Invalid(f"A zip cannot hold {name}, whose name is not UTF-8. Rename it.")
    with zipfile.ZipFile(path, "w") as archive:
        for name in sorted(files):
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, whose modes these are, on any system
            member.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(member, files[name], zipfile.ZIP_DEFLATED)


def with_names_for_a_zip(files: Files) -> Files:
    """A name that is not UTF-8 gets its bytes spelt out, such as r%E9sum%E9.txt."""
    renamed = {name: data for name, data in files.items() if is_text(name)}
    for name in sorted(files.keys() - renamed.keys()):
        spelt_out = quote(name, errors="surrogateescape")
        renamed[first_free_name(spelt_out, lambda name: name in renamed)] = files[name]
    return renamed
