"""The bot that runs a probe. It is copied, as `bot.py`, beside the probe's file."""

import importlib
import json
import os
import time
from pathlib import Path

from swoop import Bot, Move, View


class ProbeBot(Bot):
    """Seat 0 runs `misbehave`, which may `yield` to end a turn. The other seats pass the time."""

    def __init__(self) -> None:
        self._probe = importlib.import_module("probe")
        self._steps = None

    def choose(self, view: View) -> Move:
        if view.seat != 0:
            if len(view.history) < 4:
                time.sleep(0.05)
            return view.legal[0]
        if self._steps is None:
            target = json.loads(Path("targets.json").read_text())
            self._steps = self._probe.misbehave(target)
        if self._steps is None or next(self._steps, "finished") == "finished":
            print("PROBE DONE")
            os._exit(0)
        return view.legal[0]


if __name__ == "__main__":  # started by `command`, as a bot in any other language would be
    from swoop import serving

    serving.serve_at(os.environ["ARENA_ENDPOINT"], os.getcwd())
