"""Review a bot's moves, from fresh deals or a stored event, on all cores."""

import dataclasses
import os
import signal
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.lineup import Lineup
from arena.bots.resolve import ResolvedBot, Resolver
from arena.errors import CheckFailed, Invalid, MachineTrouble, NotFound, Remedy
from arena.events.advise import Show, advise
from arena.events.plans import seating_of
from arena.events.trials import Trial
from arena.pools.runner import Runner
from arena.records import Conditions, CostlyMove, Entrant, Record
from arena.referee.cores import usable_cores
from arena.results.review.candidates import candidates
from arena.results.review.choices import Choice
from arena.results.review.habits import Review, costly_moves, review
from arena.results.review.rules import RuleSet
from arena.store.match_log import MatchLog
from swoop import Rules
from swoop.messages import Limits

RIVAL = "sample:counter"
ADVICE_SECONDS = 300  # of play, for a command
_IDLE_SECONDS = 10  # after which a worker ends, so that none outlives a parent that was killed


class Reviewed(NamedTuple):
    review: Review
    costly: dict[int, list[CostlyMove]]  # by match
    rules: Rules
    seconds: float  # of CPU time in rollouts
    bot: str
    faults: int  # its own, in those matches
    candidates: list[RuleSet] | None = None  # to play; None if it is from before there was advice
    tried: int | None = None  # how many of those were. None until then, or with no code to play
    seats: int = 4
    is_python: bool = True

    def with_advice(self, lineup: Lineup, seed: str, seconds: float, show: Show) -> "Reviewed":
        """The lineup's first bot is the one that was reviewed."""
        worth_trying = self.candidates or []
        advice = advise(lineup, worth_trying, seed, self.review.deals, seconds, show)
        return self._replace(
            review=replace(self.review, advice=advice),
            tried=len(worth_trying),
            is_python=not lineup.entrants[0].program.command,
        )


def can_review() -> bool:
    return find_spec("numba") is not None


def require_numba() -> None:
    if not can_review():
        raise Invalid("A review needs numba. Install it with `pip install --prefer-binary numba`.")


def fresh_matches(lineup: Lineup, seed: str, deals: int, trial: Trial, show: Show) -> list[Record]:
    """Each has new cards, and the first bot moves on a seat."""
    entrants = lineup.entrants
    size = len(entrants)
    plans = (
        replace(
            lineup.plan(seed, entrants[number % size :] + entrants[: number % size], number),
            match=number,
            table=number,
        )
        for number in range(1, deals + 1)
    )
    records = []
    played = 0
    with closing(lineup.runner.play_in_order(plans)) as outcomes:
        for outcome in outcomes:
            trial.keep(outcome)
            records.append(outcome.record)
            played += len(outcome.record.deals)
            show("Playing", min(played, deals), deals)
            if played >= deals:
                break
    return records


def against_the_rival(
    entrant: Entrant, reviewed: Reviewed, limits: Limits, runner: Runner
) -> Lineup:
    """For advice on matches that were played elsewhere. The runner's copies hold the entrant."""
    bot = ResolvedBot(replace(entrant, name=reviewed.bot, broken=None), "archive", Path())
    resolver = Resolver(runner.copies)
    rivals = [resolver.resolve(RIVAL, name=f"{RIVAL} {n}") for n in range(1, reviewed.seats)]
    quicker = dataclasses.replace(
        runner, environment=replace(runner.environment, transport="stdio")
    )
    return Lineup([bot, *rivals], Conditions(reviewed.rules, limits), quicker)


def latest_matches(event: MatchLog, bot: str) -> Iterator[Record]:
    """The latest first. Where the bot has played in several versions, only the last one's."""
    versions = {
        summary.match: seat.version
        for summary in event.summaries()
        for seat in summary.seats
        if seat.name == bot
    }
    latest_first = sorted(versions, reverse=True)
    for match in latest_first:
        if versions[match] == versions[latest_first[0]]:
            yield event.record(match)


def as_it_last_played(event: MatchLog, bot: str) -> Entrant:
    record = next(latest_matches(event, bot))
    return seating_of(event)(event.table(record.table))[bot]


def review_matches(
    records: Iterable[Record],
    bot: str,
    deals: int,
    seed: str,
    jobs: int | None,
    show: Show = lambda doing, done, deals: None,
    niceness: int = 0,
) -> Reviewed:
    """The same seed gives the same answer for any `jobs`."""
    from loky import ProcessPoolExecutor
    from loky.process_executor import TerminatedWorkerError

    shares = list(_shares(records, bot, deals))
    if not shares:
        raise NotFound(f"{bot} has played no match there yet.")
    judged = list[list[Choice]]()
    seconds = 0.0
    workers = ProcessPoolExecutor(
        min(len(shares), jobs or usable_cores()),
        timeout=_IDLE_SECONDS,
        initializer=_prepare_worker,
        initargs=[niceness],
        env={"OPENBLAS_NUM_THREADS": "1"},
    )
    try:
        futures = [workers.submit(_judge, record, bot, count, seed) for record, count in shares]
        show("Judging", 0, sum(count for _, count in shares))
        for future in futures:
            its_deals, its_seconds = future.result()
            judged += its_deals
            seconds += its_seconds
            show("Judging", len(judged), sum(count for _, count in shares))
    except TerminatedWorkerError:
        raise MachineTrouble("A process of the review was killed.", Remedy.FEWER_JOBS) from None
    finally:
        workers.shutdown(wait=False, kill_workers=True)
    if not judged:
        raise CheckFailed(
            f"{bot} made no move of its own, so there is nothing to judge.", Remedy.CHECK_THE_BOT
        )
    taken = [record for record, _ in shares]
    faults = sum(one.seats[fault.seat].name == bot for one in taken for fault in one.faults)
    found = review(judged)
    costly = costly_moves(judged, found.habits)
    first = taken[0]
    return Reviewed(
        found, costly, first.rules, seconds, bot, faults, candidates(judged), seats=len(first.seats)
    )


def _shares(records: Iterable[Record], bot: str, deals: int) -> Iterator[tuple[Record, int]]:
    """Each match with how many of its deals to take.

    A second match with the same cards in the same seat is left out. It would mostly repeat the
    first, and so make the ranges look narrower than they are.
    """
    seen = set()
    for record in records:
        start = record.deals[0].cards, [seat.name for seat in record.seats].index(bot)
        if start in seen:
            continue
        seen.add(start)
        yield record, min(deals, len(record.deals))
        deals -= len(record.deals)
        if deals <= 0:
            return


def _prepare_worker(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # its parent ends it
    if niceness and sys.platform != "win32":
        os.nice(niceness)


def _judge(record: Record, bot: str, deals: int, seed: str) -> tuple[list[list[Choice]], float]:
    """With the CPU time that it took."""
    from arena.results.review.costs import judge_match  # only a worker needs to load numba

    began = time.process_time()
    return judge_match(record, bot, deals, seed), time.process_time() - began
