"""Who may sit down on the ladder, beside bots that are slow or may be."""

import pytest

from arena.competition.worker.conduct import Conduct
from arena.competition.worker.free_players import Seated, free_players
from arena.records import SeatSummary, Summary, Usage
from arena.results.standings.of_ladder import label

QUICK = [label(f"quick {number}", 1) for number in range(6)]
SLOW, NEW, OTHER = (label(name, 1) for name in ("slow", "new", "other"))


def match(forfeit=False, **ms):
    seats = [
        SeatSummary(name, 1, 0, 0, forfeit, 0, 0, Usage(100, each / 100), 1)
        for name, each in ms.items()
    ]
    return Summary(1, 1, 1, 1, 0, tuple(seats))


def free(*tables):
    conduct = Conduct(4)
    conduct.note_times(match(slow=9000, **{f"quick {number}": 10 for number in range(6)}))
    seated = [Seated(players, players, is_slow) for players, is_slow in tables]
    return free_players([*QUICK, SLOW, NEW, OTHER], seated, conduct, 2, now=0)


@pytest.mark.parametrize(
    ("ms", "slow"),
    [
        ({"a": 10, "b": 20, "c": 20, "d": 900}, ["d"]),
        ({"a": 10, "b": 8000, "c": 9000, "d": 20_000}, []),
    ],
)
def test_a_bot_is_slow_only_beside_the_others(ms, slow):
    conduct = Conduct(4)
    conduct.note_times(match(**ms))
    conduct.compare_speeds([label(name, 1) for name in ms])
    assert [name for name in ms if conduct.is_slow(label(name, 1))] == slow


def test_only_bots_that_are_known_to_be_quick_fill_anothers_table():
    assert free() == ([*QUICK, SLOW, NEW, OTHER], QUICK)


def test_a_slow_bot_and_a_new_one_have_one_table_each():
    found = free(([SLOW, *QUICK[:3]], True), ([NEW, *QUICK[:3]], False))
    assert found == ([*QUICK, OTHER], QUICK)


def test_of_two_new_bots_at_a_slow_table_each_may_have_a_second():
    together = ([NEW, OTHER, *QUICK[:2]], True)
    assert {NEW, OTHER} <= set(free(together).for_own_table)
    assert not {NEW, OTHER} & set(free(together, together).for_own_table)


@pytest.mark.parametrize(("newcomers", "others"), [(2, [NEW, OTHER]), (4, []), (5, [])])
def test_when_slow_newcomers_fill_the_slow_lane_the_quick_play_on(newcomers, others):
    tables = [([label("newcomer", number), *QUICK[:3]], True) for number in range(newcomers)]
    assert free(*tables) == ([*QUICK, *others], QUICK)


def test_an_erasure_takes_no_other_bot_off_the_bench():
    conduct = Conduct(4)
    for _ in range(8):
        conduct.note_forfeits(match(forfeit=True, ada=1, adam=1))
    conduct.forget(["ada"])
    assert [conduct.mostly_forfeits(label(name, 1)) for name in ("ada", "adam")] == [False, True]
