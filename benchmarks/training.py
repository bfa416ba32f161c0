"""Run docs/authors/training-a-bot.md whole, and measure the network. It needs torch."""

import tempfile
import time
from pathlib import Path

from harness import Shell
from pages import follow

MEASURE = """
from net.bot import Net
from swoop import evaluate
for rival, tables in (("counter", 600), ("search", 100)):
    print(rival, evaluate(Net, [f"sample:{rival}"] * 3, tables=tables, seed="held out"))
"""

with tempfile.TemporaryDirectory() as folder:
    arena = Shell(Path(folder))
    began = time.monotonic()
    arena.write("measure.py", MEASURE)
    more = {"arena pack net": "python measure.py"}
    for code, printed in follow("docs/authors/training-a-bot.md", arena, more):
        print(f"{code}{printed}That took {time.monotonic() - began:.0f} s.\n", flush=True)
        began = time.monotonic()
