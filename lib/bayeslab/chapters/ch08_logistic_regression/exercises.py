"""Logistic regression."""

from math import log
from typing import Any

import numpy as np
from scipy.special import expit, logit, softmax

from bayeslab import kernels
from bayeslab.learning import logistic
from bayeslab.marking.exercise import Exercise, Showing
from bayeslab.numerics.checks import Array
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.densities import Mixture
from bayeslab.theory.gaussian import Gaussian
from bayeslab.theory.rules import LinearRule

_X = np.array([[1.0, 0.5], [1.0, 2.0], [1.0, -1.5], [1.0, 3.0]])
_Y = np.array([-1.0, 1.0, 1.0, -1.0])


def _penalised_gradient(w: Array, X: Array, y: Array, alpha: float) -> Array:
    return kernels.logistic_gradient(w, X, y) + alpha * w


def _slopes(w: Array, X: Array, t: Array, alpha: float) -> Array:
    return _penalised_gradient(w, X, 2 * t - 1, alpha)


def _curvature(w: Array, X: Array, alpha: float) -> Array:
    return kernels.logistic_hessian(w, X) + alpha * np.eye(len(w))


def _descend(X: Array, t: Array, alpha: float, rate: float, steps: int) -> Array:
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w -= rate * _slopes(w, X, t, alpha)
    return w


def _newton(X: Array, t: Array, alpha: float, steps: int) -> Array:
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w -= np.linalg.inv(_curvature(w, X, alpha)) @ _slopes(w, X, t, alpha)
    return w


def _case(rng: np.random.Generator) -> tuple[Array, Array, Array, float]:
    """Give weights, rows that begin with a 1, labels 0 and 1, and α."""
    n, k = rng.integers(6, 12), rng.integers(2, 5)
    X = np.column_stack([np.ones(n), rng.normal(size=(n, k - 1))])
    return rng.normal(size=k), X, rng.permutation(n) % 2.0, rng.uniform(0.2, 3)


def _signed_case(rng: np.random.Generator) -> tuple[Any, ...]:
    w, X, t, alpha = _case(rng)
    return w, X, 2 * t - 1, alpha


def _unlabelled_case(rng: np.random.Generator) -> tuple[Any, ...]:
    w, X, _, alpha = _case(rng)
    return w, X, alpha


def _fitted(answer: Any, _: BayesClassifier, X: Array, y: Array) -> LinearRule:
    w = np.ravel(answer(np.column_stack([np.ones(len(X)), X]), y, 1.0, 10))
    return LinearRule(w[1:], w[0])


_FAULTY = Mixture([Gaussian([1, 0.5], np.eye(2)), Gaussian([4, 5], np.eye(2) / 2)], [0.7, 0.3])
_PARTS = BayesClassifier(
    {"sound": Gaussian([-1.5, 0], np.eye(2)), "faulty": _FAULTY}, features=["vibration", "heat"]
)
_VALIDATION_LOSSES = (0.308870, 0.119552, 0.228178)
_TRAINING_LOSSES = (0.0025862, 0.031164, 0.197343)

EXERCISES = {
    "8.1": Exercise(
        right=expit(logit(0.2) + 2 * 1.5),
        hint="Turn 0.2 into log odds, add the change in the score, and apply the sigmoid.",
        mistakes={
            "That is after one more hour. Two hours add 2w to the log odds.": (
                expit(logit(0.2) + 1.5)
            ),
            "Those are the odds. A probability is odds / (1 + odds).": 0.25 * np.exp(3),
            "The factor exp(2w) multiplies the odds, not the probability.": 0.2 * np.exp(3),
            "The odds at the start are 0.2 / 0.8, not 0.2.": expit(log(0.2) + 3),
            "That starts from even odds. This student starts from 0.2.": expit(3),
        },
    ),
    "8.2": Exercise(
        right=_penalised_gradient,
        trials=[(np.array([0.3, -0.8]), _X, _Y, 0.5), (np.array([-1.0, 0.4]), _X, -_Y, 2.0)],
        random=_signed_case,
        hint="Start from the chapter's gradient, and add the derivative of (α/2)·wᵀw.",
        mistakes={
            "You left out the penalty.": lambda w, X, y, _: kernels.logistic_gradient(w, X, y),
            "The derivative of (α/2)·wᵀw is αw, not 2αw.": (
                lambda w, X, y, alpha: _penalised_gradient(w, X, y, 2 * alpha)
            ),
            "The ½ cancels when you differentiate: the penalty adds αw.": (
                lambda w, X, y, alpha: _penalised_gradient(w, X, y, alpha / 2)
            ),
            "Weight each point by the probability of its wrong label, s(−margin).": (
                lambda w, X, y, alpha: kernels.logistic_gradient(-w, X, y) + alpha * w
            ),
            "The form Xᵀ(s − y) is for labels 0 and 1. Here y holds ±1.": (
                lambda w, X, y, alpha: X.T @ (expit(X @ w) - y) + alpha * w
            ),
            "The sum has the wrong sign: we minimise the negative log likelihood.": (
                lambda w, X, y, alpha: alpha * w - kernels.logistic_gradient(w, X, y)
            ),
        },
    ),
    "8.3": Exercise(
        right=3 / (10 / 4 + 1),
        hint="At w = 0 every sᵢ is ½. Find ∇L and H, with the penalty, and step by −∇L/H.",
        mistakes={
            "You left the penalty out of the Hessian: it adds α.": 3 / (10 / 4),
            "The step is −∇L/H, and ∇L is negative here.": -3 / (10 / 4 + 1),
            "That is −∇L, a descent step at rate 1. Divide it by H.": 3.0,
            "The penalty (α/2)·w² has second derivative α, not 2α.": 3 / (10 / 4 + 2),
            "Each point counts in H by s(1 − s) = ¼, not by ½.": 3 / (10 / 2 + 1),
        },
    ),
    "8.4": Exercise(
        right=softmax([2, 0, -1]),
        hint="Subtract the largest score from all three, exponentiate, and divide by the sum.",
        mistakes={
            "exp(1002) overflows. Subtract the largest score first.": np.full(3, np.nan),
            "Exponentiate the scores before you divide by their sum.": (
                np.array([1002, 1000, 999]) / 3001
            ),
            "These do not sum to 1. Divide by their sum.": np.exp([0, -2, -3]),
        },
    ),
    "8.entropy": Exercise(
        right=-log(0.9 * 0.4 * 0.8),
        hint="Add up −ln of the probability that was given to what really happened.",
        mistakes={
            "A student who fails costs −ln(1 − s), not −ln s.": -log(0.9 * 0.6 * 0.2),
            "That is the log likelihood. The loss is its negative.": log(0.9 * 0.4 * 0.8),
            "That is the mean. The question asks for the sum.": -log(0.9 * 0.4 * 0.8) / 3,
            "The two who fail have a cost too, −ln(1 − s).": -log(0.9),
            "Use the natural logarithm, np.log.": -np.log10(0.9 * 0.4 * 0.8),
        },
    ),
    "8.derive": Exercise(
        right=log(12),
        hint="Show that the fitted probability in each group is that group's pass rate.",
        mistakes={
            "That is w₀ + w₁, the log odds of those who studied. Subtract w₀.": log(4),
            "That is w₀, the log odds of those who did not study.": -log(3),
            "That is the odds ratio. The weight is its logarithm.": 12.0,
            "That compares the pass rates. The weight compares their odds.": log(0.8 / 0.25),
        },
    ),
    "8.build-gradient": Exercise(
        right=_slopes,
        random=_case,
        hint="Add up (sᵢ − tᵢ)·xᵢ over the rows, and add αw.",
        mistakes={
            "You left out the penalty.": lambda w, X, t, _: _slopes(w, X, t, 0),
            "The sum has the wrong sign: it takes s − t.": (
                lambda w, X, t, alpha: alpha * w - _slopes(w, X, t, 0)
            ),
            "That is the form for labels ±1. Here t holds 0 and 1.": _penalised_gradient,
            "Our loss is a sum over the rows, not a mean.": (
                lambda w, X, t, alpha: _slopes(w, X, t, 0) / len(X) + alpha * w
            ),
        },
    ),
    "8.build-descent": Exercise(
        right=_descend,
        random=lambda rng: (*_case(rng)[1:], rng.uniform(0.01, 0.1), int(rng.integers(1, 6))),
        hint="At each step, subtract the learning rate times the gradient at the present w.",
        mistakes={
            "You are going uphill. Subtract the gradient.": (
                lambda X, t, alpha, rate, steps: _descend(X, t, alpha, -rate, steps)
            ),
            "The penalty is missing: pass alpha on to `slopes`.": (
                lambda X, t, _, rate, steps: _descend(X, t, 0, rate, steps)
            ),
        },
    ),
    "8.build-hessian": Exercise(
        right=_curvature,
        random=_unlabelled_case,
        hint="Weight each row's outer product by s(1 − s), add them up, and add αI.",
        mistakes={
            "You left out the penalty's αI.": lambda w, X, _: _curvature(w, X, 0),
            "α goes on the diagonal only: add alpha * np.eye(len(w)).": (
                lambda w, X, alpha: _curvature(w, X, 0) + alpha
            ),
        },
    ),
    "8.build": Exercise(
        right=_newton,
        # Few steps, since a wrong Hessian reaches the same minimum in the end.
        random=lambda rng: (*_case(rng)[1:], int(rng.integers(1, 4))),
        hint="Solve H·step = ∇L at the present w, and subtract the step.",
        mistakes={
            "That is descent at a learning rate of 1. Solve with the Hessian first.": (
                lambda X, t, alpha, steps: _descend(X, t, alpha, 1, steps)
            ),
            "That is only the first step. Is the `return` inside the loop?": (
                lambda X, t, alpha, _: _newton(X, t, alpha, 1)
            ),
        },
        showing=Showing(
            _PARTS,
            _fitted,
            logistic.LogisticRegression(1, penalize_intercept=True),
            settings={"n": 100},
        ),
    ),
    "8.data": Exercise(
        right=(*_VALIDATION_LOSSES, 1),
        hint="Fit to the even rows and score the odd ones, both on the training rows' scale.",
        mistakes={
            "The losses are right. The weakest penalty does worst on new tumours.": (
                *_VALIDATION_LOSSES,
                0.01,
            ),
            "The losses are right, and a lower one is better.": (*_VALIDATION_LOSSES, 100),
            "Those are the training losses, which always favour the weakest penalty.": (
                *_TRAINING_LOSSES,
                0.01,
            ),
            "Those are the training losses. Score the validation rows.": (*_TRAINING_LOSSES, 1),
            "The validation rows are on their own scale. Use the training centre and spread.": (
                (0.321701, 0.117535, 0.220145, 1)
            ),
            "Those fits leave w₀ out of the prior. Pass penalize_intercept=True.": (
                (0.337462, 0.127029, 0.231776, 1)
            ),
            "Those are sums over the rows. The question asks for means.": (
                (*(284 * loss for loss in _VALIDATION_LOSSES), 1)
            ),
        },
    ),
}
