"""How often the statistics are right, in seeded simulations, for docs/internals/accuracy.md."""

from error_rates import NOISES, TOLERANCE, coverage, false_verdicts
from tabulate import tabulate
from worlds import DESIGNS


def show(headings, rows):
    print(tabulate(rows, headings, "github"), end="\n\n", flush=True)


def main():
    rows = [(name, f"{coverage(design, 4000):.1%}") for name, design in DESIGNS.items()]
    show(["Event", "Coverage"], rows)
    rows = []
    for name, noise in NOISES.items():
        rates = [false_verdicts(noise, mean, 2000) for mean in (0, TOLERANCE / 2, TOLERANCE)]
        rows.append([name] + [f"{rate:.1%}" for rate in rates])
    show(["Margins", "No difference", "Half the tolerance", "The tolerance"], rows)


if __name__ == "__main__":
    main()
