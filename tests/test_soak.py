"""A quarter of the field misbehaves, and nothing else suffers. SOAK_CYCLES makes it longer."""

import json
import os
from collections import Counter

import pytest
from harness import BOTS, bot_source
from processes import Watch, alive

pytestmark = pytest.mark.slow

FAULTY = ("cheats", "exits", "raises", "segfaults", "sleeps", "spins")
OTHERS = {
    "hoards": "self.hoard = bytearray(1 << 30)",
    "forks": "__import__('os').fork()",
    "floods": "for _ in range(10**7): print('x' * 1000)",
}


def test_soak(arena):
    bad = {name: str(BOTS / "faulty" / f"{name}.py") for name in FAULTY}
    bad |= {name: arena.write(f"{name}.py", bot_source(code)).name for name, code in OTHERS.items()}
    arena.write("babbles/bot.py", (BOTS / "raw/bot.py").read_text())
    arena.write("babbles/bot.yaml", "command: [python, bot.py, endless_multipart]")
    bad["babbles"] = "babbles"
    honest = {f"honest {n}": f"sample:{('greedy', 'lowest', 'random')[n % 3]}" for n in range(30)}
    event = {
        "cycles": int(os.environ.get("SOAK_CYCLES", 1)),
        "limits": {"turn_ms": 20, "bank_ms": 30, "memory_mb": 128},
        "bots": [{"name": name, "bot": bot} for name, bot in (bad | honest).items()],
    }
    arena.write("soak.yaml", json.dumps(event))
    temp = arena.env["TMPDIR"] = arena.folder / "t"
    temp.mkdir()

    run = arena.start("run", "soak.yaml", "--jobs", "2")
    watch = Watch(run, every=0.5)
    errors = run.communicate()[1]
    assert run.returncode == 0, errors

    faults = Counter({row["bot"]: row["faults"] for row in arena.standings()})
    checked = arena("verify").stdout
    print(checked, +faults, watch.descriptors, watch.processes)
    assert set(+faults) == set(bad)
    assert watch.processes <= 1 + 2 * (2 + 4)  # each referee has a keeper and four bots
    assert max(watch.descriptors.values()) < 30
    assert not any(map(alive, watch.seen))
    assert not os.listdir(temp)
