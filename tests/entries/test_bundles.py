"""Zips and folders as people really make them, and as an attacker would."""

import io
import random
import stat
import struct
import tarfile
import zipfile
import zlib

import pytest

from arena.bots import archives, files
from arena.bots.entry import read_entry
from arena.errors import BadInput

CLEAN = {"bot.py": b"code", "données/é.txt": b"data"}


def zipped(path, entries, links=()):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in entries.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFLNK if name in links else stat.S_IFREG) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return path


def under(folder, entries):
    return {folder + name: data for name, data in entries.items()}


@pytest.mark.parametrize(
    "entries",
    [
        CLEAN,
        {"ada/": b"", **under("ada/", CLEAN)},
        under("work/ada/", CLEAN),
        under("./", CLEAN),
        {**under("ada/", CLEAN), "__MACOSX/ada/._bot.py": b"x", ".DS_Store": b"x"},
        {name.replace("/", "\\"): data for name, data in under("ada/", CLEAN).items()},
        {**CLEAN, ".venv/lib/x.py": b"", ".git/HEAD": b"", "__pycache__/bot.pyc": b""},
        {**CLEAN, "env/pyvenv.cfg": b"", "env/lib/x.py": b""},
        {"My Bot (final).py": b"code", "données/é.txt": b"data"},
    ],
    ids=["plain", "folder", "two", "dot", "macOS", "Windows", "clutter", "env", "one script"],
)
def test_ordinary_zips(tmp_path, entries):
    assert read_entry(zipped(tmp_path / "ada.ZIP", entries)).files == CLEAN


def test_utf8_names_that_are_not_marked_as_such(tmp_path):
    path = zipped(tmp_path / "ada.zip", {"bot.py": b"code", "donnXXes/XX.txt": b"data"})
    path.write_bytes(path.read_bytes().replace(b"XX", "é".encode()))
    assert read_entry(path).files == CLEAN


def test_a_folder_and_its_zip_have_one_hash(tmp_path):
    for name, data in under("ada/", {**CLEAN, ".arena/arena.db": b""}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    folder = read_entry(tmp_path / "ada")
    archives.write_zip(folder.files, tmp_path / "ada.zip")
    assert folder.files == CLEAN
    assert read_entry(tmp_path / "ada.zip").program == folder.program


@pytest.mark.parametrize("name", ["../x", "a/../../x", "/etc/x", "C:\\x", "..\\x"])
def test_paths_that_lead_outside(tmp_path, name):
    with pytest.raises(BadInput, match="leads outside"):
        read_entry(zipped(tmp_path / "ada.zip", {**CLEAN, name: b""}))


def test_a_link_may_lead_only_inside(tmp_path):
    inside = zipped(tmp_path / "in.zip", {**CLEAN, "link": b"bot.py"}, ["link"])
    assert read_entry(inside).files["link"] == b"code"
    with pytest.raises(BadInput, match="leads outside"):
        read_entry(zipped(tmp_path / "out.zip", {**CLEAN, "link": b"../secret"}, ["link"]))
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada/bot.py").write_text("code")
    (tmp_path / "ada/link").symlink_to(inside)
    with pytest.raises(BadInput, match="leads outside"):
        read_entry(tmp_path / "ada")


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [("MAX_BYTES", 7, "MB"), ("MAX_FILES", 1, "files"), ("MAX_NAMES", 1, "files and folders")],
)
def test_limits_are_checked_before_anything_is_unpacked(
    tmp_path, monkeypatch, limit, value, message
):
    path = zipped(tmp_path / "ada.zip", CLEAN)
    monkeypatch.setattr(zipfile.ZipFile, "open", lambda *_: 1 / 0)
    with pytest.raises(BadInput, match="division by zero"):
        read_entry(path)
    monkeypatch.setattr(files, limit, value)
    with pytest.raises(BadInput, match=message):
        read_entry(path)


def tarred(path, entries, **fields):
    with tarfile.open(path, "w" if path.suffix == ".tar" else "w:gz") as archive:
        for name, data in entries.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            for field, value in fields.items() if name.endswith("odd") else ():
                setattr(entry, field, value)
            archive.addfile(entry, io.BytesIO(data))
    return path


@pytest.mark.parametrize("suffix", [".tar.gz", ".tgz", ".tar"])
def test_a_tar_is_the_same_bot_as_a_zip(tmp_path, suffix):
    entries = under("./ada/", {**CLEAN, "._bot.py": b"x", ".git/HEAD": b""})
    bundle = read_entry(tarred(tmp_path / f"ada{suffix}", entries))
    assert (bundle.name, bundle.files, bundle.was_packed) == ("ada", CLEAN, True)


@pytest.mark.parametrize(
    ("kind", "target"), [(tarfile.SYMTYPE, "../bot.py"), (tarfile.LNKTYPE, "bot.py")]
)
def test_a_tars_links_are_read_as_their_targets(tmp_path, kind, target):
    path = tarred(tmp_path / "a.tgz", {**CLEAN, "x/odd": b""}, type=kind, linkname=target)
    assert read_entry(path).files["x/odd"] == b"code"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"type": tarfile.SYMTYPE, "linkname": "/etc/hostname"}, "leads outside"),
        ({"type": tarfile.FIFOTYPE}, "not an ordinary file"),
        ({"name": "../odd"}, "leads outside"),
        ({"pax_headers": {"comment": "x" * 5_000_000}}, "Leave out"),
    ],
)
def test_a_tar_has_the_rules_of_a_zip(tmp_path, fields, message):
    with pytest.raises(BadInput, match=message):
        read_entry(tarred(tmp_path / "a.tar.gz", {**CLEAN, "odd": b""}, **fields))


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_a_torn_archive_is_refused(tmp_path, pack):
    path = pack(
        tmp_path / f"a.{'zip' if pack is zipped else 'tgz'}",
        {"bot.py": random.Random(1).randbytes(9999)},
    )
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(BadInput, match="cannot be read"):
        read_entry(path)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["/".join(["d" * 250] * 17) + "/x"], "too long"),
        ([f"{n}/" + "a/" * 30 + "x" for n in range(700)], "20,000 folders"),
    ],
)
def test_paths_and_folders_have_limits(tmp_path, names, message):
    with pytest.raises(BadInput, match=message):
        read_entry(zipped(tmp_path / "a.zip", CLEAN | dict.fromkeys(names, b"")))


def test_a_zips_names_are_counted_before_they_are_listed(tmp_path, monkeypatch):
    path = zipped(tmp_path / "a.zip", CLEAN | {f".git/{n}": b"" for n in range(50)})
    monkeypatch.setattr(zipfile.ZipInfo, "_decodeExtra", lambda *_: 1 / 0)
    with pytest.raises(BadInput, match="division by zero"):
        read_entry(path)
    monkeypatch.setattr(files, "MAX_NAMES", 40)
    with pytest.raises(BadInput, match="with those such as"):
        read_entry(path)


def test_thousands_of_virtual_environments_are_left_out(tmp_path):
    markers = {f"{n}/pyvenv.cfg": b"" for n in range(4000)}
    assert read_entry(zipped(tmp_path / "a.zip", CLEAN | markers)).files == CLEAN


@pytest.mark.parametrize(("written_for", "name"), [(b"__.txt", "да.txt"), (b"stale", "__.txt")])
def test_the_unicode_path_field(tmp_path, written_for, name):
    entry, real = zipfile.ZipInfo("__.txt"), "да.txt".encode()
    entry.extra = struct.pack("<HHBI", 0x7075, 5 + len(real), 1, zlib.crc32(written_for)) + real
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("bot.py", "")
        archive.writestr(entry, "")
    assert set(read_entry(tmp_path / "a.zip").files) == {"bot.py", name}


BOT = b"class It(Bot): pass"


def packed(entries):
    return zipped(io.BytesIO(), entries).getvalue()


@pytest.mark.parametrize(
    "entries",
    [
        {"one.zip": packed({"bot.py": BOT}), "two.py": BOT},
        {"one/bot.py": BOT, "two/bot.yaml": b"", "three.py": BOT},
        {"one/mine.py": BOT, "two/player.py": BOT},
        {"class/one.zip": packed({"bot.py": BOT}), "class/two.zip": packed({"x/y.py": BOT})},
        {"one.zip": packed({"bot.py": BOT}), "two/bot.py": BOT},
    ],
)
def test_a_class_is_not_one_bot(tmp_path, entries):
    with pytest.raises(BadInput, match="several bots") as raised:
        read_entry(zipped(tmp_path / "class.zip", entries))
    assert raised.value.remedy.name == "IMPORT_A_CLASS"


@pytest.mark.parametrize(
    ("entries", "plays", "other"),
    [
        ({"ada.py": BOT, "model.zip": packed({"policy.pth": b""})}, "ada.py", None),
        ({"ada.py": BOT, "ada.zip": packed({"bot.py": BOT})}, "ada.py", None),
        ({"packed.zip": packed({"a/bot.py": BOT}), "report.pdf": b""}, "packed.zip/a/bot.py", None),
        ({"bot.py": b"import base\n" + BOT, "base.py": BOT, "tests/x.py": BOT}, "bot.py", None),
        ({"baseline.py": BOT, "mine/bot.py": BOT}, "baseline.py", "mine/bot.py"),
        ({"bot.py": BOT, "bot_final.py": BOT}, "bot.py", "bot_final.py"),
    ],
)
def test_which_file_plays_and_which_else_might_have(tmp_path, entries, plays, other):
    bundle = read_entry(zipped(tmp_path / "ada.zip", entries))
    assert (bundle.plays, bundle.files["bot.py"].endswith(BOT)) == (plays, True)
    assert bundle.remarks == (
        (f"{plays} plays, but another candidate is {other}.",) if other else ()
    )


def test_a_folder_with_one_zip_is_that_bot_and_no_more_trusted(tmp_path):
    inner = read_entry(zipped(tmp_path / "packed.zip", CLEAN))
    outer = read_entry(tmp_path)
    assert (outer.program, outer.was_packed) == (inner.program, True)


A_BOT = b"class It(Bot): ..."


@pytest.mark.parametrize(
    ("entries", "plays"),
    [
        ({"run.py": b"print('starts it')", "src/bot.py": A_BOT}, "src/bot.py"),
        ({"run.py": b"", "train.py": b"", "src/agent.py": A_BOT, "data/x": b""}, "src/agent.py"),
        ({"agent.py": A_BOT, "main.py": b"import agent"}, "agent.py"),
        ({"run.py": b"from src.agent import It", "src/agent.py": A_BOT}, "run.py"),
        ({"mine.py": A_BOT, "old/bot.py": A_BOT}, "mine.py"),
    ],
)
def test_the_one_file_that_has_a_bot_plays(tmp_path, entries, plays):
    entry = read_entry(zipped(tmp_path / "ada.zip", entries))
    assert (entry.plays, entry.files["bot.py"]) == (plays, entries[plays])
