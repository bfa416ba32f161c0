"""The show fits its minutes, gives nothing away, and ends in the official order."""

import json
import re
import signal
import socket
import sqlite3
from contextlib import closing
from shutil import copytree

import httpx
import pytest
from harness import Shell
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from arena.api.application import Application
from arena.results.show.plan import MOST_MINUTES, deal_beats, plan_show
from arena.results.show.turns import best_turn, turn_of
from arena.site.show import show_script

CUP = """
    name: cup
    seed: ssssssssssssssssssss
    rules: {target: 40}
    transport: stdio
    table_size: 3
    prizes: 3
    bots:
      - {name: Zed, bot: "sample:greedy"}
      - {name: amy, bot: "sample:random"}
      - {name: Bob, bot: "sample:lowest"}
      - {name: Yan, bot: "sample:greedy"}
      - {name: Cat, bot: "sample:random"}
      - {name: Dot, bot: "sample:lowest"}
    stages:
      - {name: heats, format: swiss, rounds: 1}
      - {name: semis, keep: 6, format: knockout}
      - {name: final, keep: 3, cycles: 2, carry: false}
"""
STAGES = ("heats", "semis", "final")


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    arena = Shell(tmp_path_factory.mktemp("show"))
    arena("run", arena.write("cup.yaml", CUP))
    return arena


def story_of(arena, stage=None, minutes=10):
    with Application(arena.home) as application:
        return application.event(None).story(stage, minutes)


def read(script):
    return json.loads(script.removeprefix(b"Show.receive(").removesuffix(b");\n"))


def show_of(arena, stage=None, minutes=10):
    return read(show_script(story_of(arena, stage, minutes)))


@given(st.integers(1, MOST_MINUTES), st.integers(0, 1000), st.integers(1, 1_000_000))
def test_a_plan_fits_its_minutes_and_leaves_nothing_out(minutes, bots, matches):
    plan = plan_show(minutes, bots, matches)
    assert plan.seconds <= 60 * minutes + 1e-6
    if bots and matches >= 200:
        assert plan.seconds == pytest.approx(60 * minutes)
    assert [bot for group in plan.groups for bot in group] == list(range(bots))
    ends = [lap.upto for lap in plan.laps]
    assert ends == sorted(set(ends)) and ends[0] > 0 and ends[-1] == matches
    assert len(ends) <= 120 and plan.laps[-1].has_deal and plan.lap >= 4


@given(st.floats(15, 150), st.integers(1, 2000))
def test_a_deal_takes_its_time_and_slows_down(seconds, moves):
    beats = deal_beats(seconds, moves)
    assert sum(beats) == pytest.approx(seconds) and 1 <= len(beats) - 1 <= moves
    assert beats[1:-1] == sorted(beats[1:-1]) and min(beats) > 0.4


def test_the_deal_that_turns_a_match(cup):
    played = story_of(cup).laps[-1].turn.record

    def match(*points):
        deals = tuple(replace(played.deals[0], points=one) for one in points)
        totals = tuple(map(sum, zip(*points, strict=True)))
        places = tuple(1 + sorted(totals).index(total) for total in totals)
        return turn_of(replace(played, deals=deals, totals=totals, places=places), ())

    early = match((30, 0, 9), (0, 50, 50), (0, 5, 5))
    late = match((0, 5, 5), (12, 0, 9), (0, 50, 50))
    never = match((0, 5, 5), (0, 50, 50))
    assert (early[1:], late[1:], never[1:]) == ((1, 0, 30), (2, 0, 7), (1, 0, 0))
    assert match((0, 0, 50)).winner is None
    assert best_turn([never, early, late]) is late


@pytest.mark.parametrize("stage", STAGES)
def test_it_ends_in_the_official_order_within_its_minutes(cup, stage):
    show = show_of(cup, stage, minutes=2)
    rows = [row for row in cup.standings("--stage", stage) if row["bot"] in show["names"]]
    ending = [(show["names"][line["bot"]], line["rank"]) for line in show["scenes"][-1]["board"]]
    assert ending == [(row["bot"], row["rank"]) for row in rows]
    seconds = sum(beat for scene in show["scenes"] for beat in scene["beats"])
    assert seconds == pytest.approx(show["seconds"], abs=0.1) and 100 < seconds < 120.1


def test_a_deal_is_played_to_its_recorded_score(cup):
    records = {record["match"]: record for record in cup.records()}
    deals = [scene for scene in show_of(cup)["scenes"] if scene["kind"] == "deal"]
    assert len(deals) > 1
    for scene in deals:
        match, deal = map(int, re.findall(r"\d+", scene["headline"][0]))
        frames = scene["deal"]["frames"]
        assert len(frames) == len(scene["beats"]) and "dealt" in frames[0]
        assert frames[-1]["points"] == records[match]["deals"][deal - 1]["points"]


def test_bots_are_met_by_the_alphabet_and_the_winner_comes_last(cup):
    show = show_of(cup, "heats")
    *before, last = show["scenes"]
    met = [bot for one in before if one["headline"] == ["Meet the bots"] for bot in one["bots"]]
    assert [show["names"][bot] for bot in met] == ["amy", "Bob", "Cat", "Dot", "Yan", "Zed"]
    ending = [scene for scene in before if scene.get("played") == show["matches"]]
    assert {line["place"] for scene in ending for line in scene.get("board", ())} == {2, 3, 4, 5}
    assert ending[-1]["bots"] == sorted(line["bot"] for line in last["board"][:2])


@pytest.mark.parametrize("stage", STAGES)
def test_no_scene_depends_on_a_later_match(cup, arena, stage):
    """Which is also why a page can follow an event: its scenes are only ever added to."""
    copytree(cup.home, arena.home)
    whole = show_of(arena, stage)
    last = max(one["match"] for one in cup.records() if one["stage"] == STAGES.index(stage) + 1)
    lengths = set()
    for missing in range(last, last - whole["matches"], -1):
        with closing(sqlite3.connect(arena.home / "arena.db")) as database, database:
            database.execute("DELETE FROM matches WHERE number = ?", [missing])
        part = show_of(arena, stage)
        assert part["scenes"] == whole["scenes"][: len(part["scenes"])]
        assert part["seconds"] == whole["seconds"] and not part["isWhole"]
        assert "podium" not in {scene["kind"] for scene in part["scenes"]}
        lengths.add(len(part["scenes"]))
    assert len(lengths) > 2


def test_a_knockout_does_not_tell_who_sits_at_the_next_table(cup):
    first = story_of(cup, "semis").laps[0]
    assert not any(runner.is_out for runner in first.order)
    assert sum(runner.score is not None for runner in first.order) == 3
    assert any(runner.is_out for runner in story_of(cup, "semis").laps[-1].order)


def test_a_disqualified_bot_is_not_in_the_race(cup, arena):
    copytree(cup.home, arena.home)
    winner, second = (row["bot"] for row in cup.standings()[:2])
    arena("disqualify", winner)
    show = show_of(arena)
    assert winner not in show["names"] and second in show["names"]
    assert show["names"][show["scenes"][-1]["board"][0]["bot"]] == arena.standings()[0]["bot"]


def test_what_cannot_be_shown(cup):
    assert 'Did you mean "final"' in cup("show", "--stage", "finl", status=2).stderr
    assert "nope" in cup("show", "nope", status=2).stderr
    assert "--minutes" in cup("show", "--minutes", 0, status=2).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another" in cup("show", "--port", taken.getsockname()[1], status=2).stderr


@pytest.mark.slow
def test_the_command_serves_it_to_this_machine_alone(cup):
    with cup.start("show", "--stage", "heats", "--minutes", 3) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            with httpx.Client(base_url=address, trust_env=False) as client:
                page = client.get("/")
                assert "<title>The show · cup</title>" in page.text
                assert "script-src 'self';" in page.headers["content-security-policy"]
                assert read(client.get("/show-scenes.js").content) == show_of(cup, "heats", 3)
                assert client.get("/", headers={"host": "example.com"}).status_code == 400
                assert client.get("/arena.db").status_code == 404
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0
