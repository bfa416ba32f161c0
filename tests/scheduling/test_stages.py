"""Stages and knockouts, through the real formats and cuts, with simulated matches."""

from collections import Counter

import pytest
from msgspec.structs import replace
from simulated import Simulated

from arena.events.spec import EventSpec, StageSpec
from arena.events.verify import wrong_fields
from arena.scheduling.grouping import table_sizes
from arena.scheduling.knockout import going_through, seed_tables
from swoop import Rules


def by_seed(seating):
    return list(map(int, seating))


def against_seed(seating):
    return [-int(name) for name in seating]


def level(seating):
    return [1] * len(seating)


def staged(*stages, **more):
    return EventSpec(stages=tuple(StageSpec(**stage) for stage in stages), **more)


@pytest.mark.parametrize("size", range(3, 9))
def test_a_knockout_of_any_field_ends_at_one_table_with_the_best_seeds(size):
    for bots in [*range(size, 27), 60]:
        spec = EventSpec(format="knockout", table_size=size, duplicate=False)
        event = Simulated(spec, bots, 1, by_seed).play()
        assert event.order()[0] == "0"
        assert set(event.planned) == {len(list(event.summaries()))}
        for number, left in enumerate(event.fields(), 1):
            tables = [table.seating for table in event.tables() if table.round == number]
            assert {int(name) for table in tables for name in table} == set(range(left))
            assert all(3 <= len(table) <= 8 for table in tables)
            assert Counter(tables) == Counter(table[::-1] for table in tables)
            assert len(tables) == 2 or not any({"0", "1"} <= set(table) for table in tables)
        assert len(tables) == 2


@pytest.mark.parametrize(("bots", "size"), [(7, 4), (9, 4), (13, 4), (11, 5), (13, 6), (22, 7)])
def test_the_top_seeds_get_the_tables_that_are_easier_to_leave(bots, size):
    tables = sorted(seed_tables(table_sizes(bots, size)))
    chances = [going_through(len(table)) / len(table) for table in tables]
    assert chances == sorted(chances, reverse=True) and chances[0] > chances[-1]


def test_results_beat_seeds_and_seeds_settle_a_level_table():
    spec = EventSpec(format="knockout")
    assert Simulated(spec, 16, 1, against_seed).play().order()[0] == "15"
    assert Simulated(spec, 16, 1, level).play().order() == list(map(str, range(16)))


def test_a_disqualified_bot_does_not_go_through_a_knockout():
    event = Simulated(EventSpec(format="knockout"), 8, 1, by_seed).play(1)
    event.out.add("0")
    assert set(event.play().last_table().seating) == {"1", "2", "3", "4"}


def test_any_formats_follow_each_other_and_keep_the_best():
    spec = staged(
        {"rounds": 2},
        {"format": "swiss", "keep": 10, "rounds": 3},
        {"format": "knockout", "keep": 8},
        {"format": "gauntlet", "keep": 5, "rounds": 2, "table_size": 3},
    )
    event = Simulated(spec, 13, 1, by_seed).play()
    assert [set(map(int, cut.field)) for cut in event.cuts()[:2]] == [{*range(13)}, {*range(10)}]
    assert [len(cut.field) for cut in event.cuts()] == [13, 10, 8, 5]
    assert all("0" in table.seating for table in event.tables() if table.stage == 4)
    assert set(event.planned) == {len(list(event.summaries()))}


@pytest.mark.parametrize(("carry", "winner"), [(True, "0"), (False, "3")])
def test_carry_says_whether_earlier_results_count(carry, winner):
    event = Simulated(
        staged({"rounds": 8}, {"keep": 4, "rounds": 2, "carry": carry}), 6, 1, by_seed
    )
    event.play(1)._places = against_seed
    order = event.play().order()
    assert order[0] == winner and order[4:] == ["4", "5"]


def test_a_tie_at_the_cut_goes_by_a_lot_that_the_seed_fixes():
    def kept(seed):
        return Simulated(staged({"rounds": 1}, {"keep": 3}), 7, seed, level).play(2).cuts()[1].field

    assert kept(1) == kept(1) and len({kept(seed) for seed in range(6)}) > 3


def test_a_disqualification_counts_at_the_next_cut_and_not_at_the_last():
    spec = staged({"rounds": 2}, {"keep": 5, "rounds": 2}, {"rounds": 2}, {"keep": 3, "rounds": 2})
    event = Simulated(spec, 7, 1, by_seed).play(2)
    event.out.add("0")
    assert ["".join(cut.field) for cut in event.play().cuts()[1:]] == ["01234", "1234", "123"]
    assert event.order() == list("123456")


def test_an_event_ends_when_too_few_are_left_for_a_table():
    event = Simulated(staged({"rounds": 1}, {"keep": 3}), 4, 1).play(1)
    event.out.update("01")
    assert len(event.play().cuts()) == 1 and event.planned[-1] == 4


@pytest.mark.parametrize(("decks", "field"), [(None, 6), (2, 7)])
def test_a_disqualified_bot_keeps_a_seat_only_if_the_decks_need_it(decks, field):
    swiss = {"format": "swiss", "rounds": 1}
    event = Simulated(staged(swiss, swiss, table_size=5, rules=Rules(decks=decks)), 7, 1)
    event.play(1).out.add("0")
    assert len(event.play().cuts()[1].field) == field


def test_a_knockout_is_checked_by_who_was_disqualified_at_each_round():
    event = Simulated(EventSpec(format="knockout"), 16, 1, by_seed).play(1)
    event.out.add("0")
    event.play().out.clear()
    assert "0" not in event.last_table().seating and not list(wrong_fields(event))
    event._tables[:] = [replace(table, disqualified=()) for table in event.tables()]
    assert list(wrong_fields(event)) == ["round 2"]


@pytest.mark.parametrize("first", ["round-robin", "swiss", "knockout"])
@pytest.mark.parametrize("second", ["round-robin", "knockout"])
def test_an_unranked_bot_takes_nobodys_place_at_a_cut(first, second):
    def finalists(unranked):
        spec = staged({"format": first}, {"format": second, "keep": 4})
        event = Simulated(spec, 12, 1, by_seed)
        event.settings = replace(event.settings, unranked=unranked)
        return set(event.play().cuts()[1].field)

    assert {"0", "1"} <= finalists(())
    assert len(found := finalists(("0", "1"))) == 4 and not {"0", "1"} & found


def test_an_unranked_bot_puts_nobody_out_of_a_knockout():
    event = Simulated(EventSpec(format="knockout"), 16, 1, by_seed)
    event.settings = replace(event.settings, unranked=("0",))
    later = [table.seating for table in event.play().tables() if table.round > 1]
    assert later and not any("0" in seating for seating in later)
