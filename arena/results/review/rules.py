"""The rules that a review may advise: one action, under at most two plain facts. It does no I/O."""

from typing import NamedTuple

from arena.referee.advised import as_function
from arena.results.review.situations import FACTS, counts_for
from swoop import Move, View

_ORDINARY = "advised = [move for move in view.plays if move.rank not in view.rules.swoop_ranks]"
_HIGHEST = "max(advised, key=lambda move: (move.rank, move.count, move.face_up))"
# By its words: the lines that find the moves which it could make, and the one that it does.
ACTIONS = {
    "flip": (['advised = [move for move in view.legal if move.kind == "flip"]'], "advised[0]"),
    "pick up the pile": (
        ['advised = [move for move in view.legal if move.kind == "pickup"]'],
        "advised[0]",
    ),
    "play a swoop card": (
        ["advised = [move for move in view.plays if move.rank in view.rules.swoop_ranks]"],
        "max(advised, key=lambda move: move.face_up)",
    ),
    "complete a swoop": (
        [
            _ORDINARY,
            "set_size = view.rules.swoop_set",
            "advised = [m for m in advised if view.pile.count(m.rank) + m.count >= set_size]",
        ],
        _HIGHEST,
    ),
    "play face-up cards": (
        [_ORDINARY, "advised = [move for move in advised if move.face_up]"],
        _HIGHEST,
    ),
    "play all of your highest rank that will go": ([_ORDINARY], _HIGHEST),
    "play all of your lowest rank": (
        [_ORDINARY],
        "max(advised, key=lambda move: (-move.rank, move.count, move.face_up))",
    ),
}


class Rule(NamedTuple):
    action: str
    facts: tuple[str, ...] = ()

    @property
    def says(self) -> str:
        when = " and ".join(self.facts).replace("it has", "you have") or "you can"
        return f"When {when}, {self.action}."

    def lines(self, counted: tuple[str, ...]) -> list[str]:
        """The lines above it have made the counts for the facts in `counted`."""
        finding, move = ACTIONS[self.action]
        test = " and ".join(["advised", *(FACTS[fact] for fact in self.facts)])
        counts = [line for line in counts_for(self.facts) if line not in counts_for(counted)]
        return [f"# {self.says}", *counts, *finding, f"if {test}:", f"    return {move}"]


RuleSet = tuple[Rule, ...]  # the first that applies makes the move


def code_of(rules: RuleSet) -> str:
    lines, counted = list[str](), tuple[str, ...]()
    for rule in rules:
        lines += rule.lines(counted)
        counted += rule.facts
    return "\n".join(lines) + "\n"


def in_words(rules: RuleSet) -> str:
    first, *others = (rule.says for rule in rules)
    return " ".join([first, *(f"Otherwise, w{other[1:]}" for other in others)])


_ALWAYS = {action: code_of((Rule(action),)) for action in ACTIONS}


def moves_of_actions(view: View) -> dict[str, Move]:
    """Of those that are open here."""
    moves = {action: as_function(code)(view) for action, code in _ALWAYS.items()}
    return {action: move for action, move in moves.items() if move}
