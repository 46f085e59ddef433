"""Wrong answers that were once called correct, or given the wrong advice."""

import numpy as np
import pytest

from bayeslab.marking.checking import find


def test_priors_may_not_be_added():
    verdict = find("3.2").verdict(lambda likelihoods, priors: (likelihoods + priors).argmax(axis=1))
    assert verdict.startswith("not yet. Multiply by the priors.")


@pytest.mark.parametrize(
    "squared",
    [
        lambda step, cov: (step * np.linalg.inv(cov) * step).trace(),
        lambda step, cov: np.sum(np.linalg.solve(cov, step) ** 2),
        lambda step, cov: (step @ step) ** 2 / (step @ cov @ step),
        lambda step, cov: step[:2] @ np.linalg.solve(cov[:2, :2], step[:2]),
    ],
)
def test_advice_on_the_distance_names_no_mistake_that_was_not_made(squared):
    exercise = find("3.3")
    verdict = exercise.verdict(lambda x, mean, cov: np.sqrt(squared(x - mean, cov)))
    assert verdict.startswith(f"not yet. {exercise.hint}")
