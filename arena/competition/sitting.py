"""One person's match, as the web process holds it. Its referee is a process of its own."""

import pickle
import threading
import time
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from arena.errors import Conflict, Invalid
from arena.records import Plan, Record
from arena.sandbox.python import start_python


class Sitting:
    """Any thread may use it."""

    def __init__(self, plan: Plan, samples: dict[str, str], thinking: threading.Semaphore) -> None:
        """Its bots run only while it holds `thinking`."""
        self.samples = samples  # by the seat's name, such as {"West": "Greedy"}
        self.names, self.rules = [seat.name for seat in plan.seats], plan.rules
        self.frames = list[dict[str, Any]]()
        self.turn: dict[str, Any] | None = None  # set only once every frame before it is there
        self.record: Record | None = None
        self.is_running, self.touched = True, time.monotonic()
        self._orders, self._lock = SimpleQueue[Plan | list[str] | None](), threading.Lock()
        self._process = start_python("arena.competition.table_process")
        self._orders.put(plan)
        threading.Thread(target=self._relay, args=[thinking], daemon=True).start()

    def move(self, turn: int, word: str) -> None:
        with self._lock:
            if not self.turn or self.turn["id"] != turn:
                raise Conflict("It is not that turn any more. The table will catch up.")
            choice = self.turn["choices"].get(word, {"why": "You do not have those cards."})
            if "why" in choice:
                raise Invalid(choice["why"])
            self.turn, self.touched = None, time.monotonic()
            self._orders.put(choice["moves"])

    def close(self) -> None:
        self.turn = None
        self._process.kill()
        self._orders.put(None)

    def _relay(self, thinking: threading.Semaphore) -> None:
        process = self._process
        assert process.stdin and process.stdout
        with suppress(EOFError, OSError, pickle.UnpicklingError), process:
            while not self.record and (order := self._orders.get()):
                with thinking:
                    process.stdin.write(pickle.dumps(order))
                    process.stdin.flush()
                    while (message := pickle.load(process.stdout))[0] == "frame":
                        self.frames.append(message[1])
                setattr(self, *message)
        self.is_running, self.turn = False, None
