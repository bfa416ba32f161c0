"""What is kept of each release, and how today's answers are compared with it."""

import csv
import json
import re
import zipfile
from pathlib import Path

import pytest
from asking import read_notes
from harness import Shell
from servers import SteppedServer

HERE = Path(__file__).parent
REAL_NAMES = "\nnames: real\n"  # the changelog's step, to be served as before
ELO = (".elo", ".elo_low", ".elo_high")
RELEASES = [path.parent for path in sorted(HERE.glob("*/home.zip"))]
SERVED = [path.parent for path in sorted(HERE.glob("*/served-home.zip"))]
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
each_server = pytest.mark.parametrize("release", SERVED, ids=lambda path: path.name)


def unpacked(path, folder):
    with zipfile.ZipFile(path) as archive:
        archive.extractall(folder)
    return Shell(folder)


def served_again(arena, more=REAL_NAMES):
    """At the time when the term stopped."""
    server = SteppedServer(arena, (arena.folder / "term.yaml").read_text() + more)
    if stopped := read_notes(arena.folder).get("time"):
        server.clock.skip(stopped - server.clock())
    return server


def released(path):
    """Its answers, by question."""
    with zipfile.ZipFile(path) as archive:
        return {words: archive.read(words).decode() for words in archive.namelist()}


def parsed(words, text):
    if words.endswith("csv"):
        rows = csv.DictReader(text.lstrip("\ufeff").splitlines())
        return [{key: number_or_text(cell) for key, cell in row.items()} for row in rows]
    if words.startswith("verify"):  # the public digest is an addition
        return re.sub(r"With public names:\n.*\nWith real names:\n", "", text)
    return list(map(json.loads, text.splitlines())) if "json" in words else text


def number_or_text(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


def differences(old, new, path=""):
    """Fields may be added, and a title or a note may be reworded."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old.keys() - {"title", "notes"}:
            yield from differences(old[key], new.get(key, "missing"), f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for number, pair in enumerate(zip(old, new, strict=True)):
            name = pair[0].get("bot", number) if isinstance(pair[0], dict) else number
            yield from differences(*pair, f"{path}.{name}")
    elif new != (pytest.approx(old) if isinstance(old, float) else old):
        yield path


def assert_same_answers(old, new, corrected=(), after_cuts=None):
    """`after_cuts` has, by question, the figures that now allow for the luck of a cut."""
    assert old.keys() == new.keys()
    for words, text in new.items():
        changed = differences(parsed(words, old[words]), parsed(words, text))
        excused = corrected + (after_cuts or {}).get(words, ())
        unexplained = [path for path in changed if not path.endswith(excused)]
        assert not unexplained, (words, unexplained)
