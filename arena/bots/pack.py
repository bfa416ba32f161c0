"""Check a bot, and write the zip that its author hands in."""

import os
from pathlib import Path
from typing import NamedTuple

from arena.bots.archives import write_zip
from arena.bots.bundle import default_name
from arena.bots.check import Checked, check_bot
from arena.bots.scratch_home import ScratchHome
from arena.errors import Invalid, Remedy


class Packed(NamedTuple):
    checks: list[Checked]  # if the last has a fault, nothing was written
    path: Path
    hash: str
    files: int


def zip_path(source: Path, chosen: Path | None) -> Path:
    """By default it is in the working folder, or else beside a bot that holds that folder."""
    source = Path(os.path.abspath(source))
    folder = os.path.relpath(source.parent) if Path.cwd().is_relative_to(source) else ""
    path = chosen or Path(folder, f"{default_name(source)}.zip")
    if path.suffix.lower() != ".zip" or path.resolve().is_relative_to(source.resolve()):
        raise Invalid(f"{path} must end in .zip, and lie outside the bot.", Remedy.OTHER_OUTPUT)
    return path


def pack_bot(home: ScratchHome, matches: int, path: Path) -> Packed:
    checks, content = check_bot(home, matches), home.entrants[0].program.hash
    files = home.runner.copies.read(content)
    if not checks[-1].fault:
        write_zip(files, path)
    return Packed(checks, path, content, len(files))
