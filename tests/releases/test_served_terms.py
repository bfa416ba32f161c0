"""A term that a release served still opens, and goes on. Only commands and HTTP look at it."""

import io
import re
import zipfile

import pytest
from asking import ask, ask_term, is_request, read_notes
from kept import (
    ELO,
    HERE,
    REAL_NAMES,
    assert_same_answers,
    each_server,
    released,
    served_again,
    unpacked,
)
from servers import PASSWORD, Server
from terms import rows, words
from traces import traces

DAY = 86_400
ONE_FINAL, TWO_MILESTONES = HERE / "b8a81c3", HERE / "6754e08"
AFTER_CUTS = {
    "b8a81c3": {
        "results cup --format json": ELO,
        "gradebook cup --format json": (
            *ELO,
            ".Cy Test.baselines.random",
        ),
        "gradebook cup --format csv": (
            *ELO,
            ".Cy Test.vs random",
        ),
    }
}


def opened(release, folder):
    return served_again(unpacked(release / "served-home.zip", folder))


def person(server, name):
    """With the token and the session that the release gave them."""
    notes = read_notes(server.arena.folder)
    client = server.client(notes["tokens"][name])
    client.cookies.set("arena_session", notes["sessions"][name])
    return client


def signed_in(server, login):
    client = server.client()
    assert client.send_form("/login", login=login, password=PASSWORD).status_code == 303
    return client


def page(client, path):
    return words(client.get(path).raise_for_status())


def verdict_on_the_waiting_upload(server):
    notes = read_notes(server.arena.folder)
    verdict = server.client(notes["tokens"]["cy"]).verdict(notes["waiting"])
    return verdict["status"], verdict["bot"], verdict["version"]


def play(server, admin, milestone, action):
    """Gives the gradebook's rows, by name."""
    answer = admin.send_form("/admin/milestone", milestone=milestone, action=action)
    assert answer.status_code == 303, words(answer)
    server.until(lambda: "The gradebook" in page(admin, f"/admin/milestone?milestone={milestone}"))
    found = rows(admin.get("/admin/gradebook.csv", params={"milestone": milestone}))
    return {row["name"]: row for row in found}


def as_upgraded(answers):
    """Without what is meant to differ. Standings now give a renamed bot's new name.

    And a run that was replaced follows the rule, so Jon is disqualified there too, and is rated
    elsewhere. test_migrations.py has the marks that this changes.
    """
    kept = {one: text for one, text in answers.items() if "(replaced)" not in one or is_fixed(one)}
    for question, text in kept.items():
        if question.startswith("results m1"):
            kept[question] = text.replace('"Gus Test"', '"Goose"')
        if question.startswith("bots"):
            kept[question] = re.sub(r'("name":"Jon Test".*?)"elo":[^}]*', r'\1"elo":0', text)
    return kept


def is_fixed(question):
    return question.startswith(("verify", "export")) and not question.endswith("csv")


@each_server
def test_its_served_home_gives_the_same_answers(release, tmp_path):
    """Commands open it first here, and the server does in the other tests."""
    server, old = opened(release, tmp_path), released(release / "served-answers.zip")
    answers = {one: ask(tmp_path, one) for one in old if not is_request(one)}
    with server:
        answers |= ask_term(server, read_notes(tmp_path), filter(is_request, old))
    assert_same_answers(as_upgraded(old), as_upgraded(answers), (), AFTER_CUTS.get(release.name))


@pytest.mark.slow
@each_server
def test_a_real_server_takes_it_up_today(release, tmp_path):
    arena = unpacked(release / "served-home.zip", tmp_path)
    with Server(arena, (tmp_path / "term.yaml").read_text() + REAL_NAMES, "--jobs", "1") as server:
        assert verdict_on_the_waiting_upload(server) == ("accepted", "Cy Test", 2)
        admin = server.client(read_notes(tmp_path)["tokens"]["admin"])
        server.wait_for_tables("Cy Test", client=admin, version=2)


@pytest.mark.slow
def test_a_term_with_one_final_goes_on(tmp_path):
    with opened(ONE_FINAL, tmp_path) as server:
        notes, ada, visitor = read_notes(tmp_path), server.client(), server.visitor
        ada.cookies.set("arena_session", notes["session"])
        assert "Everyone in your team" in page(ada, "/me")
        assert [one.get("/challenges/1").status_code for one in (ada, visitor)] == [200, 404]
        server.until(lambda: "Owls" in visitor.get("/final/index.html", follow_redirects=True).text)
        visitor.send_form(notes["invitation"], password=PASSWORD)
        assert "Fay Test" in page(visitor, "/me")
        admin = signed_in(server, "admin").with_token(notes["tokens"]["admin"])
        assert "published the final" in page(admin, "/admin/actions")
        assert ">benched<" in admin.get("/admin").text
        assert verdict_on_the_waiting_upload(server) == ("accepted", "Cy Test", 2)
        server.wait_for_tables("Cy Test", client=admin, version=2)
        assert play(server, admin, "final", "again")["Bea Test"]["status"] == "accepted"


def test_a_team_finds_what_it_left(tmp_path):
    with opened(TWO_MILESTONES, tmp_path) as server:
        bea, other = person(server, "bea"), person(server, "cy")
        assert "# the draft of the Owls" in page(bea, "/edit")
        assert "It is worse than greedy" in page(bea, "/tries/1")
        assert "That costs" in page(bea, "/reviews/1")
        assert "refused" in page(bea, "/reviews/2")
        replay = re.search(r'"(/reviews/1/\d+)#', bea.get("/reviews/1").text)[1]
        for path in ("/tries/1", "/reviews/1", replay, f"{replay}/replay.js", "/challenges/1"):
            assert [one.get(path).status_code for one in (bea, other)] == [200, 404], path
        for version, owner in ((1, b"'ada'"), (2, b"'bea'")):
            packed = bea.get("/code", params={"bot": "Owls", "version": version}).content
            assert owner in zipfile.ZipFile(io.BytesIO(packed)).read("bot.py")


def test_everyone_stands_as_they_did(tmp_path):
    with opened(TWO_MILESTONES, tmp_path) as server:
        admin, visitor = signed_in(server, "admin"), server.visitor
        assert ">benched<" in admin.get("/admin").text
        assert "Hal Test" not in page(admin, "/admin/people") + page(admin, "/admin/actions.csv")
        reasons = {row["why"] for row in rows(admin.get("/admin/actions.csv"))}
        assert reasons >= {"ill", "copied", "he asked", "left the course", "too slow", "on request"}
        for name, status in (("gus", 200), ("hal", 401), ("ivy", 401)):  # renamed, erased, dropped
            assert person(server, name).get("/api/v1/me").status_code == status, name
        staff = person(server, "tam")
        assert staff.get("/admin/people").status_code == 200
        assert staff.get("/admin/actions").status_code == 403
        assert staff.api("matches", limit=1) != visitor.api("matches", limit=1)  # the freeze
        for name in ("dée", "eli"):  # by the file, and by an admin
            assert "2025-02-05 18:00" in page(person(server, name), "/me"), name
        server.until(lambda: "Owls" in visitor.get("/results/m1/index.html").text)
        assert "4.5" in page(person(server, "fay"), "/me/result?milestone=m1")
        visitor.send_form(read_notes(tmp_path)["invitation"], password=PASSWORD)
        assert "Lou Test" in page(visitor, "/me")


@pytest.mark.slow
def test_a_term_with_two_milestones_goes_on(tmp_path):
    with opened(TWO_MILESTONES, tmp_path) as server:
        admin = person(server, "admin")
        assert verdict_on_the_waiting_upload(server) == ("accepted", "Cy Test", 2)
        server.wait_for_tables("Cy Test", client=admin, version=2)
        server.clock.skip(4 * DAY)
        final = play(server, admin, "final", "start")
        played = {
            name: (row["bot"], row["version"])
            for name, row in final.items()
            if row["status"] == "accepted"
        }
        assert played == {
            **dict.fromkeys(["Ada Test", "Bea Test"], ("Owls", "3")),  # version 1 again
            **dict.fromkeys(["Eli Test", "Max Test"], ("Larks", "1")),
            **{name: (name, "2") for name in ("Cy Test", "Dée Test")},
            **{name: (name, "1") for name in ("Fay Test", "Jon Test", "Kim Test", "Noa Test")},
            "Gus Test": ("Goose", "1"),
        }
        old = released(TWO_MILESTONES / "served-answers.zip")
        of_m1 = {question: text for question, text in old.items() if "m1" in question}
        answers = ask_term(server, read_notes(tmp_path), of_m1)
        assert_same_answers(as_upgraded(of_m1), as_upgraded(answers))
    for event in ("final", "ladder"):
        ask(tmp_path, f"verify {event}")


@pytest.mark.parametrize("name", ["Ada", "Gus", pytest.param("Cy", marks=pytest.mark.slow)])
def test_erasing_leaves_no_trace_in_an_upgraded_term(name, tmp_path):
    """Ada is in a team that has jobs of each kind. Gus's bot was renamed. Cy's upload waits."""
    arena = unpacked(TWO_MILESTONES / "served-home.zip", tmp_path)
    id = {"Ada": "001", "Cy": "003", "Gus": "007"}[name]
    theirs = (
        f"{name}.?Test|{name}@example|Goose" if name == "Gus" else f"{name}.?Test|{name}@example"
    )
    assert traces(arena.home, theirs) and traces(arena.home, f"^{id}$")
    arena("erase", id, "--yes")
    assert traces(arena.home, f'{theirs}|^{id}$|"{id}"|id {id}') == set()
    arena("verify", "m1")
