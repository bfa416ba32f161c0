"""A person in a bot's seat: what they are shown, and how what they type becomes a move."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from arena.errors import printable
from arena.records import Log, Usage
from arena.results.replay.narration import tell_move, tell_score
from arena.terminal.cards import Scene, draw
from swoop import Dealt, Event, Move, Moved, Rank, Rules
from swoop.cards import spoken, write_cards
from swoop.messages import Bye, Choice, Hello, Ready, Reply, Request, Turn
from swoop.positions import lay_out
from swoop.refusals import why_illegal

_SHORT = {"f": "flip", "p": "pickup", "d": "done"}
_HELP = """\
Get rid of your cards. Play one rank, no higher than the top of the pile.
{set} of a rank, or a swoop card ({swoops}), clears the pile, and you move again.
Cards left when someone goes out are points. At {target}, the fewest points win.

  77     two sevens, from the hand or else face up   T  a ten;  *  a joker
  +7     a face-up seven; 7+7 is one of each         ░  a hidden card
  f      flip an uncovered mystery card              p  pick up the pile
  d      done: add nothing to a flipped card         ?  this help
  Enter  make the only legal move, or list them      quit"""


class Left(Exception):
    """The person has left the table."""


class Person:
    bank_ms = 0
    _rules: Rules
    _seat: int

    def __init__(self, out: Console, names: Sequence[str]) -> None:
        self._out = out
        self._names = names

    async def ask(self, request: Request) -> Reply:
        if isinstance(request, Hello):
            self._rules = request.rules
            self._seat = request.seat
            self._help()
            return Ready(request.id)
        self._tell(request.events)
        if not isinstance(request, Turn):
            return Bye(request.id)
        self._show(request)
        while True:
            try:
                if move := self._read(request):
                    return Choice(request.id, move)
            except ValueError as error:
                self._out.print(f"{printable(str(error))}.", style="red")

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

    def _help(self) -> None:
        rules = self._rules
        swoops = " or ".join(write_cards(rules.swoop_ranks))
        self._out.print(_HELP.format(set=rules.swoop_set, swoops=swoops, target=rules.target))

    def _tell(self, events: Sequence[Event]) -> None:
        out = self._out
        names = self._names
        out.print()
        for event in events:
            if isinstance(event, Dealt):
                out.rule(Text(f"Deal {event.deal + 1}"))
            elif isinstance(event, Moved):
                out.print(f"  {names[event.seat]} {tell_move(event)}", style=_style(event))
            else:
                out.print(f"\n{tell_score(event, names)}\n", style="bold")

    def _show(self, turn: Turn) -> None:
        unknown = (Rank.ACE,)  # a stand-in, of which only the back is drawn
        cards = [
            lay_out(
                turn.hand if number == self._seat else unknown * seat.hand_size,
                seat.face_up,
                unknown * seat.mystery,
            )
            for number, seat in enumerate(turn.seats)
        ]
        scene = Scene(
            rules=self._rules,
            names=self._names,
            totals=[seat.total for seat in turn.seats],
            cards=cards,
            pile=turn.pile,
            to_move=self._seat,
            viewer=self._seat,
        )
        out = self._out
        out.print(draw(scene, out.width, out.height - len(cards) - 3))
        if turn.must_beat:
            out.print(f"You took the pile, so lead a rank above {spoken(turn.must_beat)}.")
        if turn.may_join:
            out.print(f"You may add {spoken(turn.may_join, 2)} to your flip.")

    def _read(self, turn: Turn) -> Move | None:
        options = (
            write_cards([move.rank]) if move.kind == "play" else move.kind for move in turn.legal
        )
        prompt = Text.assemble(("Your move ", "bold"), f"({' '.join(dict.fromkeys(options))}): ")
        try:
            word = self._out.input(prompt).strip().lower()[:200]
        except EOFError:
            raise Left from None
        if word in ("quit", "exit"):
            raise Left
        if word in ("?", "h", "help"):
            self._help()
            return None
        if not word and len(turn.legal) > 1:
            self._out.print(f"The legal moves: {'  '.join(map(str, turn.legal))}")
            return None
        move = Move.parse(_SHORT.get(word, word)) if word else turn.legal[0]
        me = turn.seats[self._seat]
        if move.hand and not move.face_up and move.rank in me.face_up:
            # "77" takes from the face-up cards whatever the hand lacks.
            from_hand = min(move.hand, turn.hand.count(move.rank))
            move = Move.play(move.rank, from_hand, move.hand - from_hand)
        if move not in turn.legal:
            cards = lay_out(turn.hand, me.face_up, (Rank.ACE,) * me.mystery)
            raise ValueError(
                why_illegal(move, self._rules, cards, turn.pile, turn.must_beat, turn.may_join)
            )
        return move


def _style(moved: Moved) -> str:
    if moved.cleared:
        return "yellow"
    return "magenta" if moved.taken else ""
