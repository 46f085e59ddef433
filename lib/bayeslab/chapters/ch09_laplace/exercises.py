"""Bayesian logistic regression and the Laplace approximation."""

from typing import Any

import numpy as np
from scipy.special import expit as sigmoid

from bayeslab import kernels
from bayeslab.learning.laplace import LaplaceLogistic
from bayeslab.marking.exercise import Exercise, Showing
from bayeslab.numerics.checks import Array
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian


def _precision(X: Array, w: Array, alpha: float) -> Array:
    return kernels.laplace_precision(w, X, alpha * np.eye(len(w)))


def _rows(rng: np.random.Generator, n: int, k: int) -> Array:
    return np.column_stack([np.ones(n), rng.normal(size=(n, k - 1))])


def _training(rng: np.random.Generator) -> tuple[Array, Array, float]:
    X = _rows(rng, n := int(rng.integers(6, 12)), int(rng.integers(2, 5)))
    return X, rng.permutation(n) % 2 * 2.0 - 1, rng.uniform(0.2, 3)


def _with_weights(rng: np.random.Generator) -> tuple[Any, ...]:
    X, _, alpha = _training(rng)
    return X, rng.normal(size=X.shape[1]), alpha


def _with_new_rows(rng: np.random.Generator) -> tuple[Any, ...]:
    X, y, alpha = _training(rng)
    return X, y, alpha, _rows(rng, 5, X.shape[1])


def _rows_and_covariance(rng: np.random.Generator) -> tuple[Array, Array]:
    root = rng.normal(size=(3, 3))
    return _rows(rng, 5, 3), root @ root.T


def _laplace(X: Array, y: Array, alpha: float) -> tuple[Array, Array]:
    model = LaplaceLogistic(alpha, penalize_intercept=True).fit(X[:, 1:], y)
    return model.mean_, model.covariance_


def _with_precision(X: Array, y: Array, alpha: float) -> tuple[Array, Array]:
    w = _laplace(X, y, alpha)[0]
    return w, _precision(X, w, alpha)


def _variance(new: Array, Sigma: Array) -> Any:
    return np.einsum("ij,jk,ik->i", new, Sigma, new)


def _predictive(X: Array, y: Array, alpha: float) -> Any:
    model = LaplaceLogistic(alpha, penalize_intercept=True).fit(X[:, 1:], y)
    return lambda new: model.predict_proba(new[:, 1:])[:, 1]


def _dividing_by(divisor: Any) -> Any:
    """Give a predictive that divides the score by `divisor(variance)`."""

    def fit(X: Array, y: Array, alpha: float) -> Any:
        w, Sigma = _laplace(X, y, alpha)
        return lambda new: sigmoid(new @ w / divisor(_variance(new, Sigma)))

    return fit


class _Cautious:
    """It decides ω₂ only above 0.9, by the probabilities that `method` learns."""

    def __init__(self, method: Any) -> None:
        self.method = method

    def fit(self, X: Array, y: Array) -> "_Cautious":
        self.probability = self.method(np.insert(X, 0, 1, axis=1), 2.0 * y - 1, 0.1)
        return self

    def predict(self, X: Array) -> Any:
        # In batches, since the diagonal of XΣXᵀ is a right answer that needs n² numbers.
        batches = np.array_split(np.insert(X, 0, 1, axis=1), 1 + len(X) // 1000)
        return np.concatenate([np.ravel(self.probability(new)) > 0.9 for new in batches]) * 1


_MUSHROOMS = BayesClassifier(
    {"poisonous": Gaussian([-1.5, 0], np.eye(2)), "edible": Gaussian([1.5, 0], np.eye(2))},
    loss=[[0, 9], [1, 0]],
    features=["cap width, centred", "stem height, centred"],
)
_X = np.array([[1.0, -2], [1, 0.5], [1, 1], [1, 3]])

EXERCISES = {
    "9.2": Exercise(
        right=_precision,
        trials=[(_X, np.array([-0.5, 0.8]), 0.3), (_X[:3], np.array([1.0, -0.2]), 2.0)],
        random=_with_weights,
        hint="Scale each row of X by its s(1 − s), multiply by Xᵀ, and add α on the diagonal.",
        mistakes={
            "You left out the prior's αI.": lambda X, w, alpha: _precision(X, w, 0),
            "α goes on the diagonal only: add alpha * np.eye(len(w)).": (
                lambda X, w, alpha: _precision(X, w, 0) + alpha
            ),
            "The penalty is (α/2)·wᵀw, so its second derivative is αI, not 2αI.": (
                lambda X, w, alpha: _precision(X, w, 2 * alpha)
            ),
            "Weight each point by s(1 − s).": (
                lambda X, w, alpha: alpha * np.eye(len(w)) + X.T @ X
            ),
            "That is the covariance. The precision is its inverse.": (
                lambda X, w, alpha: np.linalg.inv(_precision(X, w, alpha))
            ),
        },
    ),
    "9.3": Exercise(
        right=sigmoid(3 / np.sqrt(1 + np.pi * 16 / 8)),
        hint="Divide the mean by √(1 + πσ²/8), then take the sigmoid.",
        mistakes={
            "That is the MAP's answer, which ignores the uncertainty.": sigmoid(3),
            "The formula has the variance σ² = 16, not σ.": sigmoid(3 / np.sqrt(1 + np.pi / 2)),
            "Take the square root of 1 + πσ²/8.": sigmoid(3 / (1 + 2 * np.pi)),
            "Those are the log odds. Apply the sigmoid.": 3 / np.sqrt(1 + 2 * np.pi),
        },
    ),
    "9.4": Exercise(
        right=0.5 / 100**2,
        hint="The weight must grow 100 times to give the same score. Its prior variance is 1/α.",
        mistakes={
            "The same α on a rescaled feature is a different prior.": 0.5,
            "The standard deviation grows 100 times, so the variance 1/α grows 10,000 times.": 0.5
            / 100,
            "α must fall, and by the square of 100: it is 1 over a variance.": 0.5 * 100,
            "Smaller numbers need a larger weight, so the prior must widen: α falls.": 0.5 * 100**2,
        },
    ),
    "9.spread": Exercise(
        right=15.5**-0.5,
        hint="At w = 0 each point has s = ½. Add up α + Σ s(1 − s)x², then take 1/√.",
        mistakes={
            "That is the precision A. The standard deviation is 1/√A.": 15.5,
            "That is the variance. Take its square root.": 1 / 15.5,
            "You left out the prior's α.": 12.5**-0.5,
            "Each point counts by s(1 − s) = ¼, not by ½.": 28**-0.5,
            "Each point adds in proportion to x², not to x.": 5.5**-0.5,
            "That counts one point. There are two.": 9.25**-0.5,
            "That is the prior's standard deviation. Both points add to the precision.": 3**-0.5,
        },
    ),
    "9.derive": Exercise(
        right=(1 / 7 + 1 / 16) ** 0.5,
        hint="Find s at the minimum of E. The curvature there is n·s(1 − s).",
        mistakes={
            "That is the variance. Take its square root.": 1 / 7 + 1 / 16,
            "That is the precision A. The standard deviation is 1/√A.": 7 * 16 / 23,
            "Take the curvature at the peak, where s is k/n and not ½.": (23 / 4) ** -0.5,
            "That is the standard deviation of k/n. Here w₀ is its log odds.": (112 / 23**3) ** 0.5,
        },
    ),
    "9.build-posterior": Exercise(
        right=_laplace,
        random=_training,
        hint="The penalty adds αw to the gradient and αI to A. Return w and the inverse of A.",
        mistakes={"That is the precision. The covariance is its inverse.": _with_precision},
    ),
    "9.build-variance": Exercise(
        right=_variance,
        random=_rows_and_covariance,
        hint="Each row x needs one number, xᵀΣx.",
        mistakes={
            "That pairs every row with every other. You need only its diagonal.": (
                lambda new, Sigma: new @ Sigma @ new.T
            ),
            "The weights are correlated: use all of Σ, not only its diagonal.": (
                lambda new, Sigma: new**2 @ Sigma.diagonal()
            ),
            "That is the standard deviation. Return the variance.": (
                lambda new, Sigma: _variance(new, Sigma) ** 0.5
            ),
        },
    ),
    "9.build": Exercise(
        right=_predictive,
        random=_with_new_rows,
        use=lambda answer, X, y, alpha, new: answer(X, y, alpha)(new),
        hint="Divide the mean of the score by √(1 + πσ²/8), then take the sigmoid.",
        mistakes={
            "That is the MAP alone, which ignores the variance.": _dividing_by(np.ones_like),
            "Take the square root of 1 + πσ²/8.": _dividing_by(lambda v: 1 + np.pi * v / 8),
            "The variance is already σ². Do not square it.": _dividing_by(
                lambda v: np.sqrt(1 + np.pi * v**2 / 8)
            ),
        },
        showing=Showing(
            _MUSHROOMS,
            lambda answer, _, X, y: _Cautious(answer).fit(X, y),
            _Cautious(_predictive),
            settings={"n": 30},
        ),
    ),
    "9.data": Exercise(
        right=(240, 4, 66, 0, "Laplace"),
        hint="Return the number accepted, of either class, and the number accepted and wrong.",
        mistakes={
            "The counts are right. Charge 1 for each case not accepted, and 100 for each wrong.": (
                240,
                4,
                66,
                0,
                "MAP",
            ),
            "Count only the mistakes among the accepted cases.": (240, 13, 66, 13, "MAP"),
        },
    ),
}
