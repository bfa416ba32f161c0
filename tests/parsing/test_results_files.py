"""Files of results as people and spreadsheets save them."""

import pytest

from arena.errors import BadInput
from arena.parsing.results_csv import read_results

CLEAN = "match,bot,place\n1,Zoë,1\n1,007,2\n2,Zoë,2\n2,007,1\n"


def read(tmp_path, data):
    path = tmp_path / "r.csv"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_results(path)


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.replace(",", mark) for mark in (",", ";", "\t", ", ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", "\n,,\n", ",,\n")),
        *(CLEAN.encode(code) for code in ("utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("match,bot,place", "Match,BOT, Place "),
        "place,note,bot,match\n1,,Zoë,1\n2,x,007,1\n2,,Zoë,2\n1,,007,2",
        "Autumn cup; all results, 2026\n\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",1\n", ",1st\n").replace(",2\n", ",2.0\n"),
        CLEAN.replace("2,Zoë", "2,Zoe\u0308"),
    ],
)
def test_every_form_gives_the_same_results(tmp_path, data):
    assert read(tmp_path, data) == [("1", ("Zoë", "007"), (1, 2)), ("2", ("Zoë", "007"), (2, 1))]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("2,Zoë,3", 'row 6: "Zoë" is already in match 2, on row 4'),
        ("2,ada,DNF", 'row 6: "DNF" is not a place'),
        ("2,ada,1.234", 'row 6: "1.234" is not a place'),
        ("2,,3", "row 6: its bot is empty"),
        ("2,Smith, J,3", "row 6: it has more cells than the header"),
        ("3,ada,1", "row 6: this is the only bot of match 3"),
        ("2,a\u202eb,3", "row 6: the name"),
        ("2,\x1b[2J,3", "row 6: the name"),
    ],
)
def test_anything_ambiguous_names_its_row(tmp_path, rows, message):
    with pytest.raises(BadInput) as raised:
        read(tmp_path, CLEAN + rows)
    assert message in str(raised.value)


def test_a_file_without_the_header_is_refused(tmp_path):
    with pytest.raises(BadInput, match="names the columns match, bot and place"):
        read(tmp_path, "a,b\n1,2")


def test_names_that_differ_only_in_case_are_pointed_out(arena):
    arena.write("r.csv", "match,bot,place\n1,ada,1\n1,cy,2\n2,ADA,1\n2,cy,2\n")
    assert "look alike: ADA, ada." in " ".join(arena("rate", "r.csv").stdout.split())
