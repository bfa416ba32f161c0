"""What an entry lost on its way from its author's machine, and what of that can be mended."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from arena.records import Files
from arena.wording import some
from swoop.missing_files import LFS_POINTER, submodules_in

_MOST_READ = 1 << 20  # bytes of one file, to see how it spells a name
_MOST_NAMES = 100  # that are looked for in the files


def with_accents_as_typed(files: Files) -> Files:
    """A Mac may write é in a name as e and an accent. It opens either spelling; Linux does not.

    Both spellings have the same hash, so both must give the same files.
    """
    parts = {part for name in files for part in name.split("/") if not part.isascii()}
    if not parts:
        return files
    texts = b"\0".join(data for data in files.values() if len(data) <= _MOST_READ)
    composed = sorted({unicodedata.normalize("NFC", part) for part in parts})
    spelt = {}
    for part in composed[:_MOST_NAMES]:
        apart = unicodedata.normalize("NFD", part)
        if apart != part and _raw(apart) in texts and _raw(part) not in texts:
            spelt[part] = apart

    def as_typed(name: str) -> str:
        its_parts = unicodedata.normalize("NFC", name).split("/")
        return "/".join(spelt.get(part, part) for part in its_parts)

    times = Counter(map(as_typed, files))
    return {as_typed(name) if times[as_typed(name)] == 1 else name: files[name] for name in files}


def _raw(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def what_git_left_out(files: Files) -> Iterator[str]:
    listed = submodules_in(files.get(".gitmodules", b""))[:_MOST_NAMES]
    if empty := [path for path in listed if not any(one.startswith(f"{path}/") for one in files)]:
        yield not_fetched(empty)
    if pointers := [name for name, data in files.items() if data.startswith(LFS_POINTER)]:
        yield f"Git LFS is not fetched: {some(pointers, 3)}. Commit the files themselves."


def not_fetched(submodules: list[str]) -> str:
    return f"Submodules are not fetched: {some(submodules, 3)}. Commit the files themselves."


def without_branch(name: str) -> str:
    """A git host calls its zip, and the folder in it, after the repository and the branch."""
    return re.sub(r"(?<=.)-(main|master)(-[0-9a-f]{40})?$", "", name)
