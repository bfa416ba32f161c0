"""Measure a bot against others on duplicate deals, in Python and on all cores."""

import importlib
import random
import secrets
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from statistics import fmean, stdev

from msgspec import Struct

from swoop.cards import CARDS_EACH
from swoop.deal import Deal
from swoop.game import single_deal
from swoop.loading import seed_imported
from swoop.rules import MAX_PLAYERS, MIN_PLAYERS, Rules, or_classic
from swoop.samples import BotLike, maker, makers
from swoop.simulation import play_on, seat_bots
from swoop.workers import on_all_cores


class Evaluation(Struct, frozen=True):
    """`margin` is the points a deal by which the bot led its opponents' mean. Higher is better."""

    margin: float
    low: float  # these two are its 95% interval
    high: float
    tables: int
    deals: int

    def __str__(self) -> str:
        span = f"(95%: {self.low:+.2f} to {self.high:+.2f})"
        return f"{self.margin:+.2f} points a deal {span}, over {self.deals:,} deals"


def evaluate(
    bot: BotLike,
    opponents: Sequence[BotLike],
    *,
    tables: int = 200,
    rules: Rules | None = None,
    seed: int | str | None = None,
    jobs: int | None = None,
    progress: bool = True,
) -> Evaluation:
    """A table is one deal, played with the bot in every seat and in both orders of neighbours.

    The same seed gives the same answer for any `jobs`. A bot's exception is raised here.
    """
    from scipy.special import stdtrit  # these two are slow to import, and no bot needs them
    from tqdm import tqdm

    bots, rules = [maker(bot), *makers(opponents)], or_classic(rules)
    if not MIN_PLAYERS <= len(bots) <= MAX_PLAYERS:
        raise ValueError(
            f"Swoop is for {MIN_PLAYERS} to {MAX_PLAYERS} players, not {len(bots)}. Give an "
            "opponent for each other seat, such as ['sample:greedy'] * 3"
        )
    rules.pack(len(bots))  # which refuses too few decks
    if tables < 2 or (jobs is not None and jobs < 1):
        raise ValueError("evaluate needs 2 tables or more, and 1 job or more")
    # An order that only swaps a bot with its like would be the same deal over again.
    firsts = [0, *(1 + bots[1:].index(one) for one in bots[1:])]
    orders = (firsts, [0, *firsts[:0:-1]])
    seatings = sorted({(*one[n:], *one[:n]) for one in orders for n in range(len(bots))})
    seed = secrets.token_hex(16) if seed is None else seed
    play = partial(_table, [bot, *opponents], seatings, rules, str(seed))
    is_watched = progress and (sys.stderr.isatty() or "ipykernel" in sys.modules)
    with _generators_kept(), closing(on_all_cores(play, tables, jobs, bots)) as results:
        margins = [*tqdm(results, total=tables, unit="table", leave=False, disable=not is_watched)]
    mean, half = fmean(margins), float(stdtrit(tables - 1, 0.975)) * stdev(margins) / tables**0.5
    return Evaluation(mean, mean - half, mean + half, tables, tables * len(seatings))


def expected_points(deal: Deal, spare: int) -> list[float]:
    """With each unflipped mystery card at the mean of the cards that nobody has seen.

    No move can have depended on which of those it was, so this takes out luck and adds no bias.
    `spare` is the points of the cards that were not dealt.
    """
    rules = deal.rules
    hidden = [[rules.points(c) for c in deal.cards(s).mystery if c] for s in range(deal.players)]
    undealt = len(rules.pack(deal.players)) - CARDS_EACH * deal.players
    mean = (spare + sum(map(sum, hidden))) / max(1, undealt + sum(map(len, hidden)))
    return [
        own - sum(cards) + mean * len(cards) for own, cards in zip(deal.points, hidden, strict=True)
    ]


def _table(
    bots: Sequence[BotLike], seatings: Sequence[Sequence[int]], rules: Rules, seed: str, number: int
) -> float:
    if "numpy" in sys.modules:  # which loads its generator only when a bot first draws from it
        importlib.import_module("numpy.random")
    kinds, margins, own_seed = makers(bots), [], f"{seed}/{number}"
    dealt, pack = single_deal(len(bots), rules, own_seed), Counter(rules.pack(len(bots)))
    spare = sum(rules.points(rank) * count for rank, count in pack.items()) - sum(dealt.deal.points)
    for seating in seatings:
        seed_imported(random.Random(own_seed).getrandbits(53))
        game = dealt.copy()
        try:
            seats = {seat: kinds[n] for seat, n in enumerate(seating)}
            play_on(game, seat_bots(game, seats, own_seed))
        except Exception as error:
            error.add_note(f"At table {number + 1} of evaluate(..., seed={seed!r}).")
            error.add_note(f"The position: {game.view()}")
            raise
        points = expected_points(game.deal, spare)
        own = points.pop(seating.index(0))
        margins.append(fmean(points) - own)
    return fmean(margins)


@contextmanager
def _generators_kept() -> Iterator[None]:
    """The caller's own random numbers go on as if no bot had played."""
    names = {"random": ("getstate", "setstate"), "numpy.random": ("get_state", "set_state")}
    names["torch"] = ("get_rng_state", "set_rng_state")
    loaded = {sys.modules[name]: pair for name, pair in names.items() if name in sys.modules}
    states = [
        (getattr(module, put), getattr(module, get)()) for module, (get, put) in loaded.items()
    ]
    try:
        yield
    finally:
        for put, state in states:
            put(state)
