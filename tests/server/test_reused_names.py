"""A bot is erased and another takes its name, both between two of the worker's looks at the store.

The tests take the worker's steps themselves, so that it can never see the name go.
"""

import pytest
from harness import bot_source
from servers import forfeiter

from arena.store.events import find_ladder

pytestmark = pytest.mark.slow
NAME = "reused"


class Ladder:
    def __init__(self, server):
        self.server = server
        self.arena = server.arena
        self.event = find_ladder(server.database)

    @property
    def report(self):
        return self.server.reporter.report

    def submit(self, source):
        self.arena("submit", self.arena.write("bot.py", source), "--name", NAME)

    def reuse_the_name(self):
        self.arena("erase", NAME, "--yes")
        self.submit(bot_source("print('the newcomer')"))

    def play_until(self, condition):
        return self.server.until(condition, self.server.matches)

    def matches(self):
        return self.event.latest(1000, 1000, NAME)

    def rated(self):
        self.server.ratings.step()
        return {row.bot: row.tables for row in self.report.live.standings.rows}


@pytest.fixture
def ladder(serve):
    return Ladder(serve())


def test_the_newcomer_is_not_benched_for_the_others_forfeits(ladder):
    ladder.submit(forfeiter())
    ladder.play_until(lambda: NAME in ladder.report.forfeiting)
    ladder.reuse_the_name()
    ladder.play_until(ladder.matches)
    assert NAME not in ladder.report.forfeiting


@pytest.mark.parametrize("played", [2, 4], ids=["its code is missed", "it is ready to store"])
def test_a_table_in_play_is_not_stored_as_the_newcomers(ladder, played):
    def far_enough():
        return [
            future
            for future, table in ladder.server.matches._in_play.items()
            if NAME in [seat.name for seat in table.seats] and len(table.outcomes) == played - 1
        ]

    ladder.submit(bot_source("print('the erased')"))
    ladder.play_until(far_enough)[0].result()
    ladder.reuse_the_name()
    ladder.play_until(ladder.matches)
    printed = ladder.arena("logs", NAME, "--event", "ladder").stdout
    assert "the newcomer" in printed and "the erased" not in printed


def test_the_newcomer_has_a_rating_and_a_history_of_its_own(ladder):
    ladder.submit(bot_source())
    ladder.play_until(lambda: len(ladder.matches()) >= 12)
    assert ladder.rated()[NAME] >= 3
    ladder.reuse_the_name()
    assert NAME not in ladder.rated()
    ladder.play_until(ladder.matches)
    tables = len(ladder.matches()) // 4
    assert ladder.rated()[NAME] == tables
    assert [point.tables for point in ladder.event.history(NAME, 1000, 10)] == [tables]
