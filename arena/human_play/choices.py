"""All that a person can select on their turn: what it would do, or why it cannot be done."""

from itertools import product
from typing import Any

from arena.results.replay.narration import in_words
from arena.wording import plural
from swoop import Deal, Move, Rank
from swoop.cards import spoken
from swoop.moves import DONE, FLIP, PICKUP
from swoop.refusals import why_illegal

_FROM_THE_LEFT = {"why": "Mystery cards are flipped from the left. Tap the one that is lit."}


def choices(deal: Deal) -> dict[str, dict[str, Any]]:
    """By the move's notation, or as `mystery 2` for the card in that slot.

    None of it depends on a card that the seat to move cannot see.
    """
    own = deal.cards(deal.to_move)
    plays = []
    for rank in Rank:
        from_hand = range(own.hand.count(rank) + 1)
        from_face_up = range(own.face_up.count(rank) + 1)
        for hand, face_up in product(from_hand, from_face_up):
            if hand or face_up:
                plays.append(Move.play(rank, hand, face_up))
    found = {str(move): _choice(deal, move) for move in (*plays, FLIP, PICKUP, DONE)}
    uncovered = [slot for slot, card in enumerate(own.mystery) if card and not own.face_up[slot]]
    for slot in uncovered:
        must_wait = FLIP in deal.legal and slot != uncovered[0]
        found[f"mystery {slot}"] = _FROM_THE_LEFT if must_wait else found[str(FLIP)]
    return found


def situation(deal: Deal) -> str:
    if deal.may_join:
        return f"Add {spoken(deal.may_join, 2)} to your flip, or end your turn."
    own = deal.cards(deal.to_move)
    if FLIP in deal.legal and not (own.hand or any(own.face_up)):
        return "Your turn. Tap the mystery card that is lit, to flip it."
    if deal.must_beat:
        return f"You took the pile, so lead a rank above {spoken(deal.must_beat)}."
    if not deal.pile:
        return "Your turn. The pile is empty, so any rank will go."
    top = deal.pile[-1]
    pile = (
        f"Your turn. The pile has {plural(len(deal.pile), 'card')}, with "
        f"{in_words(top, deal.pile.count(top))} on top"
    )
    if any(move.kind == "play" for move in deal.legal):
        return f"{pile}."
    way_out = " You may flip the mystery card that is lit." if FLIP in deal.legal else ""
    return f"{pile}, and you have nothing low enough.{way_out}"


def _choice(deal: Deal, move: Move) -> dict[str, Any]:
    pile = plural(len(deal.pile), "card")
    if move in deal.legal:
        labels = {
            FLIP: "Flip a mystery card",
            PICKUP: f"Take the pile ({len(deal.pile)})",
            DONE: "End your turn",
        }
        return {"moves": [str(move)], "label": labels.get(move) or _play_label(deal, move)}
    if move.kind == "play" and PICKUP in deal.legal:
        after = deal.copy()
        after.step(PICKUP)
        if move in after.legal:
            what = in_words(move.rank, move.count)
            warning = (
                f"That is higher than the pile, so you will first take its {pile} into your hand."
            )
            return {
                "moves": ["pickup", str(move)],
                "label": f"Take the pile, play {what}",
                "warning": warning,
            }
    own = deal.cards(deal.to_move)
    refusal = why_illegal(move, deal.rules, own, deal.pile, deal.must_beat, deal.may_join)
    reason = refusal.partition(": ")[2].replace("or say done", "or end your turn")
    return {"why": f"{reason[0].upper()}{reason[1:]}."}


def _play_label(deal: Deal, move: Move) -> str:
    label = f"Play {in_words(move.rank, move.count)}"
    return f"{label} and swoop" if deal.copy().step(move).cleared else label
