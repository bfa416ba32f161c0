"""Why a move is illegal, in the game's words. It only explains: `Deal` decides."""

from collections.abc import Sequence

from swoop.cards import Cards, Rank, spoken
from swoop.moves import Move
from swoop.rules import Rules


def why_illegal(
    move: object,
    rules: Rules,
    cards: Cards,
    pile: Sequence[Rank],
    must_beat: Rank | None,
    may_join: Rank | None,
) -> str:
    """The reason that the seat with these cards may not make this move."""
    if not isinstance(move, Move):
        return f"{move!r} is not a Move"
    rank = move.rank if move.kind == "play" else None
    if rank is not None and not Rank.ACE <= rank <= Rank.JOKER:
        reason = "ranks run from 1 (ace) to 14 (joker)"
    elif may_join and rank != may_join:
        reason = f"after that flip you may only add {spoken(may_join, 2)}, or say done"
    elif must_beat and (not rank or rank <= must_beat or rank in rules.swoop_ranks):
        reason = f"you took the pile, so you must lead an ordinary rank above {spoken(must_beat)}"
    elif rank:
        reason = _why_no_play(move, rules, cards, pile)
    elif move.kind == "pickup":
        reason = _why_no_pickup(rules, cards, pile)
    elif move.kind == "done":
        reason = "done only ends a turn in which you may add to a flipped card"
    elif any(cards.mystery):
        reason = "your mystery cards are all covered; play a face-up card first"
    else:
        reason = "you have no mystery card left"
    return f"{move} is illegal: {reason}"


def _why_no_play(move: Move, rules: Rules, cards: Cards, pile: Sequence[Rank]) -> str:
    rank = move.rank
    if move.hand < 0 or move.face_up < 0 or not move.count:
        return "a play needs at least one card, and no negative count"
    for wanted, held, where in (
        (move.hand, cards.hand.count(rank), "in your hand"),
        (move.face_up, cards.face_up.count(rank), "face up"),
    ):
        if wanted > held:
            how_many = f"only {held}" if held else "no"
            return f"you have {how_many} {spoken(rank, held)} {where}"
    if rank in rules.swoop_ranks:
        return "swoop cards are played one at a time"
    if pile and rank > pile[-1]:
        return f"{spoken(rank, 2)} are too high for the {spoken(pile[-1])} on top of the pile"
    return (
        f"the pile may hold at most {rules.swoop_set} {spoken(rank, 2)}, "
        f"and this would make {pile.count(rank) + move.count}"
    )


def _why_no_pickup(rules: Rules, cards: Cards, pile: Sequence[Rank]) -> str:
    if not pile:
        return "the pile is empty"
    if not cards.hand and not any(cards.face_up):
        return "with only mystery cards left, you must flip"
    if not rules.free_pickup:
        return "you may take the pile only when you have nothing to play"
    return "you may take the pile only if you have a card that is too high for it"
