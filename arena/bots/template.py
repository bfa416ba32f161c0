"""Write a new bot that works, for its author to change."""

import os
from pathlib import Path

from arena.bots.samples import bundled
from arena.errors import Invalid, Remedy
from arena.records import Files

LANGUAGES = ("python", "javascript", "java", "cpp", "rust", "go")
SEARCHING = ("python", "cpp", "rust")


def template(language: str, searches: bool = False) -> Files:
    """One that searches takes from the plain one whatever it lacks, such as its JSON reader."""
    if searches and language not in SEARCHING:
        raise Invalid(
            f"There is no searching start in {language}, only in {', '.join(SEARCHING)}.",
            Remedy.TEST_AN_ENGINE,
        )
    templates = bundled("sample_bots") / "templates"
    sources = [templates / language]
    if searches:
        sources.append(templates / "search" / language)
    paths = (path for source in sources for path in sorted(source.iterdir()))
    return {path.name: path.read_bytes() for path in paths if path.is_file()}


def write_template(folder: Path, language: str, searches: bool = False) -> list[str]:
    """Gives the names of the files."""
    files = template(language, searches)
    names = sorted(files)
    if folder.exists() and not folder.is_dir():
        raise Invalid(f"{folder} is a file. Choose another name.")
    for name in (*names, "bot.yaml", "bot.py"):
        if os.path.lexists(folder / name):
            raise Invalid(f"{folder / name} already exists, and was left. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        (folder / name).write_bytes(files[name])
    return names
