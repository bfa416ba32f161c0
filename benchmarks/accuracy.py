"""How often the statistics are right, in seeded simulations. It prints docs/ratings.md's tables."""

from statistics import fmean

from error_rates import NOISES, TOLERANCE, coverage, false_verdicts
from scipy.stats import kendalltau
from tabulate import tabulate
from worlds import DESIGNS, World

from arena.rating.elo import rate


def order_found(worlds, marks):
    """The shares of pairs in their true order, of true winners, and of the true top eight."""
    rows = []
    for world in worlds:
        found = marks(world)
        ours, true = (sorted(range(len(m)), key=m.__getitem__)[::-1] for m in (found, world.elo))
        pairs = (1 + kendalltau(found, world.elo).statistic) / 2
        rows.append((pairs, ours[0] == true[0], len({*ours[:8]} & {*true[:8]}) / 8))
    return [f"{fmean(column):.1%}" for column in zip(*rows, strict=True)]


def by_elo(world):
    return [one.elo for one in sorted(rate(world.finishes), key=lambda one: int(one.bot))]


def main():
    def show(headings, rows):
        print(tabulate(rows, headings, "github"), end="\n\n", flush=True)

    show(["Event", "Coverage"], [(n, f"{coverage(d, 4000):.1%}") for n, d in DESIGNS.items()])
    means = (0, TOLERANCE / 2, TOLERANCE)
    show(
        ["Margins", "No difference", "Half the tolerance", "The tolerance"],
        [(n, *(f"{false_verdicts(f, m, 2000):.1%}" for m in means)) for n, f in NOISES.items()],
    )
    everyone = [World(60, seed).round_robin(4, 1) for seed in range(100)]
    paired = [World(60, seed).swiss(4, 20) for seed in range(100)]
    short = [World(60, seed).swiss(4, 12) for seed in range(100)]
    show(
        ["60 bots at tables of 4", "Matches", "Pairs in order", "Winner", "Top eight"],
        [
            (name, len(worlds[0].finishes), *order_found(worlds, marks))
            for name, worlds, marks in (
                ("round-robin, 1 cycle, by Elo", everyone, by_elo),
                ("Swiss, 20 rounds, by Elo", paired, by_elo),
                ("Swiss, 20 rounds, by points", paired, World.points),
                ("Swiss, 12 rounds, by Elo", short, by_elo),
                ("Swiss, 12 rounds, by points", short, World.points),
            )
        ],
    )


if __name__ == "__main__":
    main()
