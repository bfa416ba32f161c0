"""One person's match, as the web process holds it. Its referee is a process of its own."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, NamedTuple

from arena.errors import Conflict, Invalid
from arena.records import Plan, Record
from arena.sandbox.piped_child import GONE, PipedChild


class Setup(NamedTuple):
    """What a person chose, in the form's words."""

    opponents: Sequence[str]
    rules: str


class PersonsTable:
    """Any thread may use it."""

    def __init__(self, plan: Plan, samples: dict[str, str], setup: Setup) -> None:
        self.setup = setup
        self.samples = samples  # by the seat's name, such as {"West": "Greedy"}
        self.names = [seat.name for seat in plan.seats]
        self.rules = plan.rules
        self.frames = list[dict[str, Any]]()
        self.turn: dict[str, Any] | None = None  # set only once every frame before it is there
        self.record: Record | None = None
        self.is_running = True
        self.why_closed: str | None = None
        self.last_used = time.monotonic()
        self._lock = threading.Lock()
        self._orders = SimpleQueue[Plan | list[str] | None]()  # the plan, then moves; None to end
        self._orders.put(plan)
        self._referee = PipedChild("arena.human_play.table_referee")
        threading.Thread(target=self._relay, daemon=True).start()

    def move(self, turn: int, word: str) -> None:
        with self._lock:
            if not self.turn or self.turn["id"] != turn:
                raise Conflict("It is not that turn any more. The table will catch up.")
            choice = self.turn["choices"].get(word, {"why": "You do not have those cards."})
            if "why" in choice:
                raise Invalid(choice["why"])
            self.turn = None
            self.last_used = time.monotonic()
            self._orders.put(choice["moves"])

    @property
    def pid(self) -> int:
        """Its referee's."""
        return self._referee.process.pid

    def close(self, why: str | None = None) -> None:
        self.why_closed = why
        self.turn = None
        self._referee.process.kill()
        self._orders.put(None)

    def _relay(self) -> None:
        with suppress(*GONE):
            while not self.record and (order := self._orders.get()):
                self._play_until_next_turn(order)
        self._referee.wait()
        self.is_running = False
        self.turn = None

    def _play_until_next_turn(self, order: Plan | list[str]) -> None:
        self._referee.send(order)
        kind, value = self._referee.receive()
        while kind == "frame":
            self.frames.append(value)
            kind, value = self._referee.receive()
        if kind == "turn":
            self.turn = value
        else:
            self.record = value
