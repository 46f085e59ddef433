"""Curved boundaries and many classes."""

from itertools import combinations_with_replacement
from math import comb, exp, log
from typing import Any

import numpy as np

from bayeslab.marking.exercise import Exercise, Showing
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian

# No three lines part these, but their log odds are quadratic.
_CROSS = BayesClassifier(
    [
        Gaussian([0, 0], [[1, 0.9], [0.9, 1]]),
        Gaussian([0, 0], [[1, -0.9], [-0.9, 1]]),
        Gaussian([0.9, 0], [[0.1, 0], [0, 0.1]]),
    ]
)
_ALPHA = 1.0


def _bumps(X: Any, centres: Any, width: float) -> Any:
    return np.array([[exp(-((x - c) @ (x - c)) / 2 / width**2) for c in centres] for x in X])


def _quadratic(X: Any) -> Any:
    columns = [np.ones(len(X)), *np.transpose(X)]
    return np.transpose([a * b for a, b in combinations_with_replacement(columns, 2)])


def _softmax(scores: Any) -> Any:
    return np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))


def _gradient(W: Any, Phi: Any, y: Any, alpha: float) -> Any:
    excess = _softmax(Phi @ W.T)
    excess[np.arange(len(y)), y] -= 1
    return excess.T @ Phi + alpha * W


def _train(X: Any, y: Any, alpha: float, rate: float, steps: int) -> Any:
    Phi, W = _quadratic(X), np.zeros((max(y) + 1, 6))
    for _ in range(steps):
        W -= rate * _gradient(W, Phi, y, alpha)
    return lambda new: _softmax(_quadratic(new) @ W.T)


def _labelled(rng: np.random.Generator) -> tuple[Any, Any]:
    return rng.normal(size=(9, 2)), rng.permutation(np.arange(9) % rng.integers(2, 5))


def _gradient_case(rng: np.random.Generator) -> tuple[Any, ...]:
    X, y = _labelled(rng)
    return rng.normal(0, 0.5, (y.max() + 1, 6)), _quadratic(X), y, rng.uniform(0.2, 3)


def _training_case(rng: np.random.Generator) -> tuple[Any, ...]:
    settings = rng.uniform(0.2, 3), rng.uniform(0.01, 0.05), int(rng.integers(2, 9))
    return *_labelled(rng), *settings, rng.normal(size=(5, 2))


def _probabilities(
    train: Any, X: Any, y: Any, alpha: float, rate: float, steps: int, new: Any
) -> Any:
    return train(X, y, alpha, rate, steps)(new)


def _on_sample(train: Any, _: BayesClassifier, X: Any, y: Any) -> Any:
    # The loss curves by at most half of this, so the rate cannot overshoot.
    steepest = np.linalg.norm(_quadratic(X), 2) ** 2
    steps = min(100 + 2 * len(y), 3000)  # more points make the rate smaller
    probabilities = train(X, y, _ALPHA, 1.9 / (steepest / 2 + _ALPHA), steps)
    return lambda new: np.argmax(probabilities(new), axis=1)


class _Library:
    """This is Newton's method on the same loss. It loads scikit-learn only when a lab asks for a
    fit.
    """

    def fit(self, X: Any, y: Any) -> None:
        from bayeslab.learning.logistic import LogisticRegression

        self._model = LogisticRegression(_ALPHA, fit_intercept=False).fit(_quadratic(X), y)

    def predict(self, X: Any) -> Any:
        return self._model.predict(_quadratic(X))


_P = np.array([0.6, 0.3, 0.1])

EXERCISES = {
    "13.circle": Exercise(
        right=3.0,
        hint="Set the score to 0, and complete the square in x₁.",
        mistakes={
            "That is the radius squared.": 9.0,
            "You left out the term in x₁. It moves the centre, and changes the radius.": 5**0.5,
            "Divide the whole equation by 2 first.": 18**0.5,
            "That is x₁ at the centre. The question asks for the radius.": 2.0,
        },
    ),
    "13.count": Exercise(
        right=comb(16, 3),
        hint="Put d = 13 and q = 3 into the binomial coefficient.",
        mistakes={
            "Count the constant too.": comb(16, 3) - 1,
            "Those are the terms of degree exactly 3. Count the lower ones too.": comb(15, 3),
            "You left out products of different features, such as x₁x₂.": 40,
            "That counts x₁x₂x₃ and x₂x₁x₃ as different terms.": 13**3,
        },
    ),
    "13.bumps": Exercise(
        right=_bumps,
        random=lambda rng: (
            rng.normal(size=(4, d := rng.integers(2, 4))),
            rng.normal(size=(3, d)),
            rng.uniform(0.5, 2),
        ),
        hint="Sum the squared differences over the last axis, and divide by 2·width².",
        mistakes={
            "The exponent has 2·width² under it, not width².": (
                lambda X, centres, width: _bumps(X, centres, width / 2**0.5)
            ),
            "Square the width.": lambda X, centres, width: _bumps(X, centres, width**0.5),
        },
    ),
    "13.choose": Exercise(
        right=(4, "higher"),
        hint="Give a degree, and one word. Which row was measured on points that a fit never saw?",
        mistakes={
            "Training error favours the most flexible model, whatever the truth.": (8, "higher"),
            "The degree is right. But the least of several noisy estimates tends to be lucky.": (
                4,
                "lower",
            ),
        },
    ),
    "13.loss": Exercise(
        right=log(exp(2) + exp(0.5) + exp(-1)) - 0.5,
        hint="Find the softmax probability of ω₂, and take minus its natural logarithm.",
        mistakes={
            "That is the probability of ω₂. The loss is minus its logarithm.": (
                exp(0.5) / (exp(2) + exp(0.5) + exp(-1))
            ),
            "That is the loss if the truth were ω₁.": log(exp(2) + exp(0.5) + exp(-1)) - 2,
            "That is the loss if the truth were ω₃.": log(exp(2) + exp(0.5) + exp(-1)) + 1,
            "That is the sigmoid of one score. Softmax uses all three.": log(1 + exp(-0.5)),
            "The loss is minus the logarithm.": 0.5 - log(exp(2) + exp(0.5) + exp(-1)),
        },
    ),
    "13.derive": Exercise(
        right=np.diag(_P) - np.outer(_P, _P),
        hint="Differentiate ln p_k = a_k − ln Σ exp(a_j), and use dp = p · d ln p.",
        mistakes={
            "Raising one score lowers the other probabilities: the rest is not 0.": (
                np.diag(_P * (1 - _P))
            ),
            "The sign is wrong: raising a score raises its own probability.": (
                np.outer(_P, _P) - np.diag(_P)
            ),
            "Those are the derivatives of ln p_k. Multiply row k by p_k.": np.eye(3) - _P,
        },
    ),
    "13.build-features": Exercise(
        right=_quadratic,
        random=lambda rng: (rng.normal(size=(rng.integers(2, 6), 2)),),
        hint="The six columns are 1, x₁, x₂, x₁², x₁x₂, x₂², in that order.",
        mistakes={
            "Put x₁x₂ between the two squares.": lambda X: _quadratic(X)[:, [0, 1, 2, 3, 5, 4]],
            "Begin with a column of ones, for w₀.": lambda X: _quadratic(X)[:, 1:],
        },
    ),
    "13.build-softmax": Exercise(
        right=_softmax,
        trials=[(np.array([[1002.0, 1000, 999], [-1000, -1001, -1003], [900, 0, -900]]),)],
        random=lambda rng: (rng.normal(0, 2, (5, rng.integers(2, 5))),),
        hint="Subtract each row's own largest score, exponentiate, and divide by the row's sum.",
        mistakes={
            "Each row must sum to 1, not each column. Use axis=1.": lambda a: _softmax(a.T).T,
        },
    ),
    "13.build-gradient": Exercise(
        right=_gradient,
        random=_gradient_case,
        hint="It is (P − T)ᵀΦ + αW, of the same shape as W.",
        mistakes={
            "Add the penalty's gradient, αW.": lambda W, Phi, y, _: _gradient(W, Phi, y, 0),
            "The penalty is (α/2)·ΣW², so its gradient is αW, not 2αW.": (
                lambda W, Phi, y, alpha: _gradient(W, Phi, y, 2 * alpha)
            ),
            "The loss is a sum over the points, not a mean: do not divide by n.": (
                lambda W, Phi, y, alpha: _gradient(W, Phi, y, 0) / len(y) + alpha * W
            ),
            "It is P − T, not T − P.": (
                lambda W, Phi, y, alpha: alpha * W - _gradient(W, Phi, y, 0)
            ),
        },
    ),
    "13.build": Exercise(
        right=_train,
        use=_probabilities,
        random=_training_case,
        hint=(
            "Steps 1 to 3 must pass first. Each step of descent subtracts rate × gradient, "
            "and the result is the softmax of the mapped points' scores."
        ),
        mistakes={
            "You left out the penalty.": lambda X, y, _, rate, steps: _train(X, y, 0, rate, steps),
            "You climb the loss. Subtract the gradient.": (
                lambda X, y, alpha, rate, steps: _train(X, y, alpha, -rate, steps)
            ),
        },
        showing=Showing(_CROSS, _on_sample, _Library(), settings={"n": 100}),
    ),
    "13.data": Exercise(
        right=(16, 16, 20, 1),
        hint="Count the wines whose cross-validated prediction differs from their label.",
        mistakes={
            "Those are training errors. Use cross_val_predict.": (13, 9, 10, 2),
            "The counts are right. Degree 2 is no better than 1, so keep the simpler.": (
                16,
                16,
                20,
                2,
            ),
            "The counts are right, and degree 6 has the most mistakes.": (16, 16, 20, 6),
        },
    ),
}
