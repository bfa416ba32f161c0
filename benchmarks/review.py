"""Is a review right? It is seeded. `review.py PART…` runs only those parts.

pasting        the first advice, pasted three times over
classic, open  under that preset: a planted flaw is named first, and advice gains what it says
"""

import json
import math
import sys
import tempfile
from pathlib import Path

from flawed import FLAWS, flawed
from harness import ROOT, Shell

from arena.results.margins import margin_of
from arena.results.review.pasting import with_advice
from swoop import Bot, Rules, evaluate

BATCHES = 20  # of tables, on which two bots are compared
TABLES = 20
SAMPLES = ("random", "lowest", "greedy", "counter")


def leads(source, preset):
    """Over `counter`, in each batch. No review has seen these deals."""
    names = {"__name__": "measured"}
    exec(source, names)
    [bot] = [one for one in names.values() if isinstance(one, type) and Bot in one.__bases__]
    rivals = ["sample:counter"] * 3
    rules = Rules.preset(preset)
    return [
        evaluate(bot, rivals, tables=TABLES, rules=rules, seed=batch, jobs=1).margin
        for batch in range(BATCHES)
    ]


def gain(old, new):
    return margin_of([after - before for before, after in zip(old, new, strict=True)])


def review(arena, source, preset, seed=1):
    words = ("--rules", preset, "--seed", seed, "--format", "json")
    return json.loads(arena("review", arena.write("bot.py", source), *words).stdout)


def with_range(figure, high):
    return f"{figure:.1f} ± {high - figure:.1f}"


def said_and_gained(advice, gained):
    said = with_range(advice["gain"], advice["high"])
    return f"{said} | {with_range(gained.margin, gained.high)} | {advice['says']}"


def pasting(arena):
    print("Bot | Said | Gained | Advice")
    for name in ("templates/python/bot.py", "greedy.py"):
        source = (ROOT / "sample_bots" / name).read_text()
        first = last = leads(source, "classic")
        for seed in (1, 2, 3):
            for advice in review(arena, source, "classic", seed)["advice"][:1]:
                source = with_advice(source, advice["code"])
                before, last = last, leads(source, "classic")
                print(f"{name} | {said_and_gained(advice, gain(before, last))}")
        in_all = gain(first, last)
        print(f"{name} | in all | {with_range(in_all.margin, in_all.high)}")


def honesty(arena, preset):
    print("Bot | Named first | Said to cost | Gained by mending it | Advice said | Gained | Advice")
    sound = leads(flawed(None), preset)
    sources = {habit: flawed(habit) for habit in FLAWS}
    sources |= {name: (ROOT / f"sample_bots/{name}.py").read_text() for name in SAMPLES}
    given = []
    for name, source in sources.items():
        found = review(arena, source, preset)
        as_it_is = leads(source, preset)
        first = found["habits"][0]
        row = f"{name} | {first['name']} | {with_range(first['loss'], first['high'])}"
        mended = gain(as_it_is, sound)
        row += f" | {with_range(mended.margin, mended.high) if name in FLAWS else ''}"
        for advice in found["advice"][:1]:
            gained = gain(as_it_is, leads(with_advice(source, advice["code"]), preset))
            given.append((advice, gained))
            row += f" | {said_and_gained(advice, gained)}"
        print(row)
    false = sum(gained.margin <= 0 for _, gained in given)
    within = sum(one["low"] <= gained.margin <= one["high"] for one, gained in given)
    agreeing = sum(
        abs(one["gain"] - gained.margin)
        <= math.hypot(one["high"] - one["gain"], gained.high - gained.margin)
        for one, gained in given
    )
    print(f"{preset}: {len(given)} of {len(sources)} bots got advice, and {false} did not gain.")
    print(f"{within} gains were in the advice's range; {agreeing} with the second range too.")
    expert = review(arena, (ROOT / "sample_bots/expert.py").read_text(), preset)
    print(f"expert loses {with_range(expert['loss'], expert['high'])}; advice: {expert['advice']}")


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as folder:
        for part in sys.argv[1:] or ("pasting", "classic", "open"):
            if part == "pasting":
                pasting(Shell(Path(folder)))
            else:
                honesty(Shell(Path(folder)), part)
