"""What each move cost, by rollouts from all that its seat knew. It needs numba."""

import hashlib
import sys
from functools import cache

import numpy as np
from numpy.typing import NDArray

from arena.records import Record
from arena.results.exports import export_record
from arena.results.review.choices import Choice, choice_of
from swoop import Move, View, fast, read_decisions
from swoop.samples import load_sample

_FIRST_GUESSES = 24  # for every idea
_FINALISTS = 3  # besides the move that was made
_FINAL_GUESSES = 70
_LEAST_LEAD = 0.5  # points over the move that was made, for another to be measured
_FRESH_GUESSES = 60


def judge_match(record: Record, bot: str, deals: int, seed: str) -> list[list[Choice]]:
    """For each of its first deals, the bot's own choices. A forced move is no choice."""
    by_deal = dict[int, list[Choice]]()
    digest = hashlib.sha256(f"{seed}/{record.match}".encode(errors="replace")).digest()
    chance = fast.make_rng(int.from_bytes(digest[:7]))
    for view, played in read_decisions([dict(export_record("", record))], bot):
        if view.deal >= deals:
            break
        choices = by_deal.setdefault(view.deal, [])
        if len(view.legal) > 1:
            ideas, gains = _gains(view, played, _other_ideas(view, played), chance)
            choices.append(choice_of(record.match, view, played, ideas, gains))
    return list(by_deal.values())


def _other_ideas(view: View, played: Move) -> list[Move]:
    """Of each rank only the fullest play, so that they really differ."""
    fullest_last = sorted(view.legal, key=lambda move: (move.count, move.face_up))
    ideas = {move.rank if move.kind == "play" else move.kind: move for move in fullest_last}
    return [move for move in ideas.values() if move != played]


def _gains(
    view: View, played: Move, ideas: list[Move], chance: NDArray[np.uint64]
) -> tuple[dict[Move, float], dict[Move, float]]:
    """Each idea's rough lead; and those that seem better, the best first, with what each gains.

    The gains come from fresh guesses, or the luck that made an idea seem better would count.
    """
    state = fast.from_view(view)
    weights = _weights("open" if view.rules.free_pickup else "classic")

    def leads(moves: list[Move], guesses: int) -> dict[Move, float]:
        if not moves:
            return {}
        actions = np.array([fast.to_action(move) for move in (played, *moves)])
        own, *others = fast.try_moves(state, actions, guesses, weights, chance).tolist()
        return {move: margin - own for move, margin in zip(moves, others, strict=True)}

    first = leads(ideas, _FIRST_GUESSES)
    final = leads(_best_first(first)[:_FINALISTS], _FINAL_GUESSES)
    share = _FIRST_GUESSES / (_FIRST_GUESSES + _FINAL_GUESSES)
    both = {move: share * first[move] + (1 - share) * lead for move, lead in final.items()}
    better = [move for move in _best_first(both) if both[move] > _LEAST_LEAD]
    return first, leads(better, _FRESH_GUESSES)


def _best_first(leads: dict[Move, float]) -> list[Move]:
    return sorted(leads, key=lambda move: -leads[move])


@cache
def _weights(preset: str) -> NDArray[np.float64]:
    expert = sys.modules[load_sample("sample:expert").__module__]
    return np.array(expert.WEIGHTS[preset].split(), float)
