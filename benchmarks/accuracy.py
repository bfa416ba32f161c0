"""How often the statistics are right, in seeded simulations. It prints docs/ratings.md's tables."""

from error_rates import NOISES, TOLERANCE, coverage, false_verdicts
from tabulate import tabulate
from worlds import DESIGNS


def main():
    def show(headings, rows):
        print(tabulate(rows, headings, "github"), end="\n\n", flush=True)

    show(["Event", "Coverage"], [(n, f"{coverage(d, 4000):.1%}") for n, d in DESIGNS.items()])
    means = (0, TOLERANCE / 2, TOLERANCE)
    show(
        ["Margins", "No difference", "Half the tolerance", "The tolerance"],
        [(n, *(f"{false_verdicts(f, m, 2000):.1%}" for m in means)) for n, f in NOISES.items()],
    )


if __name__ == "__main__":
    main()
