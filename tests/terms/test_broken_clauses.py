"""The terms can fail: each clause of the rule, once it is broken, shows as a difference."""

import pytest
from clauses import BREAKS
from machine import Difference, live, replay

pytestmark = pytest.mark.slow
MOST_TERMS = 200


@pytest.mark.parametrize("broken", BREAKS, ids=lambda one: one.clause)
def test_a_broken_clause_is_caught(broken):
    with broken.made(), pytest.raises(Difference) as caught:
        for seed in range(broken.seed, broken.seed + MOST_TERMS):
            live(seed, kinds=[broken.kind])
    difference = caught.value
    assert isinstance(difference.error, AssertionError), "the edit should be wrong, and not crash"
    replay(difference.kind, difference.steps, **difference.terms)  # it is right when it is whole
