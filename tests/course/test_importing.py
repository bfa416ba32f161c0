"""`arena import` and `arena roster`, week after week."""

import json

import pytest
from classes import SITES, bot, grades, import_files, packed, roster, zipped

slow = pytest.mark.slow
NAMES = ["First One", "Second Two", "Third Three", "Never Sent"]
SHORT = "rules: {target: 1}\ncycles: 1\nbots: [submitted, sample:greedy, sample:random]"


def week(number):
    manifest = "name: Second Two"
    return [
        (NAMES[0], {"bot.py": bot(number), "bot.yaml": manifest}),
        (NAMES[1], {"in.zip": zipped({"bot.py": bot("two"), "README.md": f"Week {number}"})}),
        (NAMES[2], {"bot.py": bot("three") if number > 1 else "def (", "report.docx": "PK"}),
    ]


def results(entries):
    return [(entry["status"], entry["version"]) for entry in entries.values()]


@pytest.mark.parametrize(
    "site", [pytest.param(one, marks=[slow] * (one != "canvas")) for one in SITES]
)
def test_two_weeks_with_a_roster_in_between(arena, site):
    first = import_files(arena, packed(site, week(1)), status=1)
    assert sorted(results(first), key=str) == [("accepted", 1), ("accepted", 1), ("refused", None)]
    arena("roster", arena.write("list.csv", roster(NAMES)))
    second = import_files(arena, packed(site, week(2), 2))
    assert {
        one["author"]: (one["id"], one["status"], one["version"]) for one in second.values()
    } == {
        NAMES[0]: ("77100", "accepted", 2),
        NAMES[1]: ("77101", "unchanged", 1),
        NAMES[2]: ("77102", "accepted", 1),
    }
    assert (
        len({one["name"] for one in json.loads(arena("bots", "--format", "json").stdout)["bots"]})
        == 3
    )


@slow
def test_a_name_with_an_owner_cannot_be_taken_and_a_withdrawal_lasts(arena):
    arena("submit", arena.write("Second Two.py", bot("earlier")))
    assert list(import_files(arena, packed("moodle", week(2)[:2]))) == [
        "First One",
        "Second Two (2)",
    ]
    arena.write("rival/bot.py", bot("rival"))
    arena.write("rival/bot.yaml", "name: First One")
    assert "belongs to an author" in arena("submit", "rival", status=1).stdout
    assert "author's bot" in arena("run", arena.write("e.yaml", "bots: [rival]"), status=2).stderr
    assert "First One@2" in arena("submit", "rival", "--name", "First One").stdout
    arena("withdraw", "First One")
    again = import_files(arena, packed("moodle", week(3)[:1], 3))["First One"]
    assert (again["version"], again["withdrawn"]) == (3, True)
    assert "First One" not in arena("bots").stdout


@slow
def test_namesakes_stay_two_and_are_never_guessed(arena):
    twins = [("Same Name", {"bot.py": bot(n)}) for n in (1, 2)]
    assert list(import_files(arena, packed("moodle", twins))) == ["Same Name", "Same Name (2)"]
    assert "Same Name_100, Same Name_101" in arena("erase", "Same Name", "--yes", status=2).stderr
    later = packed("moodle", twins[::-1], 2)
    unclear = import_files(arena, later, status=1)
    assert 'add "200" to' in unclear["Same Name (200)"]["reason"] and len(unclear) == 2
    arena(
        "roster", arena.write("list.csv", "id,name,alias\n1,Same Name,100;201\n2,Same Name,101;200")
    )
    assert results(import_files(arena, later)) == [("unchanged", 1)] * 2


@slow
def test_a_team_has_one_bot_and_its_latest_attempt_counts(arena):
    arena("roster", arena.write("list.csv", "id,name,team\na,A One,Reds\nb,B Two,reds\nc,C Three,"))
    files = {
        "Task_a_attempt_2026-10-02-09-00-00_bot.py": bot("new"),
        "Task_b_attempt_2026-10-01-23-00-00_bot.py": "broken (",
        "Task_c_attempt_2026-10-01-09-00-00_essay.pdf": "",
    }
    assert results(import_files(arena, files, status=1)) == [("refused", None), ("accepted", 1)]
    arena("run", arena.write("cup.yaml", SHORT))
    found = [(row["bot"], row["status"]) for row in grades(arena).values()]
    assert found == [("Reds", "accepted"), ("Reds", "accepted"), (None, "refused")]
    differing = {f"t-submissions/t-{user}/bot.py": bot(user) for user in "ab"}
    assert "which is the latest" in import_files(arena, differing, status=1)["Reds"]["reason"]


@slow
def test_a_packed_zip_keeps_its_hash(arena):
    arena.write("mine/bot.py", bot(1))
    arena.write("mine/report.pdf", "%PDF")
    shown = arena("pack", "mine").stdout
    upload = {"mine.zip": (arena.folder / "mine.zip").read_bytes(), "cover.pdf": ""}
    [entry] = import_files(arena, packed("canvas", [("A One", upload)], 2)).values()
    assert entry["hash"][:12] in shown


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"no zip", "cannot be read as a zip"),
        (zipped({}), "right download"),
        (zipped({"bot.py": ""}), "one bot"),
    ],
    ids=["broken", "empty", "one bot"],
)
def test_a_wrong_download_makes_no_home(arena, data, words):
    (arena.folder / "class.zip").write_bytes(data)
    assert words in arena("import", "class.zip", status=2).stderr
    assert not arena.home.exists()
