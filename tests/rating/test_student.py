import pytest
from scipy.special import stdtrit

from arena.rating.student import errors_in_95


def test_it_agrees_with_scipy():
    for degrees in (*range(1, 130), 500, 999, 1000, 1001, 10**4, 10**7):
        assert errors_in_95(degrees) == pytest.approx(stdtrit(degrees, 0.975), rel=1e-10)
