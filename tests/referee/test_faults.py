"""Each bot in bots/faulty says in its first line what should become of it."""

import re

import pytest
from harness import BOTS, bot_source, kinds, printed

from arena.referee.faults import plain_move
from swoop import Deal, Move, Rules


@pytest.mark.parametrize("path", sorted((BOTS / "faulty").glob("*.py")), ids=lambda path: path.stem)
def test_a_faulty_bot_gets_its_fault_and_the_others_finish(table, path):
    expected = re.match(r'"""(\w+) x(\d) ([\w ]+): (.*)"""', path.read_text())
    kind, times, fate, words = expected.groups()
    outcome = table.play(path, turn_ms=60, bank_ms=40, start_ms=500)
    record = outcome.record
    assert kinds(outcome) == [kind] * int(times)
    assert {fault.seat for fault in record.faults} == {0}
    assert words in record.faults[0].detail
    if fate == "forfeit":
        assert record.forfeits == (0,) and record.places[0] == 3
    else:
        assert record.forfeits == ()
    assert max(record.totals) >= record.rules.target


def test_the_referee_makes_the_plain_move_for_a_bot_at_fault(table):
    record = table.play(BOTS / "faulty" / "raises.py").record
    deal = Deal(record.rules, record.deals[0].cards)
    for seat, move in record.deals[0].steps():
        assert seat != 0 or move == plain_move(deal.legal, record.rules)
        deal.step(move)
    assert deal.over


@pytest.mark.parametrize(
    ("legal", "plain"), [("3 9 99 T * flip", "99"), ("T * flip", "T"), ("flip pickup", "flip")]
)
def test_the_plain_move(legal, plain):
    assert plain_move([Move.parse(word) for word in legal.split()], Rules()) == Move.parse(plain)


def test_every_seat_may_forfeit(table):
    assert table.play(*[BOTS / "faulty" / "exits.py"] * 3).record.places == (1, 1, 1)


def test_strikes_sets_how_many_are_allowed(table):
    slips = BOTS / "faulty" / "slips_once.py"
    assert table.play(slips, strikes=0).record.forfeits == (0,)
    assert table.play(slips, strikes=1).record.forfeits == ()


def test_nothing_after_the_end_is_a_fault(table, bot):
    source = bot_source() + (
        "    def observe(self, event):\n"
        "        if isinstance(event, Scored):\n"
        "            raise RuntimeError('sore loser')\n"
    )
    outcome = table.play(bot(source))
    assert kinds(outcome) == []
    assert "sore loser" in printed(outcome)


def test_the_last_lines_before_a_fault_are_kept(table, bot):
    chatty = "print('x' * 3000); print('about to fail', self.turn); assert self.turn != 5"
    outcome = table.play(bot(bot_source(chatty)))
    log = printed(outcome)
    assert "about to fail 5\n" in log and "about to fail 6\n" not in log
    assert log.count("bytes left out") == 2 and len(log) < 16 * 1024 + 100
