"""Zips and folders as people really make them, and as an attacker would."""

import stat
import zipfile

import pytest

from arena.bots import archives, files
from arena.bots.bundle import read_bundle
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
    assert read_bundle(zipped(tmp_path / "ada.ZIP", entries)).files == CLEAN


def test_utf8_names_that_are_not_marked_as_such(tmp_path):
    path = zipped(tmp_path / "ada.zip", {"bot.py": b"code", "donnXXes/XX.txt": b"data"})
    path.write_bytes(path.read_bytes().replace(b"XX", "é".encode()))
    assert read_bundle(path).files == CLEAN


def test_a_folder_and_its_zip_have_one_hash(tmp_path):
    for name, data in under("ada/", {**CLEAN, ".arena/arena.db": b""}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    folder = read_bundle(tmp_path / "ada")
    archives.write_zip(folder.files, tmp_path / "ada.zip")
    assert folder.files == CLEAN
    assert read_bundle(tmp_path / "ada.zip").program == folder.program


@pytest.mark.parametrize("name", ["../x", "a/../../x", "/etc/x", "C:\\x", "..\\x"])
def test_paths_that_lead_outside(tmp_path, name):
    with pytest.raises(BadInput, match="leads outside"):
        read_bundle(zipped(tmp_path / "ada.zip", {**CLEAN, name: b""}))


def test_a_link_may_lead_only_inside(tmp_path):
    inside = zipped(tmp_path / "in.zip", {**CLEAN, "link": b"bot.py"}, ["link"])
    assert read_bundle(inside).files["link"] == b"code"
    with pytest.raises(BadInput, match="leads outside"):
        read_bundle(zipped(tmp_path / "out.zip", {**CLEAN, "link": b"../secret"}, ["link"]))
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada/bot.py").write_text("code")
    (tmp_path / "ada/link").symlink_to(inside)
    with pytest.raises(BadInput, match="leads outside"):
        read_bundle(tmp_path / "ada")


@pytest.mark.parametrize(
    ("limit", "value", "message"), [("MAX_BYTES", 7, "MB"), ("MAX_FILES", 1, "files")]
)
def test_limits_are_checked_before_anything_is_unpacked(
    tmp_path, monkeypatch, limit, value, message
):
    path = zipped(tmp_path / "ada.zip", CLEAN)
    monkeypatch.setattr(archives, "_unpack", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        read_bundle(path)
    monkeypatch.setattr(files, limit, value)
    with pytest.raises(BadInput, match=message):
        read_bundle(path)
