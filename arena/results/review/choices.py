"""One choice of a bot's, and the habits that it shows beside a better move. It does no I/O."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from arena.results.review.rules import moves_of_actions
from arena.results.review.situations import situations
from swoop import Move, View

# Each name is a key of the JSON, and so is permanent. Of two that cost the same, the first is told.
HABITS = {
    "flips-too-seldom": "passes over a flip that is better",
    "picks-up-too-often": "takes the pile where it need not",
    "picks-up-too-seldom": "plays on where taking the pile is better",
    "keeps-swoop-cards": "keeps a swoop card that it should play",
    "wastes-swoop-cards": "plays a swoop card that it should keep",
    "flips-too-often": "flips where a play is better",
    "holds-back": "plays fewer cards of a rank than it should",
    "misses-swoops": "passes over a play that would complete a swoop",
    "leaves-face-up": "plays from its hand where a face-up card is better",
    "plays-too-low": "plays a low rank where a higher one is better",
    "plays-too-high": "plays a high rank where a lower one is better",
    "plays-too-many": "plays more cards of a rank than it should",
}


class Better(NamedTuple):
    move: str
    gain: float  # in points. It is an estimate, and may be below 0
    habits: frozenset[str]  # that a bot which made this move would have broken


class Choice(NamedTuple):
    match: int
    seat: int
    deal: int
    move: int
    position: str
    played: str
    betters: tuple[Better, ...]  # the moves that seemed better, the best first
    chances: frozenset[str]  # the habits that it could have shown here
    situations: frozenset[str]
    leads: dict[str, float]  # by each action that is open: what its move would gain, roughly

    def without(self, habits: Collection[str]) -> Better | None:
        """The move that it would make with these habits mended, if that is another."""
        return next((one for one in self.betters if not one.habits.isdisjoint(habits)), None)

    def gain_without(self, habits: Collection[str]) -> float:
        better = self.without(habits)
        return better.gain if better else 0.0


def choice_of(
    match: int, view: View, played: Move, ideas: Mapping[Move, float], gains: Mapping[Move, float]
) -> Choice:
    """`ideas` has a rough lead for every other move that was weighed, and `gains` the best few."""
    habits = {idea: _habits(view, played, idea) for idea in ideas}
    return Choice(
        match=match,
        seat=view.seat,
        deal=view.deal,
        move=len(view.history) - 1,  # the first event is the dealing
        position=str(view),
        played=str(played),
        betters=tuple(Better(str(move), gain, habits[move]) for move, gain in gains.items()),
        chances=frozenset[str]().union(*habits.values()),
        situations=situations(view),
        leads={action: ideas.get(move, 0.0) for action, move in moves_of_actions(view).items()},
    )


def _habits(view: View, played: Move, better: Move) -> frozenset[str]:
    """Every way in which the two differ."""

    def is_swoop_card(move: Move) -> bool:
        return move.kind == "play" and move.rank in view.rules.swoop_ranks

    def is_ordinary(move: Move) -> bool:
        return move.kind == "play" and not is_swoop_card(move)

    def completes_a_set(move: Move) -> bool:
        return view.pile.count(move.rank) + move.count >= view.rules.swoop_set

    differences = {
        "flips-too-seldom": better.kind == "flip",
        "picks-up-too-often": played.kind == "pickup",
        "picks-up-too-seldom": better.kind == "pickup",
        "keeps-swoop-cards": is_swoop_card(better) and not is_swoop_card(played),
        "wastes-swoop-cards": is_swoop_card(played) and not is_swoop_card(better),
        "flips-too-often": played.kind == "flip" and better.kind == "play",
        "holds-back": played.kind == "done",
        "plays-too-many": better.kind == "done",
        "leaves-face-up": played.kind == "play" and better.face_up > played.face_up,
    }
    if is_ordinary(played) and is_ordinary(better):
        differences |= {
            "holds-back": better.rank == played.rank and better.count > played.count,
            "misses-swoops": completes_a_set(better) and not completes_a_set(played),
            "plays-too-low": better.rank > played.rank,
            "plays-too-high": better.rank < played.rank,
        }
    return frozenset(name for name, holds in differences.items() if holds)
