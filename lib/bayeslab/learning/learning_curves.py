"""Many fits at once: what the choice and the size of a training set do to a model."""

from collections.abc import Sequence

import numpy as np

from bayeslab.learning.model import Model
from bayeslab.numerics.checks import Array
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.sampling import training_set


def learning_curve(
    model: Model, truth: BayesClassifier, sizes: Sequence[int], repeats: int
) -> tuple[Array, Array]:
    """Give mean exact true error, and mean training error, at each size. It refits `model`.

    Every size uses the seeds 0 … repeats − 1, which makes the curves smooth.
    """
    errors = np.empty((2, len(sizes), repeats))
    for seed in range(repeats):
        X, y = training_set(truth, max(sizes), seed)
        for i, n in enumerate(sizes):
            model.fit(X[:n], y[:n])
            errors[:, i, seed] = model.error(truth), 1 - model.score(X[:n], y[:n])
    true, training = errors.mean(axis=2)
    return true, training
