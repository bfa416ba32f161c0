"""The referee of a person's table. It sends out only what their seat may know, until the end."""

import os
import sys
from collections import deque
from collections.abc import Sequence
from contextlib import closing

import trio

from arena.errors import ArenaError
from arena.human_play.choices import choices, situation
from arena.records import Fault, Log, Plan, Usage
from arena.referee.cores import borrowed_core
from arena.referee.refereeing import protection_for, referee
from arena.results.replay.frame_data import frame_data
from arena.results.replay.playback import Frame
from arena.sandbox.launcher import Launcher
from arena.sandbox.piped_child import listen_to_parent, receive_from_parent, send_to_parent
from swoop import Deal, Game, Move, Moved, Scored
from swoop.messages import Choice, Reply, Request, Turn
from swoop.player import Player
from swoop.samples import load_sample

_SHARE_OF_CORES = 0.5  # on which all people's tables think, and at a low priority


def main() -> None:
    plan: Plan = receive_from_parent()
    person = _Person()
    if hasattr(os, "nice"):
        os.nice(10)
    try:
        with borrowed_core(_SHARE_OF_CORES), closing(Launcher()) as launcher:
            seated = {plan.seats[0].name: person}
            outcome = trio.run(referee, plan, launcher, protection_for(plan), seated, person.watch)
        send_to_parent(("record", outcome.record))
    except (ArenaError, OSError) as error:
        print(f"A person's table failed: {error}", file=sys.stderr, flush=True)
    os._exit(0)


class _Person:
    """It has seat 0. A sample bot is told all that it is told, and gives the hints."""

    bank_ms = 0
    _deal: Deal

    def __init__(self) -> None:
        self._adviser = Player(lambda hello: load_sample("sample:counter"))
        self._faults_told = 0
        self._chosen = deque[str]()  # one choice may be two moves: a pickup, and a play
        self._inbox = listen_to_parent()

    def watch(
        self, game: Game, deal: Deal, moved: Moved | None, faults: Sequence[Fault], by_referee: bool
    ) -> None:
        self._deal = deal
        has_moved_on = deal is not game.deal  # as the game has, when a deal ends
        frame = Frame(
            deal=game.deal_number - 1 if has_moved_on else game.deal_number,
            move=0,
            cards=tuple(map(deal.cards, range(game.players))),
            pile=tuple(deal.pile),
            to_move=None if deal.over else deal.to_move,
            totals=game.totals,
            moved=moved,
            scored=Scored(deal.points, deal.stalled) if deal.over else None,
            faults=faults[self._faults_told :] if moved else (),
        )
        self._faults_told += len(frame.faults)
        send_to_parent(("frame", frame_data(frame, 0, by_referee)))

    async def ask(self, request: Request) -> Reply:
        advice = self._adviser.answer(request)
        if not (isinstance(request, Turn) and isinstance(advice, Choice)):
            return advice
        if not self._chosen:
            turn = {
                "id": request.id,
                "choices": choices(self._deal),
                "says": situation(self._deal),
                "hint": str(advice.move),
            }
            send_to_parent(("turn", turn))
            self._chosen.extend(self._inbox.get())
        return Choice(request.id, Move.parse(self._chosen.popleft()))

    def pause(self) -> None:
        """A person may think at any time."""

    def note_fault(self) -> None:
        """There is no log to keep."""

    def close(self) -> None:
        """There is no process to end."""

    def log(self) -> Log:
        return ()

    def usage(self) -> Usage:
        return Usage()
