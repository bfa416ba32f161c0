"""A record may end before its match does: a try's has one deal, whatever the target."""

import pytest
from harness import bot_source
from msgspec.structs import replace

from arena.results.exports import export_record
from arena.results.replay.playback import frames, play_back
from arena.results.replay.seat_log import seat_log
from arena.site.replays import replay_script
from swoop import Rules, read_decisions


@pytest.fixture(scope="module")
def outcome(table, tmp_path_factory):
    path = tmp_path_factory.mktemp("short") / "talker.py"
    path.write_text(bot_source("print(self.turn)"))
    plan = replace(table.plan(path, rules=Rules()), extent="first deal")
    outcome = table.runner.pool.submit(plan).result()
    assert len(outcome.record.deals) == 1 and max(outcome.record.totals) < Rules().target
    return outcome


def moves(record):
    return [move for _, move in record.deals[0].steps()]


def test_it_plays_back_to_its_last_move(outcome):
    assert [moment.move for moment in play_back(outcome.record)] == moves(outcome.record)


def test_its_last_frame_is_the_score(outcome):
    *_, last = frames(outcome.record)
    assert last.scored.points == last.totals == outcome.record.totals
    assert replay_script(outcome.record).startswith(b"showReplay(")


def test_its_log_has_every_turn(outcome):
    turns = sum(seat == 0 for seat, _ in outcome.record.deals[0].steps())
    log = seat_log(outcome.record, 0, outcome.logs[0], positions=True)
    assert [int(entry.text) for entry in log.entries] == list(range(1, turns + 1))


def test_its_decisions_are_under_the_real_rules(outcome):
    decisions = list(read_decisions([dict(export_record("", outcome.record))]))
    assert [move for _, move in decisions] == moves(outcome.record)
    assert {view.rules for view, _ in decisions} == {Rules()}


def test_nobody_wins_it_unless_it_reached_the_target(outcome):
    assert b'"result":null' in replay_script(outcome.record)
    ended = replace(outcome.record, rules=Rules(target=1))
    assert b'"winners":[' in replay_script(ended)
