"""What the server says of a bad query, and of trouble of its own."""

import tempfile
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from arena.competition import viewing
from arena.errors import MachineTrouble

NUMBER = "must be a whole number from 1 to 1000000000000000."


def seeing_500s(server, **options):
    """The usual client raises what the server did not foresee."""
    return TestClient(server.app, raise_server_exceptions=False, **options)


@pytest.mark.parametrize(("error", "status"), [(KeyError, 500), (MachineTrouble, 503)])
def test_its_own_trouble_is_given_no_cause(serve, monkeypatch, error, status):
    def fail(*_):
        raise error("/a/private/path")

    client = seeing_500s(serve())
    monkeypatch.setattr(viewing, "matches", fail)
    for path in ("/matches", "/api/v1/matches"):
        answer = client.get(path)
        assert answer.status_code == status and "tell the organiser" in answer.text
        assert "disk" not in answer.text and "private" not in answer.text


def test_only_a_full_disk_is_said_to_have_no_room_for_a_file(serve, monkeypatch, tmp_path):
    server = serve()
    client = seeing_500s(server, headers=server.member("ada").headers)

    def upload_through(path):
        with monkeypatch.context() as patch:
            patch.setattr(tempfile, "TemporaryFile", lambda **_: path.open("w+b", buffering=0))
            answer = client.post("/api/v1/submissions", files={"file": ("a.py", "#" * (2 << 20))})
        return answer.status_code, "no room" in answer.text

    assert upload_through(tmp_path / "spool") == (202, False)
    assert upload_through(Path("/dev/full")) == (507, True)
    assert upload_through(tmp_path / "no such folder/spool") == (500, False)


def test_a_query_is_held_to_what_the_document_says(serve):
    visitor = serve().visitor
    parameters = visitor.api("openapi.json")["paths"]["/matches"]["get"]["parameters"]
    limit = {one["name"]: one["schema"] for one in parameters}["limit"]
    assert limit == {"type": "integer", "minimum": 1, "maximum": 1000, "default": 100}
    assert visitor.api("matches", limit=1000, bot="greedy", version=1, lost="false", other="x")
    for query, error in {
        "matches?limit=1001": "limit must be a whole number from 1 to 1000.",
        "matches?lost=yes": "lost must be true or false.",
        "matches?lost=": "lost must be true or false.",
        "matches?version=null": f"version {NUMBER}",
        "matches?before=1.5": f"before {NUMBER}",
        "matches/-1": f"match {NUMBER}",
        "standings?page=0": f"page {NUMBER}",
        "standings?page=": f"page {NUMBER}",
    }.items():
        answer = visitor.get(f"/api/v1/{query}")
        assert (answer.status_code, answer.json()) == (400, {"error": error})
    assert visitor.get("/matches?bot=greedy&version=any&opponent=&faults=True").status_code == 200
    assert "lost must be true or false." in visitor.get("/matches?lost=yes").text


def test_a_milestone_is_always_named(serve):
    admin = serve().member("--admin")
    assert admin.get("/admin/milestone?milestone=final").status_code == 200
    for answer in (
        admin.get("/admin/milestone"),
        admin.send_form("/admin/milestone", action="start"),
    ):
        assert answer.status_code == 400 and "Name a milestone." in answer.text
