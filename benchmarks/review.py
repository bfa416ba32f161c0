"""Does a review name a planted flaw first, and does mending it gain what was said? It is seeded.

`review.py classic` runs only that preset.
"""

import json
import math
import sys
import tempfile
from pathlib import Path

from flawed import FLAWS, flawed
from harness import Shell

from swoop import Rules, evaluate

TABLES = 400


def margin(source, preset):
    names = {}
    exec(source, names)
    rivals = ["sample:counter"] * 3
    return evaluate(
        names["Flawed"], rivals, tables=TABLES, rules=Rules.preset(preset), seed=1, jobs=1
    )


def review(arena, bot, preset):
    words = ("review", bot, "--rules", preset, "--seed", 1, "--format", "json")
    return json.loads(arena(*words).stdout)


def with_range(found):
    return f"{found['loss']:.1f} ± {found['high'] - found['loss']:.1f}"


def main(arena, preset):
    sound = margin(flawed(None), preset)
    for habit in FLAWS:
        first = review(arena, arena.write("flawed.py", flawed(habit)), preset)["habits"][0]
        with_flaw = margin(flawed(habit), preset)
        # As if the two were independent, which they are not, so the range is a little wide.
        reach = math.hypot(sound.high - sound.margin, with_flaw.high - with_flaw.margin)
        gain = f"{sound.margin - with_flaw.margin:.1f} ± {reach:.1f}"
        print(f"{preset} | {habit} | {first['name']} | {with_range(first)} | {gain}")
    print(f"{preset} | expert loses {with_range(review(arena, 'sample:expert', preset))}")


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    print("Rules | Planted | Named first | Said to cost | Gained by mending it")
    with tempfile.TemporaryDirectory() as folder:
        for preset in sys.argv[1:] or ("classic", "open"):
            main(Shell(Path(folder)), preset)
