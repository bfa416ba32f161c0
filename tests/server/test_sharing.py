"""What is shared is shared fairly: the ladder's time, the checks, and people's tables."""

from concurrent.futures import wait
from contextlib import closing

import pytest
from classes import zipped
from harness import bot_source, table_in, wait_until
from msgspec.structs import replace
from processes import alive, children, descendants
from servers import QUICK, Server, after_the_check

from arena.bots.resolve import Resolver
from arena.competition.worker import places
from arena.errors import NotFound, OverQuota
from arena.human_play.lobby import Lobby
from arena.records import Conditions, Pace
from swoop import Rules

pytestmark = pytest.mark.slow
SLOW = bot_source("time.sleep(0.8)", "import time")
SLEEPY_BUILD = zipped({"bot.py": bot_source(), "bot.yaml": "build: [sleep, '200']"})


@pytest.mark.parametrize("pace", [Pace(slow_after=0.2), Pace(slow_after=0), Pace()], ids=str)
def test_a_slow_match_leaves_the_one_job_to_others(tmp_path, bot, pace):
    """With no pace, as the control, it holds the job."""
    with table_in(tmp_path) as table:
        pool = table.runner.pool
        table.play()
        slow = pool.submit(replace(table.plan(bot(SLOW), rules=Rules()), pace=pace))
        other = pool.submit(table.plan())
        makes_way = pace != Pace()
        wait([other], 60 if makes_way else 2)
        assert (other.done(), pool.is_in_slow_lane(slow)) == (makes_way, makes_way)
        assert not slow.done()


def test_a_match_in_the_slow_lane_is_the_same_match(tmp_path, bot):
    with table_in(tmp_path) as table:
        plan = table.plan(bot(bot_source("time.sleep(0.02)", "import time")))
        paces = [Pace(), Pace(slow_after=0.05, gives_way_after=0)]
        records = [table.runner.pool.submit(replace(plan, pace=p)).result().record for p in paces]
    assert records[0].deals == records[1].deals and not records[1].faults


def test_the_ladder_plays_on_beside_slow_bots_and_rates_them_too(serve, arena):
    server = serve(QUICK + "limits: {turn_ms: 600000}")
    for name, seconds in (("snail", 500), ("tortoise", 0.02)):  # the snail never ends a match
        source = after_the_check(f"time.sleep({seconds})", "import time")
        assert server.member(name).submit(source)["status"] == "accepted"
    server.member("hare").submit()
    server.wait_for_tables("hare", 15)
    server.wait_for_tables("tortoise")
    tables = server.matches._in_play.values()
    assert sum("snail" in [seat.name for seat in table.seats] for table in tables) in (1, 2)
    assert "snail" not in server.rows()


def test_the_check_tries_every_seat(serve, arena):
    first_seat_only = bot_source("assert view.seat == 0")
    assert "AssertionError" in serve().member("ada").submit(first_seat_only)["reason"]
    arena.write("last.py", bot_source("assert view.seat < 4"))
    assert "accepted" in arena("submit", "last.py").stdout
    arena.write("five.yaml", "table_size: 5\nrules: {target: 1}")
    assert "REFUSED" in arena("submit", "last.py", "--event", "five.yaml", status=1).stdout


def test_a_bot_that_mostly_forfeits_is_benched(serve):
    server = serve()
    ada = server.member("ada")
    source = after_the_check("if view.seat: os._exit(1)", "import os")
    assert ada.submit(source)["status"] == "accepted"
    server.until(lambda: "so it is benched" in ada.get("/me").text)
    row = server.rows()["ada"]
    assert row["forfeits"] == 0.75 * row["matches"]


@pytest.mark.parametrize(
    "slow", [(SLEEPY_BUILD, "bot.zip"), (SLOW, "bot.py")], ids=["build", "bot"]
)
def test_with_every_patient_place_taken_an_honest_check_goes_on(serve, monkeypatch, slow):
    server = serve()
    for name in ("a", "b", "c", "d"):
        server.member(name).upload(*slow)
    patient = [server.places.take() for _ in range(4)]
    assert server.places.patient == {job.id for job in patient}
    late = server.member("late")
    late.upload(*slow)
    with monkeypatch.context() as patch:
        patch.setattr(places, "EXPRESS_SECONDS", 0.5)
        server.step(server.checks)
    assert (late.api("submissions/5")["status"], late.api("submissions/5")["reason"]) == (
        "queued",
        None,
    )
    assert server.member("honest").submit()["status"] == "accepted"
    assert not server.places.take()
    server.queue.put_back(patient[0])
    server.places.patient.remove(patient[0].id)
    assert server.places.take().number in (1, 5) and not server.notices


def test_an_honest_check_does_not_wait_for_builds_or_a_slow_bot(arena):
    with Server(arena, QUICK, "--jobs", 1) as server:
        others = [server.member(name) for name in "abcd"]
        for client in others[:3]:
            client.upload(SLEEPY_BUILD, "bot.zip")
        others[3].upload(SLOW)

        def statuses():
            return [client.api(f"submissions/{n}")["status"] for n, client in enumerate(others, 1)]

        wait_until(lambda: statuses() == ["checking"] * 4)
        honest = zipped({"bot.py": bot_source(), "bot.yaml": "build: [touch, done]"})
        assert server.member("honest").submit(honest, "bot.zip")["status"] == "accepted"
        assert statuses() == ["checking"] * 4


def test_a_person_has_one_table_with_entries_and_the_greediest_loses_theirs(table, bot):
    hog = bot(bot_source(top="HELD = bytearray(b'x') * (150 << 20)"))
    bots = {"hog": Resolver(table.copies).resolve(str(hog)).entrant}
    samples = ["sample:greedy", "sample:random"]
    with closing(Lobby(table.runner, Conditions(), memory=700 << 20)) as lobby:
        visitor = lobby.find(lobby.open(samples, {}, "classic", "an address"))
        first = lobby.open(["hog", "sample:greedy"], bots, "classic", 1)
        wait_until(lambda: lobby.find(first).turn and visitor.turn)
        greedy = lobby.find(lobby.open(["hog"] * 7, bots, "classic", 1))
        with pytest.raises(NotFound):
            lobby.find(first)
        wait_until(lambda: not greedy.is_running)
        assert "share of the memory" in greedy.why_closed and visitor.turn


@pytest.mark.parametrize("erased", ["ada", "bea"], ids=["the bot's author", "the person"])
def test_erasing_ends_the_tables_that_they_are_at(serve, arena, erased):
    server = serve()
    server.member("ada").submit()
    bea = server.member("bea")
    before = set(children())
    assert bea.send_form("/play/new", opponent=["ada", "ada"], rules="open").status_code == 303
    wait_until(lambda: bea.get("/play/state").json()["turn"])
    [referee] = set(children()) - before
    family = [referee, *descendants(referee)]
    arena("erase", erased, "--yes")
    wait_until(lambda: not any(map(alive, family)), 10)
    assert bea.get("/play/state").status_code == 404


def test_a_table_that_is_refused_costs_a_person_none_of_theirs(table, monkeypatch):
    bots = {"own": Resolver(table.copies).resolve("sample:lowest").entrant}
    samples = ["sample:greedy", "sample:random"]
    monkeypatch.setattr("arena.human_play.lobby._MOST_WITH_ENTRIES", 1)
    with closing(Lobby(table.runner, Conditions())) as lobby:
        lobby.open(["own", "own"], bots, "classic", 2)
        keys = [lobby.open(samples, {}, "classic", 1) for _ in range(2)]
        with pytest.raises(OverQuota):
            lobby.open(["own", "own"], bots, "classic", 1)
        assert all(lobby.find(key).is_running for key in keys)
        assert lobby.open(["own", "own"], bots, "classic", 2)
