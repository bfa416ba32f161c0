"""Layouts, rosters, who is who, and copies: all that needs no match to be played."""

import pytest
from classes import SITES, bot, packed, zipped
from harness import ROOT

from arena.bots.copies import find_copies, fingerprint, stored_fingerprint
from arena.course.download import open_download
from arena.course.identity import Unclear, identify
from arena.course.reading_uploads import read_upload
from arena.course.sites import recognise
from arena.errors import BadInput
from arena.parsing.roster_csv import read_roster
from arena.store.authors import Author, Sender
from arena.store.frozen import FrozenCopies, content_hash

CODE = bot(1)


def read(tmp_path, files, as_folder=False):
    """The site, and each upload with its bot's files or its refusal."""
    path = tmp_path / ("class" if as_folder else "class.zip")
    for name, data in (files if as_folder else {"": zipped(files)}).items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    with open_download(path) as members:
        download, found = recognise(members, "class", None), []
        for upload in download.uploads:
            try:
                found.append((upload, read_upload(upload, download.site).files))
            except BadInput as error:
                found.append((upload, str(error)))
    return download.site, found


@pytest.mark.parametrize("as_folder", [False, True])
@pytest.mark.parametrize("site", SITES)
def test_each_layout_gives_each_student_their_own_files(tmp_path, site, as_folder):
    uploads = [
        ("Zoë O'Test_2", {"bot.py": CODE, "my_2_helper.py": "", "Report.PDF": "%PDF"}),
        ("试 验", {"mine.zip": zipped({"a/bot.py": CODE, "a/notes.pdf": ""}), "readme.txt": ""}),
        ("Lone Script", {"final.py": CODE}),
    ]
    seen, found = read(tmp_path, packed(site, uploads, 2) | {"__MACOSX/._a": ""}, as_folder)
    assert seen == site
    assert sorted(sorted(files) for _, files in found) == [
        ["bot.py"],
        ["bot.py", "my_2_helper.py"],
        ["bot.py", "notes.pdf"],
    ]
    keys = {key for upload, _ in found for key in upload.senders[0].keys}
    assert keys == {
        "moodle": set(),
        "brightspace": {"500", "501", "502"},
        "autolab": {f"u_{n}@example.edu" for n in range(3)},
        "plain": {name for name, _ in uploads},
        **{one: {"77100", "77101", "77102"} for one in ("canvas", "gradescope")},
    }.get(site, {"u_0", "u_1", "u_2"})


def test_canvas_names_are_undone_unless_the_code_uses_them(tmp_path):
    files = {"bot.py": "old", "bot-1.py": "open('net-2.npy')", "net-2.npy": "", "w-1.npy": ""}
    names = {f"a_LATE_5_{70 + n}_{name}": data for n, (name, data) in enumerate(files.items())}
    [(upload, files)] = read(tmp_path, names)[1]
    assert upload.late and sorted(files) == ["bot.py", "net-2.npy", "w.npy"]
    assert files["bot.py"] != b"old"


def test_one_students_bad_path_or_link_refuses_them_alone(tmp_path):
    (tmp_path / "class/b").mkdir(parents=True)
    (tmp_path / "class/b/bot.py").symlink_to("../a/bot.py")
    found = {one.prefix: files for one, files in read(tmp_path, {"a/bot.py": CODE}, True)[1]}
    assert found["a"] == {"bot.py": CODE.encode()} and "leads outside" in found["b"]
    _, [(_, good), (_, bad)] = read(tmp_path, {"a/bot.py": CODE, "b/../a/bot.py": ""})
    assert good == found["a"] and "leads outside" in bad


@pytest.mark.parametrize(
    "text",
    [
        "id,name,email\n007,Zoë Test,z@example.edu",
        "Class list\n\nSurname;First name;Student ID;Email "
        "address\nTest;Zoë;007;z@example.edu\n;;;",
        'Student,ID,SIS User ID,Email\n  Points Possible,,,\n"Test, Zoë",12,007,z@example.edu',
        'Last Name\tFirst Name\tStudent ID\tE-mail\nTest\tZoë\t="007"\tz@example.edu',
        "Identifier,Full name,ID number,Email address\nParticipant 9,Zoë Test,007,z@example.edu",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_roster_as_it_is_exported(tmp_path, text, encoding):
    (tmp_path / "list.csv").write_text(text, encoding)
    [one] = read_roster(tmp_path / "list.csv", None, print)
    assert (one.id, one.name, one.email) == ("007", "Zoë Test", "z@example.edu")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("id,name\n1,A\n01,B", "row 3: row 2 has the id"),
        ("id,name\n,A", "has no id"),
        ("id,name\n2.02604E+11,A", "rounded"),
        ("id,name\n1,A\nTotal: 1", "has no name"),
        ("1,A", "no row of headings"),
    ],
)
def test_a_bad_roster_names_its_cause(tmp_path, text, words):
    (tmp_path / "list.csv").write_text(text)
    with pytest.raises(BadInput, match=words):
        read_roster(tmp_path / "list.csv", None, print)


CLASS = [
    Author(number=1, id="01", name="Same Name", bot="a", listed=True, email="sn@example.edu"),
    Author(number=2, id="2", name="Same Name", bot="b", listed=True, aliases=("902",)),
    Author(number=3, id="3", name="Zoë van Test", bot="c", listed=True, username="ZT"),
]


@pytest.mark.parametrize(
    ("senders", "expected"),
    [
        ([Sender("canvas", "namesame", ("1",)), Sender("canvas", "namesame", ("2",))], [1, 2]),
        ([Sender("github", "", ("SN",)), Sender("github", "", ("zt",))], [1, 3]),
        ([Sender("canvas", "vantestzoe", ("99",))], [3]),
        (
            [Sender("moodle", "Same Name", (), "901"), Sender("moodle", "Same Name", (), "902")],
            ["?", 2],
        ),
        ([Sender("moodle", "Zoë van Test", (), t) for t in "56"], ["?", "?"]),
        ([Sender("canvas", "vantestzoë", ("2",))], ["?"]),
        ([Sender("moodle", "Some Stranger", (), "3")], [None]),
    ],
)
def test_who_is_who(senders, expected):
    found = identify([[one] for one in senders], CLASS)
    assert ["?" if isinstance(one, Unclear) else one and one.number for one in found] == expected
    assert all("alias" in one.reason for one in found if isinstance(one, Unclear))


PYTHON = "import math\ndef pick(moves):\n    best = max(moves)\n    return math.ceil(best) + 1\n"
JAVA = "class A { int pick(int n) { return Math.abs(n) + 1; } }"


@pytest.mark.parametrize(
    ("name", "one", "other", "alike"),
    [
        (
            "a.py",
            PYTHON,
            f'"Mine."\n# too\n{PYTHON}'.replace("best", "b").replace("    ", "\t"),
            True,
        ),
        ("a.py", PYTHON, PYTHON.replace("pick(moves)", "take(moves: list)"), True),
        ("a.py", PYTHON, PYTHON.replace("max", "min"), False),
        ("a.py", PYTHON, PYTHON.replace("1", "2"), False),
        (
            "A.java",
            JAVA,
            "/* mine */" + JAVA.replace("pick", "take").replace("{", "{ // a\n"),
            True,
        ),
        ("A.java", JAVA, JAVA.replace("abs", "signum"), False),
    ],
)
def test_copies(name, one, other, alike):
    marks = [
        fingerprint({name: text.encode(), "notes.txt": text.encode()}) for text in (one, other)
    ]
    assert (marks[0] == marks[1]) == alike


def test_our_own_code_is_pointed_out(tmp_path):
    copies, hashes = FrozenCopies(tmp_path), {}
    for name in ("greedy.py", "templates/python/bot.py"):
        files = {"bot.py": b"# mine\n" + (ROOT / "sample_bots" / name).read_bytes()}
        copies.add(hashes.setdefault(name, content_hash(files)), files)
    marks = {name: stored_fingerprint(content, copies) for name, content in hashes.items()}
    assert list(find_copies(marks).values()) == [
        ["sample:greedy"],
        ["the python template"],
    ]
