"""A build's own copy of a bot, made so that nothing of the author's machine misleads its tools."""

import os
import time
from pathlib import Path

from arena.records import Files

_BOM = b"\xef\xbb\xbf"


def lay_out(files: Files, folder: Path) -> None:
    """An entry's files have no times. Here all text has one, and all else is a little older.

    So make builds afresh a program that was compiled at home, and remakes no generated script.
    """
    folder.mkdir()
    text_time = time.time() - 60
    for name, data in files.items():
        file = folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.name == "CMakeCache.txt":  # CMake refuses one that was made in another folder
            continue
        is_text = b"\0" not in data[:1024]
        file.write_bytes(_for_a_shell(name, data) if is_text else data)
        moment = text_time if is_text else text_time - 60
        os.utime(file, (moment, moment))
        file.chmod(0o700)


def _for_a_shell(name: str, text: bytes) -> bytes:
    """No shell can read a script as Windows' editors save it."""
    bare = text.removeprefix(_BOM)
    if not (name.endswith(".sh") or bare.startswith(b"#!")):
        return text
    first_line = bare.partition(b"\n")[0]
    return bare.replace(b"\r\n", b"\n") if first_line.endswith(b"\r") else bare
