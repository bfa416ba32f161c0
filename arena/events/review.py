"""Review a bot's moves, from fresh deals or a stored event, on all cores."""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from importlib.util import find_spec
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.lineup import Lineup
from arena.errors import CheckFailed, Invalid, MachineTrouble, NotFound, Remedy
from arena.events.trials import Trial
from arena.records import CostlyMove, Record
from arena.referee.cores import usable_cores
from arena.results.review.choices import Choice
from arena.results.review.habits import Review, costly_moves, review
from arena.store.events import StoredEvent
from swoop import Rules

Show = Callable[[str, int, int], None]  # what is being done, and how many deals of how many
_IDLE_SECONDS = 10  # after which a worker ends, so that none outlives a parent that was killed


class Reviewed(NamedTuple):
    review: Review
    costly: dict[int, list[CostlyMove]]  # by match
    rules: Rules
    seconds: float  # of CPU time in rollouts
    bot: str
    faults: int  # its own, in those matches


def can_review() -> bool:
    return find_spec("numba") is not None


def require_numba() -> None:
    if not can_review():
        raise Invalid("A review needs numba. Install it with `pip install numba`.")


def fresh_matches(lineup: Lineup, seed: str, deals: int, trial: Trial, show: Show) -> list[Record]:
    """Each has new cards, and the first bot moves on a seat."""
    entrants = lineup.entrants
    size = len(entrants)
    lineup.require_starting(size)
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


def latest_matches(event: StoredEvent, bot: str) -> Iterator[Record]:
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
    return Reviewed(review(judged), costly_moves(judged), taken[0].rules, seconds, bot, faults)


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
