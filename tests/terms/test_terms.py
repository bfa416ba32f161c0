"""After every step of a random term, the pages and the gradebook agree with the model."""

import pytest
from machine import STEPS, live
from real_doors import CommandsAndPages


@pytest.mark.parametrize("seed", range(2))
def test_a_term(seed):
    assert len(live(seed)) == STEPS


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2, 22))
def test_more_terms(seed):
    assert len(live(seed)) == STEPS


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(28, 30))
def test_a_term_through_real_commands_and_pages(seed):
    assert len(live(seed, CommandsAndPages)) == STEPS
