"""Check a bot, and write the zip that its author hands in."""

import os
import sys
import sysconfig
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from arena.bots.archives import write_zip
from arena.bots.check import Checked, check_bot
from arena.bots.entry import default_name
from arena.bots.lineup import Lineup, set_up
from arena.bots.requirements import with_requirements
from arena.errors import BadInput, Invalid, Remedy
from arena.records import Notice
from arena.store.frozen import FrozenCopies, content_hash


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


def pack_bot(
    lineup: Lineup, stored: FrozenCopies, matches: int, path: Path, bring: bool, notice: Notice
) -> Packed:
    """With `bring`, the packages of its requirements.txt go inside, before it is built."""
    bot, *partners = lineup.bots
    copies = lineup.runner.copies
    files = copies.read(bot.entrant.program.hash)
    ours = sysconfig.get_python_version()
    python = lineup.conditions.python or ours
    if bring:
        try:
            files = with_requirements(files, lineup.runner.packages, python, notice)
        except BadInput as error:
            raise error.within(bot.entrant.name) from None
    content = content_hash(files)
    if bring and (sys.platform != "linux" or python != ours):
        notice(
            f"Those packages are for Python {python} on Linux, so the bot is checked with the ones "
            "installed here."
        )
    elif bring:
        copies.add(content, files)
        program = structs.replace(bot.entrant.program, hash=content)
        bot = replace(bot, entrant=structs.replace(bot.entrant, program=program))
    checks = check_bot(set_up(replace(lineup, bots=[bot, *partners]), stored, notice), matches)
    if not checks[-1].fault:
        write_zip(files, path)
    return Packed(checks, path, content, len(files))
