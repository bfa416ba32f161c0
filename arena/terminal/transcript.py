"""A match as lines of text."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from arena.records import CostlyMove, Log, Record
from arena.results.replay.narration import tell_fault, tell_move, tell_score
from arena.results.replay.playback import Frame, Place, frames, moment_at
from arena.results.review.words import tell_costly
from swoop.cards import write_cards


def tell_frame(frame: Frame, names: Sequence[str]) -> Iterator[Text]:
    for fault in frame.faults:
        yield Text(tell_fault(fault, names), "bold red")
    if frame.moved:
        yield Text(f"{names[frame.moved.seat]} {tell_move(frame.moved)}")
    if frame.scored:
        yield Text(tell_score(frame.scored, names), "bold")


def costly_at(frame: Frame, costly: Sequence[CostlyMove]) -> CostlyMove | None:
    """The one that led to this frame."""
    return next((one for one in costly if (one.deal, one.move) == frame.place), None)


def transcript(
    record: Record,
    viewer: int | None = None,
    logs: Sequence[Log] = (),
    costly: Sequence[CostlyMove] = (),
    start: Place | None = None,
) -> Iterator[Text]:
    """Every move, with what its bot printed on the way to it. `viewer` hides the others' cards."""
    names = [seat.name for seat in record.seats]
    turns = [0] * len(record.seats)
    printed = {(seat, chunk.request): chunk.text for seat, log in enumerate(logs) for chunk in log}

    def prints(seat: int, request: int) -> Iterator[Text]:
        for line in printed.pop((seat, request), "").splitlines():
            yield Text(f"      {names[seat]} | {line}", "cyan")

    if start:
        printed = {key: text for key, text in printed.items() if key[1]}
    for seat in range(len(names)):
        yield from prints(seat, 0)
    for frame in frames(record):
        if start and frame.place < start:
            if frame.moved:
                turns[frame.moved.seat] += 1
                printed.pop((frame.moved.seat, turns[frame.moved.seat]), None)
            continue
        if frame.moved and frame.place == start:
            yield Text(f"Deal {frame.deal + 1}", "bold")
            if viewer in (None, frame.moved.seat):
                yield Text(f"      position: {moment_at(record, *frame.place).game.view()}", "dim")
        if not frame.moved:
            yield Text(f"Deal {frame.deal + 1}", "bold")
            yield from _as_dealt(frame, names, viewer)
            continue
        seat = frame.moved.seat
        turns[seat] += 1
        yield from prints(seat, turns[seat])
        for fault in frame.faults:
            yield Text(f"      {tell_fault(fault, names)}", "bold red")
        line = Text(f"{frame.move:4}  {names[seat]} {tell_move(frame.moved)}")
        if frame.pile:
            line.append(f"{' ' * max(2, 48 - line.cell_len)}pile {write_cards(frame.pile)}", "dim")
        yield line
        if move := costly_at(frame, costly):
            yield Text(f"      {tell_costly(move)}", "bold yellow")
        if frame.scored:
            yield Text(f"      {tell_score(frame.scored, names)}\n", "bold")
    for seat, request in sorted(printed):
        yield from prints(seat, request)


def _as_dealt(frame: Frame, names: Sequence[str], viewer: int | None) -> Iterator[Text]:
    for seat, cards in enumerate(frame.cards):
        hand = write_cards(cards.hand) if viewer in (None, seat) else "?" * len(cards.hand)
        under = write_cards(filter(None, cards.mystery)) if viewer is None else "????"
        face_up = write_cards(filter(None, cards.face_up))
        yield Text(f"      hand {hand}, face up {face_up} on {under}  {names[seat]}", "dim")
