"""`make test-terms TERMS=2000 SEED=0` lives through a term for each of so many seeds."""

import sys

from machine import Difference, live, shortened


def main(terms, first_seed):
    differences = 0
    for seed in range(first_seed, first_seed + terms):
        try:
            print(f"seed {seed}: no difference in {len(live(seed))} steps", flush=True)
        except Difference as difference:
            differences += 1
            print(f"seed {seed}: DIFFERENCE: {shortened(difference)}", flush=True)
    print(f"{differences} of {terms} terms had a difference.")
    return bool(differences)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
