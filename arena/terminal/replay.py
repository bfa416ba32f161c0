"""Step through a stored match: what each key does, and the screen that it shows."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing

from rich.console import Console, Group, RenderableType
from rich.text import Text

from arena.records import CostlyMove, Log, Record
from arena.results.replay.narration import tell_result
from arena.results.replay.playback import Frame, Place, frames, moment_at
from arena.results.replay.seat_log import seat_log
from arena.results.review.words import tell_costly
from arena.terminal.cards import Scene, draw
from arena.terminal.matches import show_scoresheet
from arena.terminal.transcript import costly_at, tell_frame, transcript
from arena.wording import plural

_KEYS = "←→ move  ↑↓ deal  g G ends  f fault  v view  q quit"
_TOLD = 3  # earlier moves, shown under the table
_PRINTED = 3  # lines of a bot's output, shown under those


def show_replay(
    out: Console,
    title: str,
    record: Record,
    viewer: int | None,
    logs: Sequence[Log],
    costly: Sequence[CostlyMove],
    is_own: bool,
    place: Place | None = None,
) -> None:
    """By keys in a terminal, and otherwise as a transcript; from the move `place`, if any.

    A transcript gets passed on, so it has the bots' output only if the match is the user's own.
    """
    is_terminal = out.is_interactive and sys.stdout.isatty() and sys.stdin.isatty()
    if not is_terminal or os.name == "nt":
        out.print(title + "\n", style="bold")
        shown_logs = [
            log if is_own and viewer in (None, seat) else () for seat, log in enumerate(logs)
        ]
        for line in transcript(record, viewer, shown_logs, costly, place):
            out.print(line, soft_wrap=True)
        show_scoresheet(out, record)
        return

    from arena.terminal.keyboard import key_presses  # which Windows cannot import

    replayer = Replayer(title, record, viewer, logs, costly, place)
    with out.screen() as screen, closing(key_presses()) as presses:
        for keys in presses:
            if "q" in keys:
                return
            for key in keys:
                replayer.press(key)
            screen.update(replayer.screen(*out.size))


class Replayer:
    def __init__(
        self,
        title: str,
        record: Record,
        viewer: int | None,
        logs: Sequence[Log] = (),
        costly: Sequence[CostlyMove] = (),
        place: Place | None = None,
    ) -> None:
        self._title = title
        self._record = record
        self._viewer = viewer
        self._costly = costly
        self._names = [seat.name for seat in record.seats]
        self._frames = list(frames(record))
        self._opened_at = place
        self._at = self._first(range(len(self._frames)), lambda frame: frame.place == place, 0)
        self._printed = {
            (entry.deal, entry.move): entry.text
            for seat, log in enumerate(logs)
            if log
            for entry in seat_log(record, seat, log, positions=False).entries
            if entry.kind == "output"
        }

    def press(self, key: str) -> None:
        at = self._at
        last = len(self._frames) - 1
        ahead = range(at + 1, last + 1)
        behind = range(at - 1, -1, -1)
        round_again = [*ahead, *range(at)]
        match key:
            case "right" | "l" | " " | "\n":
                self._at = min(at + 1, last)
            case "left" | "h" | "\x7f":
                self._at = max(at - 1, 0)
            case "down" | "j":
                self._at = self._first(ahead, lambda frame: frame.move == 0, last)
            case "up" | "k":
                self._at = self._first(behind, lambda frame: frame.move == 0, 0)
            case "home" | "g":
                self._at = 0
            case "end" | "G":
                self._at = last
            case "f":
                self._at = self._first(round_again, lambda frame: bool(frame.faults), at)
            case "c":
                self._at = self._first(
                    round_again, lambda frame: bool(costly_at(frame, self._costly)), at
                )
            case "v":
                viewer = 0 if self._viewer is None else self._viewer + 1
                self._viewer = viewer if viewer < len(self._names) else None

    def screen(self, width: int, height: int) -> RenderableType:
        record = self._record
        frame = self._frames[self._at]
        viewer = self._viewer
        moves = sum(other.deal == frame.deal for other in self._frames) - 1
        where = f"deal {frame.deal + 1}/{len(record.deals)}, move {frame.move}/{moves}"
        view = "all cards" if viewer is None else f"as {self._names[viewer]} saw it"
        faults = f"  {plural(len(record.faults), 'fault')}" if record.faults else ""
        recent = self._frames[max(self._at - frame.move, self._at - _TOLD) : self._at]
        told = [line for past in recent for line in tell_frame(past, self._names)]
        for line in told:
            line.stylize("dim")
        told += tell_frame(frame, self._names)
        costly = costly_at(frame, self._costly)
        if costly:
            told.append(Text(tell_costly(costly), "bold yellow"))
        if frame is self._frames[-1]:
            told.append(Text(tell_result(record.summary()), "bold green"))
        scene = Scene(
            rules=record.rules,
            names=self._names,
            totals=frame.totals,
            cards=frame.cards,
            pile=frame.pile,
            to_move=frame.to_move,
            viewer=viewer,
        )
        # A costly move, or the one asked for, is shown with the position in which it was chosen.
        looks_back = costly or (frame.moved and frame.place == self._opened_at)
        thinking = self._thinking(self._frames[self._at - 1] if looks_back else frame)
        return Group(
            Text.assemble((self._title, "bold"), f"  {where}  {view}", (faults, "red")),
            Text(f"{_KEYS}  c costly move" if self._costly else _KEYS, "dim"),
            draw(scene, width, height - _TOLD - 3 - len(thinking)),
            *told[-_TOLD - 1 :],
            *thinking,
        )

    def _thinking(self, frame: Frame) -> list[Text]:
        """The position of the seat that is to move, and the end of what it printed there."""
        seat = frame.to_move
        if seat is None or self._viewer not in (None, seat):
            return []
        here = (frame.deal, frame.move)
        moment = moment_at(self._record, frame.deal, frame.move)
        lines = self._printed.get(here, "").splitlines()[-_PRINTED:]
        prints = [Text(f"{self._names[seat]} | {line}", "cyan", no_wrap=True) for line in lines]
        return [Text(f"position: {moment.game.view()}", "dim"), *prints]

    def _first(self, places: Iterable[int], wanted: Callable[[Frame], bool], otherwise: int) -> int:
        return next((place for place in places if wanted(self._frames[place])), otherwise)
