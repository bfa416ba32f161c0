"""Whatever entry is accepted can then be played, backed up, downloaded and erased."""

import io
import itertools
import os
import tarfile
import zipfile

import pytest
from classes import zipped
from harness import bot_source
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from servers import QUICK

from arena.store.frozen import FrozenCopies

pytestmark = pytest.mark.slow
BUILD = """build: [sh, -c, 'echo > "$(printf "r\\\\351sum\\\\351")"; echo > "back\\\\slash."']"""
PIECES = [b"a", b"A", b"\xe9", b"\xc3\xa9", b"e\xcc\x81", b"\xed\xa0\x80", b"\n", b" ", b".", b"/"]
PIECES += [b"\\", b"%E9", b"\x1b", b"\xe2\x80\xae", b"<b>", b":", b".zip", b".py", b"x" * 120]
NAMES = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map(b"".join).map(os.fsdecode)
FILES = st.dictionaries(NAMES, st.binary(max_size=20), min_size=1, max_size=3)


def tarred(files):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w", format=tarfile.GNU_FORMAT) as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return data.getvalue()


def test_whatever_is_accepted_can_be_played_backed_up_downloaded_and_erased(serve, arena):
    server = serve(QUICK + "table_size: 3")
    admin = server.member("--admin")
    numbers = itertools.count()
    statuses = []

    @settings(max_examples=25, suppress_health_check=list(HealthCheck))
    @given(
        FILES,
        st.sampled_from(["tar", "zip"]),
        st.none() | st.tuples(st.integers(0), st.integers(0, 255)),
    )
    @example({os.fsdecode(b"r\xe9sum\xe9.txt"): b"hi", "r%E9sum%E9.txt": b"ho"}, "tar", None)
    @example({"bot.yaml": BUILD.encode()}, "zip", None)
    def try_one(files, kind, damage):
        name = f"author{next(numbers)}"
        source = bot_source(top=f"'the code of {name}.'").encode()
        if kind == "zip":
            files = {path.encode(errors="replace").decode(): data for path, data in files.items()}
        data = bytearray((tarred if kind == "tar" else zipped)(files | {"bot.py": source}))
        if damage:
            data[damage[0] % len(data)] = damage[1]
        author = server.member(name)
        verdict = author.submit(bytes(data), f"bot.{kind}")
        statuses.append(verdict["status"])
        if verdict["status"] == "accepted":
            assert not server.wait_for_tables(name)["forfeits"]
            download = author.get("/code", params={"bot": name, "version": 1})
            assert name.encode() in zipfile.ZipFile(io.BytesIO(download.content)).read("bot.py")
            assert not arena("backup", f"{name}.zip").stderr
            zipfile.ZipFile(arena.folder / f"{name}.zip").extractall(arena.folder / name)
            assert FrozenCopies(arena.folder / name / "bots").holds(verdict["hash"])
            assert "PASS" in arena("--home", name, "check", f"{name}@1", "--matches", 1).stdout
        assert author.get("/me").status_code == admin.get("/admin").status_code == 200
        arena("erase", name, "--yes")
        kept = (path for path in (arena.home / "bots").rglob("*") if path.is_file())
        assert not any(b"the code of" in path.read_bytes() for path in kept)

    try_one()
    assert statuses[:2] == ["accepted"] * 2
    assert statuses.count("accepted") >= 12 and "refused" in statuses


def test_a_name_that_no_zip_can_hold_is_refused_by_pack(arena):
    arena.write("ada/bot.py", bot_source())
    (arena.folder / os.fsdecode(b"ada/r\xe9sum\xe9.txt")).touch()
    assert "is not UTF-8. Rename it" in arena("pack", "ada", status=2).stderr
    assert not (arena.folder / "ada.zip").exists()
