"""How true a server's ladder is, by seeded simulation, for docs/internals/accuracy.md."""

from statistics import fmean, stdev

from ladders import coverage, drift, term

print(f"Coverage: {coverage(map(term, range(200))):.1%}")
for flood in (1000, 2000):
    shifts = [drift(seed, flood) for seed in range(50)]
    print(
        f"Drift, as bots of {flood} arrive: {fmean(shifts):+.1f} ± "
        f"{2 * stdev(shifts) / 50**0.5:.1f}"
    )
