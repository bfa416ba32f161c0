"""The table, drawn as cards in the terminal. `arena play` and `arena replay` share it."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from swoop import Cards, Rank, Rules
from swoop.cards import SLOTS, write_cards

_LABEL = 14  # columns for a name
_NARROW = 56  # columns, below which cards are drawn small


class Scene(NamedTuple):
    rules: Rules
    names: Sequence[str]
    totals: Sequence[int]
    cards: Sequence[Cards]
    pile: Sequence[Rank]
    to_move: int | None
    viewer: int | None  # the seat whose knowledge is shown; None opens every card


def draw(scene: Scene, width: int, height: int) -> RenderableType:
    """Cards are three lines high where that fits, and otherwise one."""
    small = width < _NARROW or height < 3 * (len(scene.cards) + 1)
    label = min(_LABEL, width // 4)
    pen = _Pen(scene.rules, small, width - label - 4 * SLOTS - 2)
    table = Table.grid(padding=(0, 1, 0, 0))
    table.add_column(width=label, no_wrap=True, overflow="ellipsis")
    table.add_column(width=4 * SLOTS, no_wrap=True)
    table.add_column(overflow="fold")
    for seat, own in enumerate(scene.cards):
        moving = seat == scene.to_move
        name = Text(f"{'>' if moving else ' '} {scene.names[seat]}", "bold green" * moving)
        total = scene.totals[seat]
        if small:
            name.truncate(max(1, label - len(str(total)) - 1), overflow="ellipsis", pad=True)
        about = name + Text(f" {total}" if small else f"\n  {total} points", "not bold dim")
        hand = own.hand if scene.viewer in (None, seat) else [None] * len(own.hand)
        table.add_row(about, pen.slots(own, is_open=scene.viewer is None), pen.fan(hand))
    pile = pen.fan(scene.pile) if scene.pile else Text("\n" * (not small) + "empty", "dim")
    table.add_row("", Text("\n" * (not small) + "pile ", "bold", justify="right"), pile)
    return table


class _Pen(NamedTuple):
    rules: Rules
    small: bool
    room: int  # columns for a hand

    def face(self, card: Rank | None) -> Text:
        if card is None:
            return Text("░", "blue")
        return Text(
            write_cards([card]), "bold yellow" if card in self.rules.swoop_ranks else "bold"
        )

    def slots(self, own: Cards, is_open: bool) -> Text:
        """A face-up card has a double edge, for the mystery card under it."""
        rows, back = [Text(), Text(), Text()], self.face(None)
        for top, under in zip(own.face_up, own.mystery, strict=True):
            hidden = Text(write_cards([under]), "blue") if under and is_open else None
            if not under:
                parts = [Text("    ")] * 3
            elif self.small:
                parts = [Text.assemble(self.face(top), "/" if hidden else "░", hidden or " ", " ")]
            elif top:
                edge = Text.assemble("╘═", hidden or "═", "╛")
                parts = [Text("╭──╮"), Text.assemble("│", self.face(top), " │"), edge]
            else:
                parts = [Text("╭──╮"), Text.assemble("│", back, hidden or back, "│"), Text("╰──╯")]
            for row, part in zip(rows, parts, strict=False):
                row.append(part)
        return rows[0] if self.small else Text("\n").join(rows)

    def fan(self, cards: Sequence[Rank | None]) -> Text:
        """Overlapping cards. Backs are counted as well."""
        count = Text(f" {len(cards)}" if None in cards else "", "dim")
        if self.small:
            return Text("").join(map(self.face, cards)) + count
        most, lines = max(1, (self.room - 5) // 2), []
        for start in range(0, min(len(cards), most if count else len(cards)), most):
            some = cards[start : start + most]
            faces = Text("│").join(map(self.face, some))
            lines.append(Text("╭─" * len(some) + "─╮"))
            lines.append(Text.assemble("│", faces, self.face(None) if count else " ", "│", count))
            lines.append(Text("╰─" * len(some) + "─╯"))
        return Text("\n").join(lines)
