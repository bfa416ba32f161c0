"""Write a new bot that works, for its author to change."""

import os
from pathlib import Path

from arena.bots.samples import bundled
from arena.errors import Invalid


def write_template(folder: Path, language: str) -> list[str]:
    """Gives the names of the files."""
    source = bundled("sample_bots") / "templates" / language
    names = sorted(path.name for path in source.iterdir() if path.is_file())
    if folder.exists() and not folder.is_dir():
        raise Invalid(f"{folder} is a file. Choose another name.")
    for name in (*names, "bot.yaml", "bot.py"):
        if os.path.lexists(folder / name):
            raise Invalid(f"{folder / name} already exists, and was left. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        (folder / name).write_bytes((source / name).read_bytes())
    return names
