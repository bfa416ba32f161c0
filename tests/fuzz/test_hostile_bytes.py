"""The parser and the decoder, on known hostile inputs and under a short fuzz."""

import subprocess
import sys
from pathlib import Path

import pytest
import targets
from hypothesis import given
from hypothesis import strategies as st

from arena.referee.faults import BotFault
from arena.referee.replies import read_reply
from swoop import IllegalMove, Move, Rank

PLAY = '{"type":"move","id":%s,"move":{"kind":"play","rank":%s,"hand":%s,"face_up":0}}'


@pytest.mark.parametrize(
    "text",
    [
        *(PLAY % (1, 7, count) for count in ("NaN", "1e999", "1.0", "true", '"1"', "null")),
        PLAY % (1, 7, "9" * 5000),
        PLAY % ("true", 7, 1),
        PLAY % (1, "true", 1),
        PLAY % (1, "7.0", 1),
        '{"type":"move","id":1,"move":{"kind":"play","rank":7}}',
        '{"type":"move","id":1,"move":{"kind":"dance"}}',
        '{"type":"move","id":1}',
        '{"type":"error","id":1,"message":"\\ud800"}',
        '{"type":"error","id":1,"message":"\xff"}',
        '{"type":"\xff","id":1}',
        '{"type":"ready","id":0} trailing',
        '{"x":' + '{"x":' * 12_000,
        "[]",
        "",
    ],
    ids=lambda text: text[-40:],
)
def test_hostile_json_is_a_protocol_fault(text):
    with pytest.raises(BotFault) as raised:
        read_reply(text.encode("latin-1"))
    assert raised.value.kind == "protocol"


@pytest.mark.parametrize(("rank", "hand"), [(99, 1), (-1, 1), (7, -1), (7, 10**18), (10**30, 1)])
def test_a_well_formed_play_of_impossible_numbers_is_only_illegal(rank, hand):
    with pytest.raises(IllegalMove):
        targets.GAME.copy().step(read_reply((PLAY % (1, rank, hand)).encode()).move)


def test_of_a_rank_that_is_given_twice_the_last_counts():
    move = read_reply((PLAY % (1, '0,"rank":1', 9)).encode()).move
    assert move.rank is Rank.ACE
    with pytest.raises(IllegalMove, match=r"aces? in your hand"):
        targets.GAME.copy().step(move)


def test_unknown_fields_are_ignored():
    text = b'{"id":1,"note":[1],"move":{"rank":null,"kind":"flip"},"type":"move"}'
    assert read_reply(text).move == Move.parse("flip")


@given(st.binary())
def test_any_bytes(data):
    targets.zmtp(data)
    targets.lines(data)
    targets.reply(data)


@pytest.mark.slow
@pytest.mark.parametrize("target", targets.SEEDS)
def test_a_short_fuzz_finds_nothing(tmp_path, target):
    words = [sys.executable, Path(__file__).with_name("fuzz.py"), target, "-runs=50000", "-seed=1"]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout + done.stderr[-3000:]
    assert "Done 50000 runs" in done.stderr
