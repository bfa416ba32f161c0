"""The rules that a review may advise, and their lines in a bot. No match is played."""

import random

import pytest
from harness import ROOT

from arena.errors import Invalid
from arena.results.review.candidates import candidates
from arena.results.review.choices import choice_of
from arena.results.review.pasting import with_advice
from arena.results.review.rules import ACTIONS, Rule, code_of, in_words
from arena.results.review.situations import FACTS
from arena.results.review.words import move_in_words
from swoop import Move
from swoop.testing import position

EARLY = position("pile K | 399Q*+5/4 | #11/4 | #11/4")
LATE = position("pile K | 399Q*+5/4 | #2 | #11/4")
SWOOP_LATE = Rule("play a swoop card", ("a rival has three cards or fewer",))
STARTER = (ROOT / "sample_bots/templates/python/bot.py").read_text()


def choose(source, view):
    names = {}
    exec(source, names)
    return str(names["MyBot"].choose(object.__new__(names["MyBot"]), view))


def worth_trying(early, late):
    """With these leads for the swoop card over the move that was made."""
    rng = random.Random(1)

    def chose(view, lead):
        return choice_of(1, view, Move.parse("Q"), {Move.parse("*"): rng.gauss(lead, 3)}, {})

    return candidates([[chose(EARLY, early), chose(LATE, late)] for _ in range(60)])


def test_a_rule_is_scored_wherever_it_would_fire():
    assert worth_trying(early=10, late=10)[0] == (Rule("play a swoop card"),)
    [[rule]] = worth_trying(early=-30, late=10)
    assert rule.action == "play a swoop card" and "a rival has" in rule.says
    assert not worth_trying(early=-30, late=0)


def test_a_pair_is_said_in_the_order_in_which_it_applies():
    assert in_words((SWOOP_LATE, Rule("flip", ("it has six cards or fewer",)))) == (
        "When a rival has three cards or fewer, play a swoop card. Otherwise, when you have six "
        "cards or fewer, flip."
    )


def test_a_pair_counts_the_rivals_cards_once():
    code = code_of((Rule("flip", ("every rival has over six cards",)), SWOOP_LATE))
    assert code.count("rivals_fewest =") == 1
    assert choose(with_advice(STARTER, code), LATE) == "*"


@pytest.mark.parametrize("action", ACTIONS)
def test_every_rule_makes_a_legal_move_in_the_starter(action):
    source = STARTER.replace("self.params.get", "{}.get")
    for fact in FACTS:
        advised = with_advice(source, code_of((Rule(action, (fact,)),)))
        for view in (EARLY, LATE, position("pile 33 | 33+K/1 | #2 | #5")):
            assert Move.parse(choose(advised, view)) in view.legal


@pytest.mark.parametrize(
    "header",
    [
        "    def choose(self, view):\n        ",
        "    def choose(self, view: View) -> Move:  # mine\n\n# old\n        ",
        "    def choose(self, state):\n        view = state\n        ",
        "    def choose(\n        self, view: View\n    ) -> Move:\n        ",
        '    def choose(self, view):\n        """One.\n\n        Two.\n        """\n        ',
        "  def choose(self, view):\n    ",
        "\tdef choose(self, view):\n\t\t",
    ],
)
def test_advice_goes_to_the_top_of_choose_as_people_write_it(header):
    source = f"from swoop import Move, View\nclass MyBot:\n{header}return view.plays[0]\n"
    advised = with_advice(source, code_of((SWOOP_LATE,)))
    assert (choose(source, LATE), choose(advised, LATE), choose(advised, EARLY)) == ("3", "*", "3")
    assert with_advice(advised, code_of((SWOOP_LATE,))) == advised


@pytest.mark.parametrize("source", ["", "class MyBot:\n    def choose(self, view): return 1\n"])
def test_with_nowhere_to_put_it_the_author_is_told(source):
    with pytest.raises(Invalid, match="Copy the advice's lines"):
        with_advice(source, code_of((SWOOP_LATE,)))


@pytest.mark.parametrize(
    ("move", "words"),
    [
        ("flip", "flip a mystery card"),
        ("77", "play two 7s"),
        ("+K", "play a king from the face-up cards"),
        ("77+7", "play three 7s, with a 7 from the face-up cards"),
    ],
)
def test_a_move_is_told_in_words(move, words):
    assert move_in_words(move) == words
