"""What strengths are likely to be, allowing for the luck that took some bots through a cut.

A cut keeps the lucky, and they do not meet the rest again, so their fitted strengths all run high
together. A Bayesian estimate has no such bias, if its prior fits the field. The prior here is a
normal one, and its spread is learnt from the same results.
"""

import numpy as np
from scipy.special import softmax

from arena.rating.pairs import Floats

_SPREADS = np.linspace(0.01, 2, 200)  # of the prior, beside that of the fit; all equally likely


def posterior(strength: Floats, variance: Floats) -> tuple[Floats, Floats]:
    """The strengths' means and covariance, from a fit and its covariance. The means sum to 0."""
    centred = variance - variance.mean(axis=0)
    noise, axes = np.linalg.eigh(centred - centred.mean(axis=1, keepdims=True))
    noise, axes = noise[1:], axes[:, 1:]  # along each axis but the mean's, errors are independent
    seen = strength @ axes
    signal = _SPREADS[:, None] ** 2 * (strength.var() + noise.mean())
    weights = softmax(-(np.log(signal + noise) + seen**2 / (signal + noise)).sum(axis=1) / 2)
    kept = signal / (signal + noise)  # by spread and axis
    mean = weights @ kept * seen
    apart = kept * seen - mean
    covariance = np.diag(weights @ kept * noise) + (apart.T * weights) @ apart
    return axes @ mean, axes @ covariance @ axes.T
