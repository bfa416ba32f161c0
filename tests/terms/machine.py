"""Hypothesis lives through terms, each in two homes at once: one is served, and one is not."""

import os
import shutil
import tempfile
import traceback
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

from doors import UseCases
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.internal.conjecture.providers import HypothesisProvider
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test
from served import Served
from stand_in import short_cuts
from steps import NEXT_STEPS, TERMS
from unserved import Unserved

STEPS = 50
_ONE_TERM = settings(
    max_examples=2,
    stateful_step_count=STEPS + 1,  # with its beginning
    phases=[Phase.generate],
    derandomize=False,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
_MEMORY = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None


@contextmanager
def new_home(kind, door=UseCases, **terms):
    folder = Path(tempfile.mkdtemp(prefix="arena-term-", dir=_MEMORY))
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, folder)
        stack.enter_context(short_cuts())
        home = kind(door, folder / "course", **terms)
        stack.callback(home.door.close)
        yield home


class Difference(AssertionError):
    """With all that it takes to see it again."""

    def __init__(self, error, kind, terms, steps):
        super().__init__(f"{error!r}\nreplay({kind.__name__}, {steps}, **{terms})")
        self.error, self.kind, self.terms, self.steps = error, kind, terms, steps


def replay(kind, steps, door=UseCases, **terms):
    with new_home(kind, door, **terms) as home:
        for one in steps:
            home.take(one)


def live(number, door=UseCases, kinds=(Served, Unserved)):
    """Through the term that this seed gives. Gives its steps."""
    terms = []
    differences = []  # kept from Hypothesis, which would live through the term again

    class Term(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.opened, self.homes, self.steps, self.to_come = ExitStack(), [], [], []
            terms.append(self.steps)

        @initialize(chosen=TERMS)
        def begin(self, chosen):
            self.terms = chosen
            if len(terms) == 2:  # its first is always the simplest, whatever the seed
                self.homes = [self.opened.enter_context(new_home(k, door, **chosen)) for k in kinds]

        @rule(data=st.data())
        def take(self, data):
            if differences or not self.homes:
                return
            one, *self.to_come = self.to_come or data.draw(NEXT_STEPS)
            self.steps.append(one)
            for home in self.homes:
                try:
                    home.take(one)
                except Exception as error:
                    differences.append(Difference(error, type(home), self.terms, self.steps[:]))

        def teardown(self):
            self.opened.close()

    # Or its draws would vary with the numbers that it finds in the product's source.
    with patch.object(HypothesisProvider, "_maybe_draw_constant", lambda *_, **__: None):
        run_state_machine_as_test(seed(number)(Term), settings=_ONE_TERM)
    for difference in differences:
        raise difference from difference.error
    return terms[1]


def shortened(difference):
    """The same failure, in fewer steps."""

    def where(error):
        return type(error), traceback.extract_tb(error.__traceback__)[-1][:2]

    kind, terms = difference.kind, difference.terms
    for size in (8, 4, 2, 1):
        for end in range(len(difference.steps) - 1, 0, -size):
            steps = difference.steps[: max(0, end - size)] + difference.steps[end:]
            try:
                replay(kind, steps, **terms)
            except Exception as error:
                if where(error) == where(difference.error):
                    difference = Difference(error, kind, terms, steps)
    return difference
