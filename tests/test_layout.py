"""The pages that name source files name real ones, and the doors' contract can fail."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ROOT


def test_every_source_file_that_the_architecture_page_names_is_there():
    named = set(
        re.findall(r"`([\w/]+\.py)`", (ROOT / "docs/internals/architecture.md").read_text())
    )
    files = [str(file) for top in ("arena", "sdk", "tests") for file in (ROOT / top).rglob("*.py")]
    assert len(named) > 30
    assert not [name for name in named if not any(file.endswith(f"/{name}") for file in files)]


@pytest.mark.slow
def test_a_door_that_reaches_the_database_itself_is_refused(tmp_path):
    shutil.copytree(ROOT / "arena", tmp_path / "arena", ignore=shutil.ignore_patterns("*.pyc"))
    (tmp_path / "arena/server/shortcut.py").write_text("import arena.store.database\n")
    command = [Path(sys.executable).with_name("lint-imports"), "--config", ROOT / "pyproject.toml"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and "arena.server.shortcut -> arena.store.database" in done.stdout
