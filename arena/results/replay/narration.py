"""Moves, scores and faults in words, for the terminal and the site."""

from collections.abc import Sequence

from arena.records import Fault, Summary
from arena.wording import last_line, plural
from swoop import Moved, Rank, Scored
from swoop.cards import spoken


def tell_move(event: Moved, aloud: bool = False) -> str:
    """What follows the mover's name, in the past tense so that "you" suits it too.

    `aloud` is for spectators, who do not know the notation.
    """
    move = event.move
    taken = plural(len(event.taken), "card")
    if event.flipped:
        words = f"flipped {in_words(event.flipped, 1)}"
        if event.taken:
            words += f", too high, and picked up {taken}"
    elif move.kind == "play":
        words = f"played {in_words(move.rank, move.count) if aloud else move}"
    else:
        words = f"picked up {taken}" if event.taken else "added nothing"
    return words + (" and swooped" if event.cleared else "")


def in_words(rank: Rank, count: int) -> str:
    article = "an" if rank in (Rank.ACE, Rank.EIGHT) else "a"
    numbers = {
        1: article,
        2: "two",
        3: "three",
        4: "four",
        5: "five",
        6: "six",
        7: "seven",
        8: "eight",
    }
    return f"{numbers.get(count, count)} {spoken(rank, count)}"


def tell_score(event: Scored, names: Sequence[str]) -> str:
    points = ", ".join(f"{name} +{n}" for name, n in zip(names, event.points, strict=True))
    ending = "The deal stalled" if event.stalled else f"{names[event.points.index(0)]} went out"
    return f"{ending}: {points}"


def tell_result(match: Summary) -> str:
    if winners := match.winners():
        return f"The match is won by {' and '.join(winners)}."
    return "The match is drawn." if match.is_draw else "Nobody wins: every bot forfeited."


def tell_fault(fault: Fault, names: Sequence[str]) -> str:
    return f"FAULT by {names[fault.seat]}, {fault.kind}: {last_line(fault.detail)}"
