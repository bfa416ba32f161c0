"""Files of results as people and spreadsheets save them."""

import json
import re
from itertools import groupby

import pytest

from arena.errors import BadInput
from arena.parsing.results_csv import read_results

CLEAN = "match,bot,place\n1,Zoë,1\n1,007,2\n2,Zoë,2\n2,007,1\n"


def read_with_remarks(tmp_path, data, **options):
    path = tmp_path / "r.csv"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    finishes, remarks = read_results(path, **options)
    return sorted(map(order, finishes)), " ".join(map(str, remarks))


def read(tmp_path, data, **options):
    return read_with_remarks(tmp_path, data, **options)[0]


def order(finish):
    """Such as "a>b=c"."""
    level = groupby(sorted(zip(finish.places, finish.bots, strict=True)), lambda seat: seat[0])
    return ">".join("=".join(bot for _, bot in seats) for _, seats in level)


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
    assert read(tmp_path, data) == ["007>Zoë", "Zoë>007"]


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


@pytest.mark.parametrize(
    ("text", "high_wins", "matches"),
    [
        ("event,match,bot,place x,1,a,1 x,1,b,2 y,1,c,1 y,1,d,2", None, "a>b c>d"),
        ("Round,Game,Player,Rank 1,1,a,1 ,1,b,2 2,1,a,2 ,1,b,1", None, "a>b b>a"),
        ("match,bot,place 1,a,1 1,b,1 1,c,2 1,d,2", None, "a=b>c=d"),
        ("match,bot,side,place 1,a,x,1 1,c,y,2 1,b,x,1 1,d,y,2", None, "a=b>c=d"),
        ("match,bot,place 1,a,1 2,a,2 1,b,2 2,b,1", None, "a>b b>a"),
        (
            "white,black,result a,b,1-0 b,a,1/2-1/2 a,c,0-1 c,b,½–½ a,d,0.5",
            None,
            "a=b a=d a>b b=c c>a",
        ),
        ("player1,player2,winner a,b,b a,c,draw", None, "a=c b>a"),
        ("winner,loser a,b c,a", None, "a>b c>a"),
        ("left,right,winner a,b,left b,c,right a,c,tie", None, "a=c a>b c>b"),
        ("model_a,model_b,winner a,b,model_b", None, "b>a"),
        ("Player1,Score1,Player2,Score2,Player3,Score3 a,1,b,2,c,3 a,2,b,1,,", True, "a>b c>b>a"),
        ("p0,p1,p2,p0_rank,p1_rank,p2_rank a,b,c,3,1,1", None, "b=c>a"),
        ("botA,botB,botC,winner a,b,c,b", None, "b>a=c"),
        ("player1,player2,place1,place2 a,b,2,1", None, "b>a"),
        ("date,1st,2nd,3rd x,a,b,c y,b,c,", None, "a>b>c b>c"),
        ("""First,Second "('a','b')",c""", None, "a=b>c"),
        ('{"players":["a","b","c"],"ranks":[1,0,1],"errors":[0,0,0]}', None, "b>a=c"),
        ("loser,winner,draw a,b,no c,a,yes", None, "a=c b>a"),
        ("match,bot,score 1,a,312 1,b,-8 1,c,99.5", True, "a>c>b"),
        ("match,bot,score 1,a,312 1,b,-8 1,c,99.5", False, "b>c>a"),
        ("match,bot,place 1,a,1 1,b,0 2,a,0.5 2,b,0.5", True, "a=b a>b"),
        ("home,away,home_score,away_score a,b,3,1 a,c,2,2", True, "a=c a>b"),
        ("home,away,result a,b,1:3", True, "b>a"),
    ],
)
def test_the_shapes_that_people_have(tmp_path, text, high_wins, matches):
    assert read(tmp_path, text.replace(" ", "\n"), high_wins=high_wins) == matches.split()


@pytest.mark.parametrize(
    ("text", "message", "remedy"),
    [
        ("match,bot,place 1,a,1 1,b,0 2,a,0.5 2,b,0.5", '"0.5" is not a place', "SAY_WHO_WINS"),
        ("match,bot,place 1,a,3 1,b,0 2,a,1 2,b,1", "some have none", "SAY_WHO_WINS"),
        ("match,bot,score 1,a,3 1,b,0", "has no places", "SAY_WHO_WINS"),
        ("home,away,result a,b,3-1", "does not say who won", "SAY_WHO_WINS"),
        ("match,bot,place 1,a,1 1,b,2 2,a,1 2,b,2 1,c,1 1,d,2", "row 6: match 1 of row 2", None),
        ("week,match,bot,place 1,1,a,1 1,1,b,2 2,1,c,1 2,1,d,2", 'If "week" tells them', None),
        ("white,black,result a,b,Jan-00", "is not a result", None),
        ("white,black,result a,a,1-0", "plays against itself", None),
        ("winner,loser draw,a", "must name both", None),
        ("PK\x03\x04", "save it as CSV", None),
        ('[Event\xa0"x"]', "is PGN. Save it as CSV", None),
    ],
)
def test_what_could_be_merged_or_reversed_is_refused(tmp_path, text, message, remedy):
    with pytest.raises(BadInput) as raised:
        read(tmp_path, text.replace(" ", "\n").replace("\xa0", " "))
    assert message in str(raised.value)
    assert (raised.value.remedy and raised.value.remedy.name) == remedy


@pytest.mark.parametrize(
    ("rows", "remark"),
    [("1,a,0\n1,b,1", "0 was read as the winner"), ("1,a,312\n1,b,508", "lowest")],
)
def test_places_that_may_be_scores_are_remarked_on(tmp_path, rows, remark):
    matches, remarks = read_with_remarks(tmp_path, f"match,bot,place\n{rows}")
    assert matches == ["a>b"] and remark in remarks
    assert read_with_remarks(tmp_path, CLEAN)[1] == ""


def test_every_bad_row_is_reported_at_once(tmp_path):
    with pytest.raises(BadInput) as raised:
        read(tmp_path, CLEAN + "2,Zoë,3\n3,ada,x\n3,bo,1\n4,ada,1\n,cy,1\n")
    assert re.findall(r"csv, row (\d+)", str(raised.value)) == ["6", "7", "9", "10"]


def test_a_table_has_a_limit(tmp_path):
    rows = [f"1,b{n},{n + 1}" for n in range(65)]
    assert len(read(tmp_path, "\n".join(["match,bot,place", *rows[:64]]))) == 1
    with pytest.raises(BadInput, match="limit of 64"):
        read(tmp_path, "\n".join(["match,bot,place", *rows]))


@pytest.mark.slow
def test_an_assumed_code_page_is_named_in_any_format_and_can_be_mended(arena):
    (arena.folder / "r.csv").write_bytes("match,bot,place\n1,Сокол,1\n1,Ёж,2\n".encode("cp1251"))
    assumed = arena("rate", "r.csv", "--format", "csv").stderr
    assert "Windows-1252 was assumed" in assumed and "--encoding" in assumed
    mended = arena("rate", "r.csv", "--format", "csv", "--encoding", "cp1251")
    assert "Сокол" in mended.stdout and "assumed" not in mended.stderr
    assert "no encoding" in arena("rate", "r.csv", "--encoding", "klingon", status=2).stderr


def test_a_draw_is_no_win(arena):
    arena.write("r.csv", "white,black,result\na,b,1-0\nb,a,1/2-1/2\n")
    rows = json.loads(arena("rate", "r.csv", "--format", "json").stdout)["standings"]
    assert [(row["wins"], row["draws"]) for row in rows] == [(1, 1), (0, 1)]
    assert "Draws" in arena("rate", "r.csv").stdout


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("winner,loser,loser2 a,b,c", "loser2"),
        ("white,black,result,Player_3 a,b,1-0,c", "Player_3"),
        ("match,bot,opponent,place 1,a,x,1 1,b,y,2", "opponent"),
        ("1st,2nd,last a,b,c c,a,b", "last"),
    ],
)
def test_no_column_that_looks_like_a_player_is_passed_over_in_silence(tmp_path, text, column):
    assert f'the columns "{column}".' in read_with_remarks(tmp_path, text.replace(" ", "\n"))[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("player1,player2,player3,result a,b,c,1-0", 'no score or place for "player1"'),
        ("p1,place1,p2,place2,p3,place3 a,1,b,2,c,", "row 2: its place is empty"),
        ("1st,2nd,3rd a,b,a", 'row 2: "a" plays against itself'),
        ("first,second,result a,b,0-1", "places, or the order of play"),
        ("1st,2nd a,", "row 2: it has fewer than two bots"),
        ('{"players":["a","b"],"ranks":[0]}', "line 1: it needs two players or more"),
        ('{"players":["a","b"],"ranks":[0,1]} {"players":', "line 2: .* Each line is one match"),
        ('[{"players":["a","b"],"ranks":[0,1]}]', "Each line is one match"),
    ],
)
def test_a_wide_row_or_a_line_that_is_not_whole_is_refused(tmp_path, text, message):
    with pytest.raises(BadInput, match=message):
        read(tmp_path, text.replace(" ", "\n"))


def test_both_exports_give_the_same_ratings(arena):
    event = "rules: {target: 1}\ncycles: 3\nbots: [sample:random, sample:lowest, sample:greedy]"
    arena("run", arena.write("cup.yaml", event))
    rated = []
    for form in ("csv", "jsonl"):
        file = arena.write(f"cup.{form}", arena("export", "--format", form).stdout)
        rated.append(arena("rate", file).stdout)
    assert rated[0] == rated[1] and "3 bots" in rated[0]


@pytest.mark.parametrize("form", ["table", "json", "csv"])
def test_a_name_in_another_case_is_pointed_out_though_it_meets_nobody_else(arena, form):
    arena.write("r.csv", "winner,loser\nann,bob\nbob,ann\nann,cy\nANN,di\n")
    done = arena("rate", "r.csv", "--format", form)
    assert "look alike: ANN, ann." in " ".join((done.stdout + done.stderr).split())
