"""A benchmark's verdicts, on real deals."""

import pytest

pytestmark = pytest.mark.slow


def test_an_equal_bot_is_called_better_at_most_3_times_in_100():
    from equal_bots import WEAK, verdicts

    assert verdicts(2000, 10, 2)["better"] <= 60
    assert verdicts(50, 30, 2, WEAK)["worse"] >= 45  # so it can tell a real difference
