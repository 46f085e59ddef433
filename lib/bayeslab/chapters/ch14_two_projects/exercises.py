"""Two projects. The counts from real data are for the splits that the notebook makes."""

from collections import Counter
from math import log
from typing import Any

import numpy as np

from bayeslab.learning.multinomial_nb import MultinomialNB
from bayeslab.marking.exercise import Exercise, Showing
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.gaussian import Gaussian

_MESSAGES, _DIGITS = 3157, 1347  # in the two training sets
_PRIOR, _FREE, _MEETING = log(0.4 / 0.6), 4 * log(10), log(4)
_WORDS = ["free", "freedom", "win", "now", "lunch", "meeting"]

# Longer messages have more words of both kinds, hence the correlation.
_MAIL = BayesClassifier(
    {
        "good": Gaussian([14, 26], [[16, 10], [10, 36]]),
        "spam": Gaussian([25, 19], [[36, 10], [10, 25]]),
    },
    [0.6, 0.4],
    features=["sales words", "work words"],
)


class _OnCounts(MultinomialNB):
    """A Gaussian's tail goes below 0, where a count cannot."""

    def _rows(self, X: Any) -> Any:
        return super()._rows(np.maximum(X, 0))


def _paid(blocked: Any, y: Any, lost: float, missed: float = 1) -> float:
    return float(np.array([[0, lost], [missed, 0]])[y, blocked.astype(int)].mean())


def _risk(p: Any, y: Any, cost: float) -> float:
    return _paid(p > cost * (1 - p), y, cost)


def _scored_mail(rng: np.random.Generator) -> tuple[Any, ...]:
    return rng.uniform(size=12), rng.integers(2, size=12), rng.uniform(0.5, 6)


def _reject_risk(P: Any, y: Any, c: float) -> float:
    return float(np.where(1 - P.max(axis=1) > c, c, P.argmax(axis=1) != y).mean())


def _scored_digits(rng: np.random.Generator) -> tuple[Any, ...]:
    return rng.dirichlet([0.4] * 3, 8), rng.integers(3, size=8), rng.uniform(0.05, 0.45)


def _count_words(messages: list[str], vocabulary: list[str]) -> Any:
    counts = [Counter(message.lower().split()) for message in messages]
    return np.array([[count[word] for word in vocabulary] for count in counts])


def _texts(rng: np.random.Generator) -> tuple[Any, ...]:
    messages = [" ".join(rng.choice([*_WORDS, "FREE", "Win"], 5)) for _ in range(3)]
    return messages, rng.permutation(_WORDS)[:4].tolist()


def _fit_counts(X: Any, y: Any, smoothing: float) -> tuple[Any, Any]:
    model = MultinomialNB(smoothing).fit(X, y)
    return model.priors_, model.likelihoods_


def _counts(rng: np.random.Generator) -> tuple[Any, Any]:
    y = rng.permutation([0, 0, 0, 0, 0, 1, 1, *rng.integers(3, size=2)])
    return rng.poisson(rng.uniform(0.2, 4, (3, 4))[y]), y


def _classify(X_train: Any, y_train: Any, X: Any) -> Any:
    return MultinomialNB().fit(X_train, y_train).predict(X)


def _without_priors(X_train: Any, y_train: Any, X: Any) -> Any:
    return (X @ np.log(_fit_counts(X_train, y_train, 1)[1]).T).argmax(axis=1)


def _with_unlogged_priors(X_train: Any, y_train: Any, X: Any) -> Any:
    priors, theta = _fit_counts(X_train, y_train, 1)
    return (priors + X @ np.log(theta).T).argmax(axis=1)


def _by_products(X_train: Any, y_train: Any, X: Any) -> Any:
    priors, theta = _fit_counts(X_train, y_train, 1)
    return (priors * (theta ** X[:, None]).prod(axis=2)).argmax(axis=1)


def _on_problem(answer: Any, _: BayesClassifier, X: Any, y: Any) -> Any:
    return lambda new: answer(np.maximum(X, 0), y, np.maximum(new, 0))


EXERCISES = {
    "14.repeats": Exercise(
        right=391,
        hint="Take the number of distinct rows from the number of rows.",
        mistakes={
            "That is the number of distinct rows. How many are left over?": 4210,
            "Include the label: three rows match another's features but not its label.": 394,
        },
    ),
    "14.features": Exercise(
        right=(363 / _MESSAGES, 199 / _MESSAGES),
        hint="Use `X_train[:, :54] > 0` for the first and `np.log(X_train + 0.1)` for the second.",
        mistakes={
            "Give the error on presence first.": (199 / _MESSAGES, 363 / _MESSAGES),
            "The second is the error on the raw features.": (363 / _MESSAGES, 235 / _MESSAGES),
            "The second is for ln(x + 1). Add 0.1.": (363 / _MESSAGES, 201 / _MESSAGES),
        },
    ),
    "14.risk": Exercise(
        right=_risk,
        trials=[(np.array([0.75, 0.9, 0.2]), np.array([0, 1, 1]), 3)],
        random=_scored_mail,
        hint="Block where p is above cost / (1 + cost), and deliver a tie.",
        mistakes={
            "The threshold is still ½. Move it with the cost.": (
                lambda p, y, cost: _paid(p > 0.5, y, cost)
            ),
            "A threshold of 0.9 suits only a cost of 9. Work it out from `cost`.": (
                lambda p, y, cost: _paid(p > 0.9, y, cost)
            ),
            "The threshold moved the wrong way: an expensive loss should raise it.": (
                lambda p, y, cost: _paid(p > 1 / (1 + cost), y, cost)
            ),
            "It is the good message blocked that costs `cost`.": (
                lambda p, y, cost: _paid(p > cost / (1 + cost), y, 1, cost)
            ),
            "That is the total loss. Divide by the number of messages.": (
                lambda p, y, cost: len(y) * _risk(p, y, cost)
            ),
        },
    ),
    "14.tune": Exercise(
        right=730 / _MESSAGES,
        hint="Find the held-out log odds, tune the threshold on them, and average the costs.",
        mistakes={
            "That is the risk at ln 9. Use the tuned threshold.": 1052 / _MESSAGES,
            "That is the tuned threshold. Give the risk that it leads to.": 7.25,
            "That is the total cost. Divide by the number of messages.": 730,
        },
    ),
    "14.balanced": Exercise(
        right=(0.919, 0.91),
        hint="Accuracy is the share of all messages. Balanced accuracy averages the two recalls.",
        mistakes={
            "Give the accuracy first.": (0.91, 0.919),
            "The second is the recall of spam. Average it with that of good mail.": (0.919, 0.9),
            "The recall of good mail is the share that is delivered, not blocked.": (0.919, 0.49),
        },
    ),
    "14.collector": Exercise(
        right=219 / _MESSAGES,
        hint="Delete the four columns from the logs, and cross-validate with equal costs.",
        mistakes={
            "Those are the old folds. Some rows are now copies, so let `held_out` make new ones.": (
                236 / _MESSAGES
            ),
            "That is the error with all 57 features.": 199 / _MESSAGES,
            "That is for the raw features. Take their logs first.": 291 / _MESSAGES,
        },
    ),
    "14.pixels": Exercise(
        right=4,
        hint="Count the columns of `pixels_train` whose largest value is 0.",
        mistakes={
            "That is the count in all the images. Leave the test set alone.": 3,
            "Those are the pixels that do get ink.": 60,
        },
    ),
    "14.confusion": Exercise(
        right=(8, 1),
        hint="Find the largest count off the diagonal of the softmax model's confusion matrix.",
        mistakes={"The row is the truth, and the column is the decision.": (1, 8)},
    ),
    "14.reject": Exercise(
        right=_reject_risk,
        trials=[(np.array([[0.75, 0.25], [0.5, 0.5], [0.1, 0.9]]), np.array([0, 1, 0]), 0.25)],
        random=_scored_digits,
        hint="A row costs c if its largest posterior is below 1 − c, else 1 if wrong, else 0.",
        mistakes={
            "A rejected digit costs c alone, even if the guess would have been wrong.": (
                lambda P, y, c: np.mean((P.argmax(axis=1) != y) + c * (P.max(axis=1) < 1 - c))
            ),
            "Reject below 1 − c, not below c.": (
                lambda P, y, c: np.where(P.max(axis=1) < c, c, P.argmax(axis=1) != y).mean()
            ),
            "The rejects are not free: each costs c.": (
                lambda P, y, c: np.mean((P.argmax(axis=1) != y) & (P.max(axis=1) >= 1 - c))
            ),
        },
    ),
    "14.derive": Exercise(
        right=(_PRIOR + _FREE - log(9)) / _MEETING,
        hint="Each word adds the log of its likelihood ratio. Set the log odds equal to ln 9.",
        mistakes={
            "You left out the priors.": (_FREE - log(9)) / _MEETING,
            "That brings the log odds to 0, but the filter cuts at ln 9.": (
                (_PRIOR + _FREE) / _MEETING
            ),
            "The prior odds of spam are 0.4 to 0.6.": (_FREE - _PRIOR - log(9)) / _MEETING,
            "The threshold is +ln 9, not −ln 9.": (_PRIOR + _FREE + log(9)) / _MEETING,
            "Give n before you round it to whole words.": 5,
        },
    ),
    "14.build-counts": Exercise(
        right=_count_words,
        trials=[(["Free freedom free", ""], ["free", "win", "now"])],
        random=_texts,
        hint="Split the lower-case message into words, and count each word of the vocabulary.",
        mistakes={
            "“Free” is “free” too: put the message in lower case.": (
                lambda texts, words: [[t.split().count(w) for w in words] for t in texts]
            ),
            "You found “free” inside “freedom”. Split the message into words first.": (
                lambda texts, words: [[t.lower().count(w) for w in words] for t in texts]
            ),
            "Count a word each time that it appears.": lambda *given: _count_words(*given) > 0,
        },
    ),
    "14.build-fit": Exercise(
        right=_fit_counts,
        random=lambda rng: (*_counts(rng), rng.uniform(0.2, 3)),
        hint="Add the smoothing to each class's word counts, then divide each row by its sum.",
        mistakes={
            "You left out the smoothing.": lambda X, y, _: _fit_counts(X, y, 0),
            "Add `smoothing`, which need not be 1.": lambda X, y, _: _fit_counts(X, y, 1),
            "θ is right. Divide the class counts by the number of messages to get the priors.": (
                lambda X, y, smoothing: (np.bincount(y), _fit_counts(X, y, smoothing)[1])
            ),
        },
    ),
    "14.build": Exercise(
        right=_classify,
        trials=[
            # A tie, and messages so long that a product of probabilities would round to 0.
            (np.array([[3, 1], [1, 3]]), np.array([0, 1]), np.array([[0, 0], [900, 2000]])),
        ],
        random=lambda rng: (*_counts(rng), rng.poisson(2, (12, 4))),
        hint="Take the arg max of ln P(ω) + Σ x ln θ, with a smoothing of 1.",
        mistakes={
            "You left out the priors.": _without_priors,
            "Take the logarithm of the priors too.": _with_unlogged_priors,
            "A long message's probability has rounded to 0. Add logarithms.": _by_products,
        },
        showing=Showing(_MAIL, _on_problem, _OnCounts(), settings={"n": 200}),
    ),
    "14.data": Exercise(
        right=(5, 116, "no"),
        hint="Take logs of both sets, and block above 0.9. Give two counts, then “yes” or “no”.",
        mistakes={
            "The counts are right. Is the whole interval below 1 %?": (5, 116, "yes"),
            "Give the good messages lost first.": (116, 5, "no"),
            "That is the threshold ½. A cost of 9 moves it to 0.9.": (21, 40, "no"),
        },
    ),
    "14.data-digits": Exercise(
        right=(48, 5, "yes"),
        hint="Fit softmax to the training set, and reject test digits whose best P is below 0.9.",
        mistakes={
            "The counts are right. Compare their cost with that of all the mistakes.": (
                (48, 5, "no")
            ),
            "Count only the mistakes among the accepted digits.": (48, 16, "yes"),
            "Give the number rejected first.": (5, 48, "yes"),
        },
    ),
    "14.all-rows": Exercise(
        right=(272 / 4601, 57 / 1797),
        hint="Use the features and models that you chose, on all of `X` and all of `pixels`.",
        mistakes={
            "Those are for the training sets. Use every row.": (199 / _MESSAGES, 43 / _DIGITS),
            "The first is for the raw features. Take their logs.": (376 / 4601, 57 / 1797),
        },
    ),
}
