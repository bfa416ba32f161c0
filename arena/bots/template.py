"""Write a new bot that works, for its author to change."""

import os
from pathlib import Path

from arena.bots.samples import bundled
from arena.errors import Invalid


def write_template(folder: Path) -> None:
    templates = sorted((bundled("sample_bots") / "template").glob("*.py"))
    if folder.exists() and not folder.is_dir():
        raise Invalid(f"{folder} is a file. Choose another name.")
    for name in (*(template.name for template in templates), "bot.yaml"):
        if os.path.lexists(folder / name):
            raise Invalid(f"{folder / name} already exists, and was left. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for template in templates:
        (folder / template.name).write_bytes(template.read_bytes())
