"""A ladder's matchmaking and ratings, by seeded simulation."""

from collections import Counter
from statistics import fmean

import pytest
from ladders import SimulatedLadder, coverage, drift, term

from arena.results.standings import of_ladder
from arena.results.standings.of_ladder import label, ladder_ratings
from arena.scheduling.matchmaking import ENOUGH


def settled(bots, tables):
    ladder = SimulatedLadder(1)
    for number in range(bots):
        ladder.upload(f"bot {number}", 1000 + 30 * number)
    ladder.play(tables, fit_every=100)
    return ladder


def test_nobody_starves_while_one_author_uploads_without_end():
    ladder = settled(30, 100)
    for _ in range(60):
        ladder.upload("eager", 2500)
        ladder.play(5, fit_every=100)
    last = {}
    waits = []
    for number, table in enumerate(ladder.tables):
        assert len(set(table)) == 4
        waits += [number - last.get(name, 0) for name in table]
        last |= dict.fromkeys(table, number)
    assert len(last) == 35 and max(*waits, *(400 - at for at in last.values())) <= 5 * 35


def test_the_same_code_again_keeps_its_record_and_its_place_in_the_queue():
    ladder = settled(8, 60)
    before = ladder.rows()["bot 3"]
    ladder.upload("bot 3", 2000)
    assert "bot 3" not in ladder.rows()
    ladder.upload("bot 3", None, content=before.hash)
    after = ladder.rows()["bot 3"]
    assert (after.version, after.elo, after.tables) == (3, before.elo, before.tables)
    ladder.upload("copier", None, content=before.hash)
    ladder.play(4)
    assert sum("copier" in table for table in ladder.tables[60:]) >= 3
    assert ladder.rows()["copier"].tables <= 4


def test_each_version_says_whether_its_rating_is_provisional():
    ladder = settled(1, 60)
    ladder.upload("bot 0", 1500)
    ladder.play(3)
    rows = ladder_ratings("ladder", ladder.tally, ladder.house, ladder.versions, ()).by_label
    assert [rows[label("bot 0", version)].provisional for version in (1, 2)] == [False, True]


def test_neighbours_even_out_and_it_rests_until_there_is_something_new():
    ladder = settled(2, 10_000)
    assert min(row.tables for row in ladder.rows().values()) == ENOUGH
    before = Counter(pair for t in ladder.tables for pair in zip(t, t[1:] + t[:1], strict=True))
    assert max(abs(times - before[pair[::-1]]) for pair, times in before.items()) <= 3
    assert ladder.play(1) == 0
    ladder.upload("new", 1500)
    assert ladder.play(1) == 1


@pytest.mark.slow
def test_the_intervals_cover():
    assert 0.93 <= coverage(map(term, range(20))) <= 0.98


@pytest.mark.slow
@pytest.mark.parametrize("flood", [1000, 2000])
def test_ratings_do_not_drift(flood):
    assert abs(fmean(drift(seed, flood) for seed in range(4))) < 15


def test_a_large_ladder_has_ranges_for_each_active_version_and_the_one_before(monkeypatch):
    ladder = term(1, authors=3, uploads=12)

    def fitted():
        return ladder_ratings("ladder", ladder.tally, ladder.house, ladder.versions, ())

    small = fitted()
    monkeypatch.setattr(of_ladder, "MOST_RANGES", 10)
    large = fitted()
    for one, other in zip(small.standings.rows, large.standings.rows, strict=True):
        assert (other.bot, other.elo) == (one.bot, pytest.approx(one.elo, abs=0.1))
        assert other.elo_high == pytest.approx(one.elo_high, abs=5)
    active = {row.bot: row.version or 0 for row in large.standings.rows}
    for player, row in large.by_label.items():
        bot, version = player.split("\n")
        is_recent = int(version) >= active[bot] - 1
        had_range = small.by_label[player].interval() != "-"
        assert (row.interval() != "-") == (had_range and is_recent), player
    assert len(large.by_label) > 4 + 2 * 3
