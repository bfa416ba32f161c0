"""What differs on a Mac, on Windows or under another user, as far as this machine can show it."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest
from harness import ROOT, read_only

from arena.errors import Invalid
from arena.sandbox import paths, toolchains
from arena.store.database import address_of
from arena.store.home import has_store

PLATFORMS = (
    *("x86_64-apple-darwin", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"),
    *("x86_64-manylinux_2_28", "aarch64-manylinux_2_28"),
)


@pytest.mark.slow
@pytest.mark.parametrize("python", ["3.11", "3.15"])
@pytest.mark.parametrize("platform", PLATFORMS)
def test_an_authors_install_needs_no_compiler(platform, python):
    """The constraints hold each package to its newest, which pip would take, wheel or not."""
    command = [Path(sys.executable).with_name("uv"), "pip", "compile", "pyproject.toml", "--quiet"]
    command += ["--system-certs", "-c", "constraints.txt", "--only-binary", ":all:"]
    command += ["--python", sys.executable, "--python-platform", platform]
    command += ["--python-version", python]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert ("cryptography==" in done.stdout) == ("linux" in platform)


def test_a_table_in_the_browser_imports_nothing_that_only_linux_has():
    code = "import sys, arena.server.serving; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert {"argon2", "authlib", "joserfc", "cryptography"}.isdisjoint(done.stdout.split())


def test_a_home_that_cannot_be_read_is_not_an_empty_one(tmp_path):
    (tmp_path / "loop").symlink_to("loop")  # which not even root can read
    with pytest.raises(Invalid, match="symbolic links"):
        has_store(tmp_path / "loop")
    assert not has_store(tmp_path / "new")


def test_a_home_on_a_network_drive(tmp_path):
    assert address_of(PureWindowsPath(r"\\server\share\a b")) == "file:////server/share/a%20b"
    assert address_of(PureWindowsPath(r"C:\a#b")) == "file:///C:/a%23b"
    as_a_share = PurePosixPath(f"/{tmp_path}/arena.db")
    with pytest.raises(sqlite3.OperationalError, match="authority"):
        sqlite3.connect(f"file:{as_a_share}", uri=True)
    with closing(sqlite3.connect(address_of(as_a_share), uri=True)) as database:
        database.execute("CREATE TABLE one (id)")
    assert (tmp_path / "arena.db").exists()


def test_rustup_is_known_by_its_name_on_windows(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    for name in ("cargo", "rustup.exe"):
        (tmp_path / "bin" / name).touch(0o700)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert (
        "RUSTUP_HOME" not in toolchains.resolve_build(("cargo",), str(tmp_path / "bot")).variables
    )
    monkeypatch.setattr(paths, "EXE", ".exe")
    assert "RUSTUP_HOME" in toolchains.resolve_build(("cargo",), str(tmp_path / "bot")).variables


@pytest.mark.slow
def test_the_engine_is_cached_for_a_user_who_cannot_write_where_it_is_installed(tmp_path):
    installed = tmp_path / "installed"
    shutil.copytree(ROOT / "sdk", installed, ignore=shutil.ignore_patterns("__pycache__"))
    (installed / "swoop/fast/__init__.py").write_text("")  # so that only this one is compiled
    source = "from swoop.fast.compiling import compiled\n@compiled('int64()')\ndef one(): return 1"
    (installed / "swoop/fast/small.py").write_text(source)
    code = "from swoop.fast.small import one; print(len(one.stats.cache_hits))"
    variables = os.environ | {"PYTHONPATH": str(installed), "XDG_CACHE_HOME": str(tmp_path / "own")}
    with read_only(installed):
        runs = [subprocess.check_output([sys.executable, "-c", code], env=variables) for _ in "12"]
    assert list(map(json.loads, runs)) == [0, 1]
