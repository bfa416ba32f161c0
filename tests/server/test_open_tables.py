"""What a person's table sends, who may sit with whom, and what it leaves behind."""

import os
import re
from contextlib import closing
from html import unescape

import pytest
from harness import bot_source, wait_until
from processes import alive, children, descendants
from servers import QUICK, Server

from arena.errors import Conflict, Invalid, NotFound, OverQuota
from arena.human_play import lobby
from arena.human_play.lobby import Lobby
from arena.records import Conditions
from arena.results.name_parts import name_parts
from arena.results.replay.playback import frames
from swoop import Rules
from swoop.cards import write_cards

TWO = ["sample:greedy", "sample:counter"]


def test_it_sends_only_what_the_seat_may_know(table):
    with closing(Lobby(table.runner, Conditions(Rules.preset("open", target=1)))) as tables:
        sitting = tables.find(tables.open(TWO, {}, "house", "an address"))
        while turn := wait_until(lambda: sitting.turn or sitting.record) and sitting.turn:
            with pytest.raises(Invalid):
                sitting.move(turn["id"], "KKKKKKKKKK")
            sitting.move(turn["id"], turn["hint"])
            with pytest.raises(Conflict):
                sitting.move(turn["id"], turn["hint"])
        assert sitting.names == ["You", "West", "East"] and not sitting.record.faults
        for sent, true in zip(sitting.frames, frames(sitting.record), strict=True):
            hands, _, mystery = zip(*(seat.split(" ") for seat in sent["seats"]), strict=True)
            assert hands == (
                write_cards(true.cards[0].hand),
                *("?" * len(c.hand) for c in true.cards[1:]),
            )
            assert re.fullmatch("[?-]+", "".join(mystery)) and sent["totals"] == true.totals
            assert sent.get("dealt", sent["seats"]) == sent["seats"]
            assert "cards" not in sent or sent["cards"] == sent["seats"][sent["seat"]]


def test_tables_are_limited_and_an_idle_one_leaves_no_process(table, monkeypatch):
    monkeypatch.setattr(lobby, "MOST_TABLES", 1)
    before = set(children())
    with closing(Lobby(table.runner, Conditions(), idle=0.2)) as tables:
        sitting = tables.find(key := tables.open(TWO, {}, "classic", "an address"))
        sitting.last_used += 600
        with pytest.raises(OverQuota):
            tables.open(TWO, {}, "classic", "another")
        wait_until(lambda: sitting.turn)
        [referee] = set(children()) - before
        family = [referee, *descendants(referee)]
        assert len(family) >= 4 and os.getpriority(os.PRIO_PROCESS, family[-1]) >= 10
        sitting.last_used -= 600
        wait_until(lambda: not any(map(alive, family)), 10)
        with pytest.raises(NotFound):
            tables.find(key)
        assert tables.open(TWO, {}, "classic", "another")


@pytest.mark.slow
def test_the_ladders_bots_are_for_those_who_are_signed_in(arena):
    with Server(arena, QUICK, "--jobs", 1) as server:
        ada, visitor = server.member("ada"), server.visitor
        ada.submit(
            bot_source("print('PRIVATE'); assert self.turn > 1 or len(view.seats) == 4, 'PRIVATE'")
        )
        form = {"opponent": ["ada", "sample:random"], "rules": "open"}
        assert [one.send_form("/play/new", **form).status_code for one in (visitor, ada)] == [
            400,
            303,
        ]
        for _ in range(3):
            turn = wait_until(lambda: ada.get("/play/state").json()["turn"])
            assert (
                ada.send_form("/play/move", turn=turn["id"], move=turn["hint"]).status_code == 200
            )
        state = ada.get("/play/state?next=1")
        assert state.json()["names"] == ["You", "ada", "East"] and "PRIVATE" not in state.text
        assert (
            ada.get("/play/replay.js").status_code == visitor.get("/play/state").status_code == 404
        )
        family = descendants(server.process.pid)
    wait_until(lambda: not any(map(alive, family)), 5)


def test_the_parts_of_a_name_that_tell_it_from_others():
    names = [
        "Lab Group Seventeen A",
        "Lab Group Seventeen B",
        "Lab Group Eighteen A",
        "Team 12 of us",
        "Team 13 of us",
    ]
    assert name_parts(names[0], names) == [("Lab Group ", False), ("Seventeen ", True), ("A", True)]
    assert name_parts(names[3], names) == [("Team ", False), ("12 ", True), ("of us", False)]
    assert name_parts("a - b  c", names) == [("a - b  c", False)]


def test_the_next_table_is_offered_as_the_last_was_set(serve):
    visitor = serve().visitor
    rivals = ["sample:random", "sample:random", "sample:greedy"]

    def chosen(page):
        return re.findall(r'<option value="([^"]+)" selected', page.text)

    assert chosen(visitor.get("/play/new")) == ["classic", *TWO]
    visitor.send_form("/play/new", opponent=rivals, rules="open")
    again = unescape(re.search(r'href="([^"]+)">Play again', visitor.get("/play").text)[1])
    left = visitor.send_form("/play/leave").headers["location"]
    refused = visitor.send_form("/play/new", opponent=[*rivals, "nobody"], rules="open")
    assert refused.status_code == 400
    for page in (visitor.get(again), visitor.get(left), refused):
        assert chosen(page) == ["open", *rivals]
    assert chosen(visitor.get("/play/new?rules=none&opponent=nobody")) == ["classic", *TWO]
