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
    label_width = min(_LABEL, width // 4)
    pen = _Pen(scene.rules, small, room=width - label_width - 4 * SLOTS - 2)
    table = Table.grid(padding=(0, 1, 0, 0))
    table.add_column(width=label_width, no_wrap=True, overflow="ellipsis")
    table.add_column(width=4 * SLOTS, no_wrap=True)
    table.add_column(overflow="fold")
    for seat, cards in enumerate(scene.cards):
        label = _label(scene, seat, small, label_width)
        hand = cards.hand if scene.viewer in (None, seat) else [None] * len(cards.hand)
        table.add_row(label, pen.slots(cards, is_open=scene.viewer is None), pen.fan(hand))
    to_middle = "" if small else "\n"  # of a card's three lines
    pile = pen.fan(scene.pile) if scene.pile else Text(f"{to_middle}empty", "dim")
    table.add_row("", Text(f"{to_middle}pile ", "bold", justify="right"), pile)
    return table


def _label(scene: Scene, seat: int, small: bool, width: int) -> Text:
    """A seat's name and its total."""
    if seat == scene.to_move:
        name = Text(f"> {scene.names[seat]}", "bold green")
    else:
        name = Text(f"  {scene.names[seat]}")
    total = scene.totals[seat]
    if small:
        name.truncate(max(1, width - len(str(total)) - 1), overflow="ellipsis", pad=True)
    return name + Text(f" {total}" if small else f"\n  {total} points", "not bold dim")


class _Pen(NamedTuple):
    rules: Rules
    small: bool
    room: int  # columns for a hand

    def face(self, card: Rank | None) -> Text:
        if card is None:
            return Text("░", "blue")
        style = "bold yellow" if card in self.rules.swoop_ranks else "bold"
        return Text(write_cards([card]), style)

    def slots(self, cards: Cards, is_open: bool) -> Text:
        """A face-up card has a double edge, for the mystery card under it."""
        rows = [Text(), Text(), Text()]
        back = self.face(None)
        for top, under in zip(cards.face_up, cards.mystery, strict=True):
            revealed = Text(write_cards([under]), "blue") if under and is_open else None
            if not under:
                parts = [Text("    ")] * 3
            elif self.small:
                parts = [
                    Text.assemble(self.face(top), "/" if revealed else "░", revealed or " ", " ")
                ]
            elif top:
                edge = Text.assemble("╘═", revealed or "═", "╛")
                parts = [Text("╭──╮"), Text.assemble("│", self.face(top), " │"), edge]
            else:
                parts = [
                    Text("╭──╮"),
                    Text.assemble("│", back, revealed or back, "│"),
                    Text("╰──╯"),
                ]
            for row, part in zip(rows, parts, strict=False):
                row.append(part)
        return rows[0] if self.small else Text("\n").join(rows)

    def fan(self, cards: Sequence[Rank | None]) -> Text:
        """Overlapping cards. Hidden ones take one row at most, and are followed by their number."""
        is_hidden = None in cards
        count = Text(f" {len(cards)}" if is_hidden else "", "dim")
        if self.small:
            return Text("").join(map(self.face, cards)) + count
        per_row = max(1, (self.room - 5) // 2)
        if is_hidden:
            cards = cards[:per_row]
        padding = self.face(None) if is_hidden else " "  # the last card is seen whole
        lines = []
        for start in range(0, len(cards), per_row):
            row = cards[start : start + per_row]
            faces = Text("│").join(map(self.face, row))
            lines.append(Text("╭─" * len(row) + "─╮"))
            lines.append(Text.assemble("│", faces, padding, "│", count))
            lines.append(Text("╰─" * len(row) + "─╯"))
        return Text("\n").join(lines)
