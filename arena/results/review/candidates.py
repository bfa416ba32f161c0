"""Which rules are worth playing. It does no I/O.

A rule is scored over every position at which it would fire, good or bad. The rollouts behind that
assume good play afterwards, so a high score is a reason to play the rule, and no more.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from arena.results.review.choices import Choice
from arena.results.review.rules import ACTIONS, Rule, RuleSet
from arena.results.review.situations import FACTS

_MOST_SINGLES = 7
_PAIRED = 3  # actions, of whose best rules every pair is tried
_LEAST_GAIN = 0.5  # points a deal
_FACT_COST = 0.15  # points a deal, which a further fact must earn
_CAUTION = 2.0  # points that each changed move is taken to lose, for an action's cautious rule
_NOISE = 2  # standard errors, below which a score is taken for luck


def candidates(deals: Sequence[Sequence[Choice]]) -> list[RuleSet]:
    """Each action's best rule and its best cautious one; and pairs, which may need each other."""
    choices = [choice for deal in deals for choice in deal]
    scores = dict[Rule, float]()
    for action in ACTIONS:
        scores |= _best_rules(action, choices, len(deals))
    singles = sorted(scores, key=lambda rule: -scores[rule])
    firsts = {rule.action: rule for rule in reversed(singles)}
    leading = sorted(firsts.values(), key=singles.index)[:_PAIRED]
    pairs = [
        max(permutations(pair), key=lambda rules: _gain(rules, choices))
        for pair in combinations(leading, 2)
    ]
    # Where the first rule always has a move if the second has, the pair is only that rule.
    pairs = [rules for rules in pairs if _gain(rules, choices) != _gain(rules[:1], choices)]
    return [*((rule,) for rule in singles[:_MOST_SINGLES]), *pairs]


def _best_rules(action: str, choices: Sequence[Choice], deals: int) -> Iterator[tuple[Rule, float]]:
    changes = defaultdict[frozenset[str], list[float]](list)  # few positions differ in their facts
    for choice in choices:
        if lead := choice.leads.get(action):
            changes[choice.situations].append(lead)
    groups = [
        (held, sum(leads), len(leads), sum(lead**2 for lead in leads))
        for held, leads in changes.items()
    ]
    scored = []
    for facts in (one for size in (0, 1, 2) for one in combinations(FACTS, size)):
        fired = [sums for held, *sums in groups if held.issuperset(facts)]
        total, count, squares = map(sum, zip(*fired, strict=True)) if fired else (0, 0, 0)
        gain = total / deals - _FACT_COST * len(facts)
        if gain > _LEAST_GAIN and total > _NOISE * math.sqrt(squares):
            scored.append((Rule(action, facts), gain, count / deals))
    if not scored:
        return
    for caution in (0, _CAUTION):
        rule, gain, _ = max(scored, key=lambda one: one[1] - caution * one[2])
        yield rule, gain


def _gain(rules: RuleSet, choices: Sequence[Choice]) -> float:
    total = 0.0
    for choice in choices:
        for rule in rules:
            if rule.action in choice.leads and choice.situations.issuperset(rule.facts):
                total += choice.leads[rule.action]
                break
    return total
