"""Measure a bot against others on duplicate deals, in Python and on all cores."""

import importlib
import random
import secrets
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from statistics import fmean, stdev

from msgspec import Struct

from swoop.cards import CARDS_EACH
from swoop.deal import Deal
from swoop.game import single_deal
from swoop.loading import GENERATORS, seed_imported
from swoop.parallel import on_all_cores
from swoop.rules import MAX_PLAYERS, MIN_PLAYERS, Rules, or_classic
from swoop.samples import BotLike, maker, makers
from swoop.simulation import play_on, seat_bots
from swoop.surroundings import generator_states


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
    from scipy.special import stdtrit  # which is slow to import, and no bot needs it

    bots = [maker(bot), *makers(opponents)]
    rules = or_classic(rules)
    if not MIN_PLAYERS <= len(bots) <= MAX_PLAYERS:
        raise ValueError(
            f"Swoop is for {MIN_PLAYERS} to {MAX_PLAYERS} players, not {len(bots)}. Give an "
            "opponent for each other seat, such as ['sample:greedy'] * 3"
        )
    rules.pack(len(bots))  # which refuses too few decks
    if tables < 2 or (jobs is not None and jobs < 1):
        raise ValueError("evaluate needs 2 tables or more, and 1 job or more")
    seatings = _seatings(bots)
    seed = secrets.token_hex(16) if seed is None else seed
    play = partial(_table, [bot, *opponents], seatings, rules, str(seed))
    is_watched = progress and (sys.stderr.isatty() or "ipykernel" in sys.modules)
    with _generators_kept(), closing(on_all_cores(play, tables, jobs, bots)) as results:
        margins = _gather_with_bar(results, tables) if is_watched else list(results)
    mean = fmean(margins)
    half = float(stdtrit(tables - 1, 0.975)) * stdev(margins) / tables**0.5
    return Evaluation(
        margin=mean, low=mean - half, high=mean + half, tables=tables, deals=tables * len(seatings)
    )


def _gather_with_bar(results: Iterator[float], tables: int) -> list[float]:
    from rich.console import Console  # no bot needs these either
    from rich.progress import Progress

    # A notebook is written to as a terminal is, since rich's own way there needs ipywidgets.
    console = Console(stderr=True, force_terminal=True, force_jupyter=False)
    with Progress(
        console=console, transient=True, redirect_stdout=False, redirect_stderr=False
    ) as bar:
        return list(bar.track(results, tables, description=f"{tables:,} tables"))


def _seatings(bots: Sequence[object]) -> list[tuple[int, ...]]:
    """Every rotation of both orders of neighbours, as indexes into `bots`.

    Opponents that are alike share an index, since swapping them would be the same deal again.
    """
    opponents = [1 + bots[1:].index(opponent) for opponent in bots[1:]]
    orders = ([0, *opponents], [0, *reversed(opponents)])
    return sorted({(*order[n:], *order[:n]) for order in orders for n in range(len(bots))})


def expected_points(deal: Deal, spare: int) -> list[float]:
    """With each unflipped mystery card at the mean of the cards that nobody has seen.

    No move can have depended on which of those it was, so this takes out luck and adds no bias.
    `spare` is the points of the cards that were not dealt.
    """
    rules = deal.rules
    hidden = [
        [rules.points(card) for card in deal.cards(seat).mystery if card]
        for seat in range(deal.players)
    ]
    undealt = len(rules.pack(deal.players)) - CARDS_EACH * deal.players
    mean = (spare + sum(map(sum, hidden))) / max(1, undealt + sum(map(len, hidden)))
    return [
        points - sum(cards) + mean * len(cards)
        for points, cards in zip(deal.points, hidden, strict=True)
    ]


def _table(
    bots: Sequence[BotLike], seatings: Sequence[Sequence[int]], rules: Rules, seed: str, number: int
) -> float:
    if "numpy" in sys.modules:  # which loads its generator only when a bot first draws from it
        importlib.import_module("numpy.random")
    kinds = makers(bots)
    table_seed = f"{seed}/{number}"
    dealt = single_deal(len(bots), rules, table_seed)
    spare = sum(map(rules.points, rules.pack(len(bots)))) - sum(dealt.deal.points)
    margins = []
    for seating in seatings:
        seed_imported(random.Random(table_seed).getrandbits(53))
        game = dealt.copy()
        try:
            seats = {seat: kinds[index] for seat, index in enumerate(seating)}
            play_on(game, seat_bots(game, seats, table_seed))
        except Exception as error:
            error.add_note(f"At table {number + 1} of evaluate(..., seed={seed!r}).")
            error.add_note(f"The position: {game.view()}")
            raise
        points = expected_points(game.deal, spare)
        bots_points = points.pop(seating.index(0))
        margins.append(fmean(points) - bots_points)
    return fmean(margins)


@contextmanager
def _generators_kept() -> Iterator[None]:
    """The caller's own random numbers go on as if no bot had played."""
    saved = generator_states()
    try:
        yield
    finally:
        for name, state in saved.items():
            getattr(sys.modules[name], GENERATORS[name].setter)(state)
