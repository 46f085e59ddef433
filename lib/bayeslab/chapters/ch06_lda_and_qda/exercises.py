"""LDA and QDA."""

from math import log, sqrt
from typing import Any

import numpy as np

from bayeslab import kernels
from bayeslab.learning.lda import LDA
from bayeslab.marking.exercise import Exercise, Showing
from bayeslab.numerics.checks import Array, Indices
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian, covariance

_SMALL = np.array([[0.0, 1.0], [2.0, 2.0], [1.0, 6.0]])
_LARGE = np.array([[5.0, 0.0], [9.0, 1.0], [6.0, 3.0], [8.0, 2.0], [2.0, -1.0]])
_TIE = (np.array([[-3.0], [-1.0], [1.0], [3.0]]), np.array([0, 0, 1, 1]), np.array([[0.0], [0.5]]))

# Long and leaning, and unequally common, so that leaving out Σ⁻¹ or the priors shows.
_LEANING = BayesClassifier(
    [Gaussian(mean, covariance(1.8, 0.7, 50)) for mean in ([-2.2, 0], [0.4, 0], [0.5, 3.8])],
    [0.5, 0.3, 0.2],
)


def _pooled(first: Array, second: Array, unbiased: bool = False) -> Array:
    labels = np.repeat([0, 1], [len(first), len(second)])
    return LDA(unbiased).fit(np.vstack([first, second]), labels).covariance_


def _training_set(rng: np.random.Generator, count: int = 0) -> tuple[Array, Indices]:
    """Give classes of unequal sizes, with their rows shuffled."""
    count, d = count or int(rng.integers(2, 5)), int(rng.integers(2, 4))
    y = rng.permutation(np.repeat(range(count), rng.integers(4, 13, count)))
    noise = rng.normal(size=(len(y), d)) @ (np.eye(d) + rng.uniform(0, 0.8, (d, d)))
    return rng.normal(size=(count, d))[y] + noise, y


def _two_groups(rng: np.random.Generator) -> tuple[Array, Array]:
    X, y = _training_set(rng, 2)
    return X[y == 0], X[y == 1]


def _with_new_points(rng: np.random.Generator) -> tuple[Array, Indices, Array]:
    X, y = _training_set(rng)
    return X, y, rng.normal(0, 1.5, (20, X.shape[1]))


def _estimates(X: Array, y: Indices, unbiased: bool = False) -> tuple[Array, Array, Array]:
    model = LDA(unbiased).fit(X, y)
    return model.priors_, model.means_, model.covariance_


def _with_covariance(X: Array, y: Indices, cov: Array) -> tuple[Array, Array, Array]:
    return *_estimates(X, y)[:2], cov


def _scores(priors: Array, means: Array, cov: Array) -> tuple[Array, Array]:
    return kernels.lda_weights(means, cov, priors)


def _decide(X: Array, y: Indices, X_new: Array) -> Any:
    return LDA().fit(X, y).predict(X_new)


def _without_intercepts(X: Array, y: Indices, X_new: Array) -> Any:
    return (X_new @ _scores(*_estimates(X, y))[0].T).argmax(axis=1)


def _without_covariance(X: Array, y: Indices, X_new: Array) -> Any:
    W, w0 = _scores(*_with_covariance(X, y, np.eye(X.shape[1])))
    return (X_new @ W.T + w0).argmax(axis=1)


EXERCISES = {
    "6.1": Exercise(
        right=np.array([2.0, 0.5, -4.5 - log(4)]),
        hint="Σ⁻¹ divides each feature by its variance. The midpoint of the means is (2, 1).",
        mistakes={
            "w is right, but the line does not pass through the origin: it needs w₀.": [2, 0.5, 0],
            "You left the priors out of w₀.": [2, 0.5, -4.5],
            "The priors enter as ln P(ω₂)/P(ω₁), which is negative here.": [2, 0.5, log(4) - 4.5],
            "That scores ω₁. A positive score should favour ω₂.": [-2, -0.5, 4.5 + log(4)],
            "w is not just μ₂ − μ₁: multiply by Σ⁻¹.": [2, 2, -6 - log(4)],
            "Σ⁻¹ divides by the variance, 4, not by its square root.": [2, 1, -5 - log(4)],
            "You multiplied by Σ. The formula has its inverse.": [2, 8, -12 - log(4)],
        },
    ),
    "6.2": Exercise(
        right=_pooled,
        trials=[(_SMALL, _LARGE), (_LARGE, 2 * _SMALL + 1)],
        random=_two_groups,
        hint="Subtract each class's own mean from its rows, then average over all n points.",
        mistakes={
            "You measured from the overall mean. Measure each point from its own class's mean.": (
                lambda first, second: np.cov(np.vstack([first, second]).T, ddof=0)
            ),
            "You weighted the two classes equally. The larger one should count for more.": (
                lambda first, second: (np.cov(first.T, ddof=0) + np.cov(second.T, ddof=0)) / 2
            ),
            "np.cov divides by one less than the number of points. Give it ddof=0.": (
                lambda *groups: np.average(
                    [np.cov(rows.T) for rows in groups], 0, [len(rows) for rows in groups]
                )
            ),
            "That is the unbiased estimate, with n − 2. Divide by n.": (
                lambda first, second: _pooled(first, second, unbiased=True)
            ),
        },
    ),
    "6.3": Exercise(
        right=27 / 8 - log(2),
        hint="With both means 0, only the term in x² and the ratio of the variances are left.",
        mistakes={
            "That is what your friend would get. Should x = 3 favour the narrow class?": -27 / 8
            - log(2),
            "You left out the term −½ ln(|Σ₂|/|Σ₁|).": 27 / 8,
            "The wider class has the lower peak, so its determinant lowers its score.": (
                27 / 8 + log(2)
            ),
            "The term in the determinants has a factor ½ too.": 27 / 8 - log(4),
            "Those are the odds. Take their natural logarithm.": np.exp(27 / 8) / 2,
            "Those are the log odds of ω₁.": log(2) - 27 / 8,
        },
    ),
    "6.4": Exercise(
        right=np.array([465, 930]),
        hint="A symmetric d × d matrix has d(d + 1)/2 different entries.",
        mistakes={
            "A covariance is symmetric: count each pair of features once.": [900, 1800],
            "You counted the pairs of features but not the 30 variances.": [435, 870],
            "Give LDA's count first.": [930, 465],
            "That includes the means. Count only the covariances.": [525, 990],
        },
    ),
    "6.fisher": Exercise(
        right=np.array([25 / 33, 12 / 11]),
        hint="J(w) = (δᵀw)² / wᵀΣw. Try it with w = δ, and with w = Σ⁻¹δ.",
        mistakes={
            "Give J along the line through the means first.": [12 / 11, 25 / 33],
            "The greatest is right. In the first, square the gap δᵀw.": [5 / 33, 12 / 11],
            "Those are gap / std. dev. Square them to get J.": np.sqrt([25 / 33, 12 / 11]),
            "You left out the covariance of 3 between the features.": [25 / 21, 6 / 5],
            "The first is right. For the greatest, multiply δ by Σ⁻¹, not by Σ.": [25 / 33, 33],
        },
    ),
    "6.derive": Exercise(
        right=np.array([-2, sqrt(16 + 8 / 3 * log(4))]),
        hint="Set g₁ = g₂, and bring it to the form (x₁ − centre)² + x₂² = radius².",
        mistakes={
            "That is the square of the radius.": [-2, 16 + 8 / 3 * log(4)],
            "(x₁ + 2)² is zero at x₁ = −2.": [2, sqrt(16 + 8 / 3 * log(4))],
            "You left out the term −½ ln |Σ₂|.": [-2, 4],
            "In the plane, the determinant of 4I is 16, not 4.": [-2, sqrt(16 + 8 / 3 * log(2))],
            "Completing the square adds 4 to both sides.": [-2, sqrt(12 + 8 / 3 * log(4))],
        },
    ),
    "6.build-estimates": Exercise(
        right=lambda X, y: _estimates(X, y),
        random=_training_set,
        hint="Return each class's fraction of the rows, its mean, and the pooled covariance.",
        mistakes={
            "You measured from the overall mean. Measure each point from its own class's mean.": (
                lambda X, y: _with_covariance(X, y, np.cov(X.T, ddof=0))
            ),
            "That is the scatter. Divide it by n.": (
                lambda X, y: _with_covariance(X, y, len(X) * _estimates(X, y)[2])
            ),
            "Your covariance divides by n − 1, as np.cov does. Divide by n.": (
                lambda X, y: _with_covariance(X, y, len(X) / (len(X) - 1) * _estimates(X, y)[2])
            ),
            "That is the unbiased estimate, with n − M. Divide by n.": (
                lambda X, y: _estimates(X, y, unbiased=True)
            ),
            "Your priors are counts. Divide them by n.": (
                lambda X, y: (np.bincount(y), *_estimates(X, y)[1:])
            ),
        },
    ),
    "6.build-weights": Exercise(
        right=_scores,
        random=lambda rng: _estimates(*_training_set(rng)),
        hint="Row k of W is w_k = Σ⁻¹μ_k, and w0[k] is ln P(ω_k) − ½ μ_kᵀw_k.",
        mistakes={
            "You left the priors out of w0.": lambda p, m, c: _scores(np.ones(len(p)), m, c),
            "Add the logarithm of each prior.": lambda p, m, c: _scores(np.exp(p), m, c),
            "You multiplied by Σ. The formula has its inverse.": (
                lambda p, m, c: _scores(p, m, np.linalg.inv(c))
            ),
            "You left out Σ⁻¹.": lambda p, m, c: _scores(p, m, np.eye(len(c))),
            "W has the w_k as columns. Transpose it.": (
                lambda p, m, c: (_scores(p, m, c)[0].T, _scores(p, m, c)[1])
            ),
            "W is right. In w0, you left out the factor ½.": (
                lambda p, m, c: (_scores(p, m, c)[0], _scores(p, m, c / 2)[1])
            ),
        },
    ),
    "6.build": Exercise(
        right=_decide,
        trials=[_TIE],
        random=_with_new_points,
        hint="Score each new point with X_new @ W.T + w0, and take the largest in each row.",
        mistakes={
            "You left out the intercepts w0.": _without_intercepts,
            "Your scores ignore the covariance.": _without_covariance,
            "Your scores ignore the priors.": lambda X, y, new: (
                LDA(priors=np.full(y.max() + 1, 1 / (y.max() + 1))).fit(X, y).predict(new)
            ),
        },
        showing=Showing(_LEANING, lambda answer, _, X, y: lambda X_new: answer(X, y, X_new), LDA()),
    ),
    "6.data": Exercise(
        right=(28, 115, 16, "variance"),
        hint="Fit to the 80 training rows, and count the wrong predictions on the other 489.",
        mistakes={
            "The counts are right. Shrunk QDA is quadratic too: how does it do?": (
                (28, 115, 16, "bias")
            ),
            "Those are the mistakes on the training set. Count them on the other rows.": (
                (1, 0, 2, "variance")
            ),
        },
    ),
}
