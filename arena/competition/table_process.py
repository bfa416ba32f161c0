"""The referee of a person's table. It sends out only what their seat may know, until the end."""

import os
import pickle
import random
import sys
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import closing
from queue import SimpleQueue

import trio

from arena.competition.choices import choices, situation
from arena.errors import ArenaError
from arena.records import Fault, Log, Plan, Usage
from arena.referee.refereeing import protection_for, referee
from arena.results.replay.frame_data import frame_data
from arena.results.replay.playback import Frame
from arena.sandbox.launcher import Launcher
from swoop import Deal, Game, Move, Moved, Scored
from swoop.messages import Choice, Reply, Request, Turn
from swoop.player import Player
from swoop.samples import load_sample


def main() -> None:
    plan: Plan = pickle.load(sys.stdin.buffer)
    person = _Person()
    os.nice(10)
    if sys.platform == "linux":  # one core, but with no claim that would move the ladder's referees
        os.sched_setaffinity(0, {random.choice(sorted(os.sched_getaffinity(0)))})
    try:
        with closing(Launcher()) as launcher:
            seated = {plan.seats[0].name: person}
            outcome = trio.run(referee, plan, launcher, protection_for(plan), seated, person.watch)
        _send("record", outcome.record)
    except (ArenaError, OSError) as error:
        print(f"A person's table failed: {error}", file=sys.stderr, flush=True)
    os._exit(0)


class _Person:
    """It has seat 0. A sample bot is told all that it is told, and gives the hints."""

    bank_ms = 0
    _deal: Deal

    def __init__(self) -> None:
        self._adviser, self._told = Player(lambda hello: load_sample("sample:counter")), 0
        self._chosen, self._inbox = deque[str](), SimpleQueue[list[str]]()
        threading.Thread(target=self._listen, daemon=True).start()

    def watch(
        self, game: Game, deal: Deal, moved: Moved | None, faults: Sequence[Fault], by_referee: bool
    ) -> None:
        self._deal, number = deal, game.deal_number - (deal is not game.deal)
        frame = Frame(
            *(number, 0, tuple(map(deal.cards, range(game.players))), tuple(deal.pile)),
            *(None if deal.over else deal.to_move, game.totals, moved),
            Scored(deal.points, deal.stalled) if deal.over else None,
            faults[self._told :] if moved else (),
        )
        self._told += len(frame.faults)
        _send("frame", frame_data(frame, 0, by_referee))

    async def ask(self, request: Request) -> Reply:
        advice = self._adviser.answer(request)
        if not (isinstance(request, Turn) and isinstance(advice, Choice)):
            return advice
        if not self._chosen:
            offered, says = choices(self._deal), situation(self._deal)
            _send(
                "turn",
                {"id": request.id, "choices": offered, "says": says, "hint": str(advice.move)},
            )
            self._chosen.extend(self._inbox.get())
        return Choice(request.id, Move.parse(self._chosen.popleft()))

    def close(self) -> None:
        """There is no process to end."""

    def log(self) -> Log:
        return ()

    def usage(self) -> Usage:
        return Usage()

    def _listen(self) -> None:
        try:
            while True:
                self._inbox.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)  # the keepers see us go, and end the bots


def _send(kind: str, value: object) -> None:
    sys.stdout.buffer.write(pickle.dumps((kind, value)))
    sys.stdout.buffer.flush()
