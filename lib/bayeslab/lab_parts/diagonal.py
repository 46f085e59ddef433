"""Two round classes on the diagonal, from which chapters 7 to 9 draw their points."""

import numpy as np

from bayeslab.live.controls import Point
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian

TRUTH = BayesClassifier([Gaussian([-1, -1], np.eye(2)), Gaussian([1, 1], np.eye(2))])
BAYES = np.array([0.0, 2, 2])  # (w₀, w₁, w₂) of its log odds


def drawn(seed: int, each: int = 6) -> tuple[Point, ...]:
    """Give points from the two classes, taking turns.

    With one seed, more points only add to fewer.
    """
    first, second = (
        density.sample(each, 2 * seed + k).round(1).tolist()
        for k, density in enumerate(TRUTH.classes)
    )
    pairs = zip(first, second, strict=True)
    return tuple((x + 0.0, y + 0.0, k) for pair in pairs for k, (x, y) in enumerate(pair))
