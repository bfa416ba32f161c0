"""A match in words."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from arena.playback import Frame, frames
from arena.records import Fault, Log, Record
from arena.report.terminal import counted, last_line
from swoop import Moved, Rank, Scored
from swoop.cards import spoken, write_cards


def tell_move(event: Moved, aloud: bool = False) -> str:
    """What follows the mover's name, in the past tense so that "you" suits it too.

    `aloud` is for spectators, who do not know the notation.
    """
    move, taken = event.move, counted(len(event.taken), "card")
    if event.flipped:
        words = f"flipped {_in_words(event.flipped, 1)}"
        words += f", too high, and picked up {taken}" if event.taken else ""
    elif move.kind == "play":
        words = f"played {_in_words(move.rank, move.count) if aloud else move}"
    else:
        words = f"picked up {taken}" if event.taken else "added nothing"
    return words + (" and swooped" if event.cleared else "")


def _in_words(rank: Rank, count: int) -> str:
    one = "an" if rank in (Rank.ACE, Rank.EIGHT) else "a"
    numbers = dict(enumerate((one, "two", "three", "four", "five", "six", "seven", "eight"), 1))
    return f"{numbers.get(count, count)} {spoken(rank, count)}"


def tell_score(event: Scored, names: Sequence[str]) -> str:
    points = ", ".join(f"{name} +{n}" for name, n in zip(names, event.points, strict=True))
    ending = "The deal stalled" if event.stalled else f"{names[event.points.index(0)]} went out"
    return f"{ending}: {points}"


def tell_fault(fault: Fault, names: Sequence[str]) -> str:
    return f"FAULT by {names[fault.seat]}, {fault.kind}: {last_line(fault.detail)}"


def tell_frame(frame: Frame, names: Sequence[str]) -> Iterator[Text]:
    for fault in frame.faults:
        yield Text(tell_fault(fault, names), "bold red")
    if frame.moved:
        yield Text(f"{names[frame.moved.seat]} {tell_move(frame.moved)}")
    if frame.scored:
        yield Text(tell_score(frame.scored, names), "bold")


def transcript(
    record: Record, viewer: int | None = None, logs: Sequence[Log] = ()
) -> Iterator[Text]:
    """Every move, with what its bot printed on the way to it. `viewer` hides the others' cards."""
    names, turns = [seat.name for seat in record.seats], [0] * len(record.seats)
    printed = {(seat, chunk.request): chunk.text for seat, log in enumerate(logs) for chunk in log}

    def prints(seat: int, request: int) -> Iterator[Text]:
        for line in printed.pop((seat, request), "").splitlines():
            yield Text(f"      {names[seat]} | {line}", "cyan")

    for seat in range(len(names)):
        yield from prints(seat, 0)
    for frame in frames(record):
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
        if frame.scored:
            yield Text(f"      {tell_score(frame.scored, names)}\n", "bold")
    for seat, request in sorted(printed):
        yield from prints(seat, request)


def _as_dealt(frame: Frame, names: Sequence[str], viewer: int | None) -> Iterator[Text]:
    for seat, own in enumerate(frame.cards):
        hand = write_cards(own.hand) if viewer in (None, seat) else "?" * len(own.hand)
        under = write_cards(filter(None, own.mystery)) if viewer is None else "????"
        face_up = write_cards(filter(None, own.face_up))
        yield Text(f"      hand {hand}, face up {face_up} on {under}  {names[seat]}", "dim")
