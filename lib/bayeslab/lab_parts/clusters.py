"""The clustered classes that several chapters learn, so that their errors can be compared."""

import numpy as np

from bayeslab.numerics.checks import Array
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.densities import Mixture
from bayeslab.theory.gaussian import Gaussian

_ARCH = np.array([(-1.7, -0.2), (-0.7, 1.1), (0.6, 0.3)])
# The centres of the clusters, with the shape (class, cluster, feature).
ARCHES = np.array([_ARCH, -_ARCH])
XOR = np.array([[(-1.0, 1), (1, -1)], [(1, 1), (-1, -1)]])


def clustered(centres: Array, variance: float) -> BayesClassifier:
    """Give equally likely classes, each an equal mixture of round clusters at its centres."""
    covariance = variance * np.eye(2)
    return BayesClassifier([Mixture([Gaussian(c, covariance) for c in own]) for own in centres])
