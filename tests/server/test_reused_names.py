"""A bot is erased and another takes its name, both between two of the worker's looks at the store.

The tests take the worker's steps themselves, so that it can never see the name go.
"""

from contextlib import closing

import pytest
from harness import bot_source, wait_until
from servers import QUICK, forfeiter

from arena.competition.boards import Boards
from arena.competition.ladder_setup import enter_active_versions, set_up_ladder
from arena.competition.tables import Tables
from arena.competition.work import Work
from arena.events.event_file import read_event_file
from arena.pools.local import LocalPool
from arena.pools.runner import Runner
from arena.store.database import Database
from arena.store.frozen import FrozenCopies
from arena.store.home import BOTS
from arena.store.ladder import ladder_event

pytestmark = pytest.mark.slow
NAME = "reused"


class Ladder:
    def __init__(self, arena, pool):
        spec, self.report = read_event_file(arena.write("term.yaml", QUICK)), {}
        self.arena, self.database = arena, Database(arena.home, write=True)
        runner = Runner(pool, FrozenCopies(arena.home / BOTS, durable=True), True, [arena.home])
        set_up_ladder(spec, runner, self.database, print)
        work = Work(arena.home, spec, runner, None, print, self.report.update)
        self.event = ladder_event(self.database)
        self.tables, self.boards = Tables(work), Boards(work)

    def submit(self, source):
        self.arena("submit", self.arena.write("bot.py", source), "--name", NAME)
        enter_active_versions(self.database)

    def reuse_the_name(self):
        self.arena("erase", NAME, "--yes")
        self.submit(bot_source("print('the newcomer')"))

    def play_until(self, condition):
        return wait_until(lambda: self.tables.step() or condition())

    def matches(self):
        return self.event.latest(1000, 1000, NAME)

    def rated(self):
        self.boards.step()
        return {row.bot: row.tables for row in self.report["live"].standings.rows}


@pytest.fixture
def ladder(arena):
    with closing(LocalPool(1)) as pool:
        yield Ladder(arena, pool)


def test_the_newcomer_is_not_benched_for_the_others_forfeits(ladder):
    ladder.submit(forfeiter())
    ladder.play_until(lambda: NAME in ladder.report["forfeiting"])
    ladder.reuse_the_name()
    ladder.play_until(ladder.matches)
    assert NAME not in ladder.report["forfeiting"]


@pytest.mark.parametrize("played", [2, 4], ids=["its code is missed", "it is ready to store"])
def test_a_table_in_play_is_not_stored_as_the_newcomers(ladder, played):
    def far_enough():
        return [
            future
            for future, table in ladder.tables._playing.items()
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
