"""Event files and bot.yaml as people write them."""

import json

import pytest

from arena.bots.entry import read_entry
from arena.errors import BadInput, Invalid
from arena.events.event_file import read_event_file

CLEAN = """name: Zoë's cup
format: round-robin
table_size: 3
seed: 010
limits: {turn_ms: 1500}
bots:
  - {name: no, bot: a.py}
  - {name: 007, bot: b.py}
"""
BOMB = "a: &a [x, x, x, x, x, x, x, x]\n" + "".join(
    f"{new}: &{new} [{', '.join(['*' + old] * 8)}]\n"
    for old, new in zip("abcdefghijk", "bcdefghijkl", strict=True)
)


def read(tmp_path, data):
    path = tmp_path / "cup.yaml"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_event_file(path)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        *(CLEAN.encode(code) for code in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", " \t\n"),
        CLEAN.replace("  - ", "\xa0\xa0- "),
        *(CLEAN.replace("round-robin", word) for word in ("Round Robin", "round_robin")),
        *(CLEAN.replace("table_size", word) for word in ("table-size", "Table Size")),
        *(CLEAN.replace("1500", word) for word in ('"1500"', "1_500", "1500.0", "'1,500'")),
        f"---\n{CLEAN}...\n",
    ],
)
def test_every_spelling_gives_the_same_event(tmp_path, data):
    file = read(tmp_path, data)
    assert (file.name, file.format, file.table_size) == ("Zoë's cup", "round-robin", 3)
    assert (file.seed, file.limits.turn_ms) == ("010", 1500)
    assert [bot.name for bot in file.bots] == ["no", "007"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name: a\ncylces: 2", 'cup.yaml, line 2: unknown key "cylces". Did you mean "cycles"?'),
        ("table_size: 3\ntable-size: 4", 'line 2: "table_size" was already set on line 1'),
        ("bots:\n\t- a.py", "line 2: there is a tab, which YAML does not allow. Use spaces."),
        ("\ntable_size: 9", 'line 2: table_size must be a whole number from 3 to 8, not "9"'),
        ("limits: {turn_ms: 1.500}", "line 1: turn_ms must be a whole number"),
        ("format: swiss\ncycles: 2", "line 2: cycles is not for a swiss event. Use rounds"),
        ("rules: {swoop_ranks: [2]}", "line 1: swoop_ranks must include the joker"),
        ("bots: &a [*a]", "refers to nothing above"),
        (BOMB, "more than 20000 values"),
        ("bots: " + "[" * 5000, "nested more than 10 deep"),
        ("#" * 300_000, "larger than the limit of 256 KB"),
        ("", "is empty"),
        ('\nname: "\\U00110000"', "line 2: an escape here stands for no character"),
        ('name: "\\UFFFFFFFF"', "line 1: an escape here stands for no character"),
        ('seed: "\\ud83c"', "line 1: an escape here stands for no character"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_names_the_line_and_the_mend(tmp_path, text, message):
    with pytest.raises(BadInput) as raised:
        read(tmp_path, text)
    assert message in str(raised.value)


@pytest.mark.parametrize("code", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("command", ["[node, bot.js, 007]", "node bot.js 007"])
def test_bot_yaml(tmp_path, code, command):
    text = f"Name: no\r\nauthor: Zoë\r\ncommand: {command}\r\n"
    (tmp_path / "bot.yaml").write_bytes(text.encode(code))
    bundle = read_entry(tmp_path)
    assert (bundle.name, bundle.author) == ("no", "Zoë")
    assert bundle.program.command == ("node", "bot.js", "007")


def test_an_emoji_as_json_writes_it(tmp_path):
    assert read(tmp_path, json.dumps({"name": "cup 🏆"})).name == "cup 🏆"


def test_an_assumed_code_page_is_remarked_on(tmp_path):
    notices = []
    for code in ("utf-8", "cp1252"):
        (tmp_path / "e.yaml").write_bytes(CLEAN.encode(code))
        read_event_file(tmp_path / "e.yaml", notices.append)
    assert len(notices) == 1 and 'Windows-1252 was assumed: "Zoë"' in notices[0]


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-01 18:00 Europe/Berlin",
        "2027-03-01T17:00:00Z",
        "2027-03-01  9:00 -08:00",
        "2027-03-01 17:00 utc",
        "2027-03-01 05:00 UTC-12",
        "2027-03-01 05:00 AoE",
        "2027-03-01 18:00 CET",
        "2027-03-01 18:00 GMT +1",
        "2027-03-01 22:30 UTC+5:30",
        "2027-03-01T22:30+0530",
        "2027-03-01 12:00 est",
    ],
)
def test_a_deadline_as_people_write_it(tmp_path, text):
    (path := tmp_path / "e.yaml").write_text(f"server:\n  deadline: {text}")
    last_second = 0 if ":00:00" in text else 59
    assert read_event_file(path).server.deadline.timestamp() == 1803920400 + last_second


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("deadline: 2027-03-01", "needs a date, a time and a zone"),
        ("deadline: 2027-03-01 18:00", "needs a date, a time and a zone"),
        ("deadline: 2027-02-30 18:00 UTC", "no real time"),
        ("deadline: 2027-07-01 18:00 EST", "EST could mean more than one time"),
        ("deadline: 2027-07-01 18:00 CET", "CET could mean more than one time"),
        ("deadline: 2027-01-01 18:00 CEST", "CEST could mean more than one time"),
        ("deadline: 2027-01-01 18:00 CST", "CST could mean more than one time"),
        ("deadline: 2027-01-01 18:00 UTC-99", "no real time"),
        ("deadline: 2027-01-01 18:00 Etc/GMT+12", 'GMT.12". Give a place'),
        ("deadline: 2027-01-01 18:00 UTC12", 'UTC12". Give a place'),
        ("deadline: 2027-01-01 18:00 America/Portland", 'Portland". Give a place'),
        ("deadline: 2027-01-01 18:00 New York", "America/New_York"),
        ("proxy: nginx", "an IP address or a network"),
        ("deadline: 2027-03-01 18:00 Europe/Berln", "Europe/Berlin"),
        ("freeze: 2027-10-31 02:30 Europe/Berlin", "the clocks change"),
        ("freeze: 2027-03-28 02:30 Europe/Berlin", "the clocks change"),
        ("url: https://example.edu/swoop", "nothing after the host"),
        ("signup: closed", "unknown signup"),
    ],
)
def test_an_unclear_server_setting_is_refused(tmp_path, line, words):
    (path := tmp_path / "e.yaml").write_text(f"server:\n  {line}")
    with pytest.raises(Invalid, match=f"line 2: .*{words}"):
        read_event_file(path)
