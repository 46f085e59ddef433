"""Loss and risk."""

from math import log
from typing import Any

import numpy as np

from bayeslab.marking.exercise import Exercise, Showing
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian

_LOSS = np.array([[0, 1, 2], [4, 0, 1], [10, 3, 0]])
_AVOCADOS = BayesClassifier(
    {"rotten": Gaussian(10, 16), "ripe": Gaussian(24, 25), "unripe": Gaussian(40, 49)},
    [0.15, 0.5, 0.35],
    loss=[[0, 8, 8], [1, 0, 1], [1, 2, 0]],
    reject=0.4,
    features=["firmness, N"],
)
# At x = 1 the posteriors are ½, so both classes and reject all cost ½.
_TIE = (
    np.array([1.0, 0.0, 3.0]),
    [Gaussian(0, 1).pdf, Gaussian(2, 1).pdf],
    np.array([0.5, 0.5]),
    1 - np.eye(2),
    0.5,
)


def _weighted(x: Any, densities: Any, priors: Any) -> Any:
    return np.transpose([p * density(x) for density, p in zip(densities, priors, strict=True)])


def _posteriors(x: Any, densities: Any, priors: Any) -> Any:
    return np.array([row / row.sum() for row in _weighted(x, densities, priors)])


def _losses(posteriors: Any, loss: Any, cost: float) -> Any:
    return np.insert(np.einsum("nk,ki->ni", posteriors, loss), len(loss), cost, axis=1)


def _least_risk(x: Any, densities: Any, priors: Any, loss: Any, cost: float) -> Any:
    return _losses(_posteriors(x, densities, priors), loss, cost).argmin(axis=1)


def _prices(rng: np.random.Generator, M: int) -> tuple[Any, float]:
    """Give whole losses with a fractional cost, which an array of integers would cut short."""
    return rng.integers(1, 7, (M, M)) * (1 - np.eye(M, dtype=int)), rng.uniform(0.3, 2)


def _problem(rng: np.random.Generator) -> tuple[Any, ...]:
    M = int(rng.integers(2, 5))
    densities = [Gaussian(rng.normal(0, 2), rng.uniform(0.5, 3)).pdf for _ in range(M)]
    return rng.normal(0, 2, 10), densities, rng.dirichlet(np.full(M, 2)), *_prices(rng, M)


def _beliefs(rng: np.random.Generator, rows: int | None = None) -> tuple[Any, ...]:
    M = int(rng.integers(2, 5))
    return rng.dirichlet(np.ones(M), rows), *_prices(rng, M)


def _on_problem(answer: Any, problem: BayesClassifier, *_: Any) -> Any:
    densities = [each.pdf for each in problem.densities]
    # With reject switched off, it is priced above every loss.
    cost = problem.loss.max() + 1 if problem.reject is None else problem.reject

    def rule(X: Any) -> Any:
        return answer(X[:, 0], densities, problem.priors, problem.loss, cost)

    vars(rule)["reject"] = problem.reject  # lets it decide M, at this cost
    return rule


EXERCISES = {
    "4.1": Exercise(
        right=0.9 * 2 * 0.1 + 0.1 * 30 * 0.2,
        hint="Find r₁ and r₂, each a loss times its probability. Weight by the priors.",
        mistakes={
            "The losses are swapped. Row 1 is the truth “sound”, so a false alarm costs 2.": (
                0.9 * 30 * 0.1 + 0.1 * 2 * 0.2
            ),
            "That is r₁ + r₂. Weight each by its prior.": 2 * 0.1 + 30 * 0.2,
            "That is Pₑ. Multiply each kind of mistake by its loss.": 0.9 * 0.1 + 0.1 * 0.2,
            "80 % of the worn machines are stopped. You pay for the 20 % that are missed.": (
                0.9 * 2 * 0.1 + 0.1 * 30 * 0.8
            ),
        },
    ),
    "4.2": Exercise(
        right=lambda posteriors, loss: (posteriors @ loss).argmin(),
        trials=[
            (np.array([0.7, 0.2, 0.1]), _LOSS),
            (np.array([0.5, 0.1, 0.4]), _LOSS),
            (np.array([0.95, 0.03, 0.02]), _LOSS),
            (np.array([0.8, 0.2]), np.array([[0, 1], [9, 0]])),
            (np.array([0.2, 0.8]), np.array([[0, 1], [9, 0]])),
            (np.array([0.75, 0.25]), np.array([[0, 1], [3, 0]])),  # a tie
        ],
        random=lambda rng: _beliefs(rng)[:2],
        hint="Weight row k of the loss by P(ω_k|x), sum each column, and pick the least.",
        mistakes={
            "That is the most probable class. It ignores the losses.": lambda p, _: p.argmax(),
            "Rows and columns are swapped: the posteriors weight the rows, which are the truth.": (
                lambda p, loss: (loss @ p).argmin()
            ),
            "That is the worst decision. Take the cheapest.": lambda p, loss: (p @ loss).argmax(),
            "That is the least expected loss. Return the decision that has it, with argmin.": (
                lambda p, loss: (p @ loss).min()
            ),
            "Code numbers the classes from 0.": lambda p, loss: (p @ loss).argmin() + 1,
        },
    ),
    "4.3": Exercise(
        right=12 + log(2 * 0.75 / (30 * 0.25)),
        hint="Use the threshold of chapter 1, with each prior multiplied by its class's loss.",
        mistakes={
            "That is the threshold of least error. Include the losses.": 12 + log(3),
            "The losses are swapped. An expensive miss lowers the threshold.": 12 + log(45),
            "You left out the priors.": 12 + log(2 / 30),
            "The formula has the variance σ² = 4, not σ.": 12 + log(0.2) / 2,
            "The 4 in N(10, 4) is already the variance. Do not square it.": 12 + 4 * log(0.2),
            "The ratio is inverted: ω₁'s loss and prior are the numerator.": 12 - log(0.2),
        },
    ),
    "4.4": Exercise(
        right=1 - 0.4 / 5,
        hint="Deciding costs 5 times the probability of error. When is that less than 0.40?",
        mistakes={
            "That would be right if a mistake cost 1. Here it costs 5.": 0.6,
            "That is the limit on the probability of error. Subtract it from 1.": 0.08,
            "A person costs 0.40 whether or not the machine was right.": 5 / 5.4,
        },
    ),
    "4.5": Exercise(
        right=1.0,
        hint="Minimax needs r₁ = r₂, so the threshold is the same number of σ from each mean.",
        mistakes={
            "At the midpoint the wide class is misclassified more often than the other.": 1.5,
            "Measure the distances in σ = 2, not in the variance 4.": 0.6,
            "The threshold must be farther from the mean of the class with the larger σ.": 2.0,
        },
    ),
    "4.derive": Exercise(
        right=1 / (1 / 3 + 1 / 7),
        hint="Find the q at which deciding ω₁ and ω₂ cost the same. What do they cost there?",
        mistakes={
            "That is the q at which the limits meet. What is the expected loss there?": 0.3,
            "That is the limit under 0-1 loss.": 0.5,
            "Rejection stops sooner: a decision pays its loss only when it is wrong.": 3.0,
            "The limits meet where the two decisions cost the same, which is not at q = ½.": 1.5,
        },
    ),
    "4.build-posteriors": Exercise(
        right=_posteriors,
        random=lambda rng: _problem(rng)[:3],
        hint="Weight each column by its prior, and divide each row by its sum.",
        mistakes={
            "You left out the priors.": lambda x, densities, p: _posteriors(x, densities, p**0),
            "The rows do not sum to 1. Divide each by its evidence.": _weighted,
            "Each row has its own evidence: sum with axis=1.": (
                lambda *given: _weighted(*given) / _weighted(*given).sum()
            ),
        },
    ),
    "4.build-losses": Exercise(
        right=_losses,
        random=lambda rng: _beliefs(rng, 6),
        hint="The posteriors weight the rows of the loss. The last column is `cost` throughout.",
        mistakes={
            "The loss is transposed. Here its rows are the truth.": (
                lambda posteriors, loss, cost: _losses(posteriors, loss.T, cost)
            ),
            "Rejecting costs `cost`. The 1 − c of Chow's rule is a limit on the posterior.": (
                lambda posteriors, loss, cost: _losses(posteriors, loss, 1 - cost)
            ),
        },
    ),
    "4.build": Exercise(
        right=_least_risk,
        trials=[_TIE],
        random=_problem,
        hint="Take the position of the least expected loss in each row. Ties go to the lowest.",
        mistakes={
            "It never rejects. Rejecting is decision M.": lambda x, d, p, loss, _: _least_risk(
                x, d, p, loss, np.inf
            ),
            "The loss is transposed. Here its rows are the truth.": (
                lambda x, d, p, loss, cost: _least_risk(x, d, p, loss.T, cost)
            ),
            "Compare the cost with losses weighted by posteriors: divide by the evidence.": (
                lambda x, d, p, loss, cost: _losses(_weighted(x, d, p), loss, cost).argmin(axis=1)
            ),
        },
        showing=Showing(_AVOCADOS, _on_problem, settings={"adjust": "losses"}),
    ),
    "4.data": Exercise(
        right=(86 + 9 * 8, 11 + 9 * 3 + 0.3 * 197, "doubtful"),
        hint="Look up each patient's loss by truth (row) and decision (column), and sum.",
        mistakes={
            "The totals are right. Which of them is lower?": (158, 97.1, "nobody"),
            "The totals are right. What would 569 tests cost?": (158, 97.1, "everyone"),
            "Those are the averages for one patient. Give the totals.": (
                (158 / 569, 97.1 / 569, "doubtful")
            ),
            "The second total leaves out the cost of the tests.": (158, 38.0, "doubtful"),
        },
    ),
}
