"""A class, bots of known strength, and a pool that makes their records without playing."""

from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

from harness import bot_source

from arena.bots.samples import sample
from arena.records import DealRecord, Fault, Outcome, Protection, Record, SeatRecord, Usage
from arena.store.frozen import content_hash
from swoop import Rules
from swoop.dealer import deal_cards

# Each founder stays in their team while it lasts, so that it is plain which team is which.
FOUNDERS = {"Reds": "ann", "Blues": "bob"}
NAMESAKES = ("dan", "eve")
PEOPLE = (*FOUNDERS.values(), "cat", *NAMESAKES)
WORTH = {"good": 5, "fair": 3, "weak": 0, "big good": 5, "big fair": 3, "big weak": 0}
CODES = [*WORTH, "broken"]
BIG_THAT_FIT = 2  # in an author's storage of 1 MB, beside all of the others
SOURCES = {
    code: bot_source(top=f"# {code} {'.' * 400_000 * ('big' in code)}").encode() for code in CODES
}
CODE_OF = {content_hash({"bot.py": source}): code for code, source in SOURCES.items()}
BASELINES = """
  - {name: easy, bot: "sample:random", ranked: false, marks: 3}
  - {name: hard, bot: "sample:greedy", ranked: false, marks: 2}
"""
_POINTS = {0: 50, "easy": 40, 3: 30, "hard": 20, 5: 10}  # by worth or by name; the fewest win
_SAMPLE = cache(sample)


class StandInPool:
    size = capacity = 1

    def __init__(self):
        self.meanwhile = None  # it is called once, as the next match begins
        self.dealt = []  # the code and the secret of each match of a benchmark

    def submit(self, plan, priority=0):
        if meanwhile := self.meanwhile:
            self.meanwhile = None
            meanwhile()
        codes = [CODE_OF.get(seat.program.hash) for seat in plan.seats]
        if plan.extent == "match" and any(seat.name == "easy" for seat in plan.seats):
            self.dealt += [(code, plan.secret) for code in codes if code]
        future = Future()
        future.set_result(Outcome(_record(plan, codes), ((),) * len(codes), Protection("none")))
        return future

    def is_in_slow_lane(self, future):
        return False

    def close(self):
        pass


@cache
def _cards(players):
    return deal_cards(b"any", 0, players, Rules())


def _record(plan, codes):
    seats = list(zip(plan.seats, codes, strict=True))
    totals = tuple(_POINTS.get(WORTH.get(code, seat.name), 60) for seat, code in seats)
    broken = tuple(at for at, code in enumerate(codes) if code == "broken")
    return Record(
        match=plan.match,
        table=plan.table,
        round=plan.round,
        rules=plan.rules,
        seats=tuple(
            SeatRecord(seat.name, seat.program.hash, 0, 0, Usage(), seat.version)
            for seat in plan.seats
        ),
        deals=() if broken else (DealRecord(0, _cards(len(codes)), "", totals, False),),
        totals=totals,
        places=tuple(1 + sorted(totals).index(total) for total in totals),
        faults=tuple(Fault(at, 0, 0, "startup", "It is broken.") for at in broken),
        forfeits=broken,
    )


@contextmanager
def short_cuts():
    """Leave out what is slow, and has nothing to do with what counts."""
    with (
        patch("arena.course.gradebook.find_copies", lambda *_: {}),
        patch("arena.course.gradebook.stored_fingerprint", lambda *_: b""),
        patch("arena.course.importing.point_out_copies", lambda *_: None),
        patch("arena.bots.submit.point_out_copies", lambda *_: None),
        patch("arena.pools.runner.require_runnable", lambda *_: None),
        patch("arena.bots.entry_check.unmet_requirements", lambda *_: []),
        patch("arena.bots.resolve.sample", _SAMPLE),
    ):
        yield
