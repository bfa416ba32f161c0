"""A term that was served with real names has public ones once it is upgraded."""

import pytest
from asking import read_notes
from classes import grades
from harness import Shell
from kept import HERE, REAL_NAMES, served_again, unpacked
from make_term import FILES
from searching import people_of, published_by, served_to, traces
from servers import Server
from test_served_terms import person

STORED = HERE / "6754e08/served-home.zip"
PEOPLE = people_of(FILES["class.csv"])
EVENTS = ("m1", "m1 (replaced)", "ladder", "challenges")


@pytest.mark.slow
def test_its_server_names_nobody_else(tmp_path):
    with served_again(unpacked(STORED, tmp_path), more="") as server:
        at_once = {"site": server.visitor.get("/results/m1/index.html").text}
        server.step(server.results)
        assert traces(at_once | served_to(server.visitor), PEOPLE) == {}
        for who, ids in (("fay", ["006"]), ("bea", ["001", "002"])):
            others = [one for one in PEOPLE if one["id"] not in ids]
            assert traces(served_to(person(server, who)), others) == {}
        assert {"Owls", "Goose"} <= server.rows().keys()
        assert server.visitor.get("/bot?name=Gus Test").status_code == 404

        server.restart((tmp_path / "term.yaml").read_text() + REAL_NAMES)
        server.step(server.results)
        assert {"Cy Test", "Dée Test", "Fay Test"} <= traces(
            served_to(server.visitor), PEOPLE
        ).keys()


@pytest.mark.slow
def test_its_sites_and_exports_name_nobody(tmp_path):
    arena = unpacked(STORED, tmp_path)
    assert traces(published_by(arena, EVENTS), PEOPLE) == {}
    found = traces(published_by(arena, ["m1"], "--real-names"), PEOPLE)
    assert {"Dée Test", "Gus Test", "Noa Test"} <= found.keys()


def test_each_upgrade_of_it_makes_up_the_same_names(tmp_path):
    """As a read-only home is upgraded again whenever it is opened."""
    books = [grades(unpacked(STORED, tmp_path / copy), "m1") for copy in "ab"]
    one, other = ({name: row["public_name"] for name, row in book.items()} for book in books)
    assert one == other and one["Cy Test"] != "Cy Test"


@pytest.mark.slow
def test_pull_gives_a_student_public_names(tmp_path):
    def pulled(who):
        laptop = Shell(tmp_path / who)
        laptop.folder.mkdir()
        laptop.env["ARENA_TOKEN"] = read_notes(tmp_path)["tokens"][who]
        return {
            "pull": laptop("pull", "--server", server.url).stdout
            + laptop("export", "pulled").stdout
        }

    arena = unpacked(STORED, tmp_path)
    text = (tmp_path / "term.yaml").read_text()
    with Server(arena, text, "--jobs", "1") as server:
        assert traces(pulled("fay"), PEOPLE) == {}
        server.restart(text + REAL_NAMES)
        assert "Cy Test" in traces(pulled("cy"), PEOPLE)
