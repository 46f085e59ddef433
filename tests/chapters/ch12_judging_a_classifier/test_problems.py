"""Each problem solved from its text, by searching, by linear programming or by scikit-learn."""

from itertools import product

import numpy as np
from scipy import stats
from scipy.optimize import brentq, linprog
from sklearn import metrics

from tests.chapters.problems import numbers, solves


@solves("12.four_counts")
def test_four_counts(text):
    total, frauds = text.read("on # payments, of which # are")
    recall, precision = text.read("recall of # and a precision of #")
    tp, fp = np.mgrid[1 : frauds + 1, : total - frauds + 1]
    fits = np.isclose(tp / frauds, recall) & np.isclose(tp / (tp + fp), precision)
    tp, fp = tp[fits].item(), fp[fits].item()
    counts = np.array([[total - frauds - fp, fp], [frauds - tp, tp]])

    def joint(prevalence):
        return counts / counts.sum(axis=1, keepdims=True) * [[1 - prevalence], [prevalence]]

    (_, alarms), (missed, caught) = joint(text.read("only # %") / 100)
    in_use = [caught / (caught + alarms), caught / (caught + (alarms + missed) / 2)]
    return counts, in_use, brentq(lambda p: joint(p).trace() - (1 - p), 0, 1)


@solves("12.staircase")
def test_staircase(text):
    ill, well = (
        numbers(each.split(".")[0]) for each in " ".join(text.split()).split("the scores")[1:]
    )
    y, scores = np.repeat([1, 0], [len(ill), len(well)]), np.append(ill, well)
    balanced = max((np.mean(ill > t) + np.mean(well <= t)) / 2 for t in range(22))
    auc = metrics.auc(*metrics.roc_curve(y, scores)[:2])
    return auc, metrics.average_precision_score(y, scores), balanced


@solves("12.inspection_limit")
def test_inspection_limit(text):
    sound, worn = text.table()[1:, 1:].astype(float)
    assert np.allclose([sound.sum(), worn.sum()], 1)
    best = linprog(-worn, [sound], [text.read("at most #")], bounds=(0, 1))
    rules = np.array(list(product([0, 1], repeat=5)))
    a, b = rules @ sound, rules @ worn

    def best_recall(limit):
        """Try every mixture of one fixed rule within the limit and one beyond it."""
        within = a <= limit
        share = (limit - a[within, None]) / (a[~within] - a[within, None])
        return ((1 - share) * b[within, None] + share * b[~within]).max()

    return best.x, -best.fun, best_recall


@solves("12.undersampled")
def test_undersampled(text):
    honest, frauds = text.read("has # honest payments and # frauds")
    kept, cost = text.read("only # of"), text.read("fraud costs #")
    rows = text.table()[1:].astype(float)
    q = np.repeat(rows[:, 0], rows[:, 1].astype(int))
    y = np.concatenate([np.arange(size) < positives for _, size, positives in rows])

    def corrected(q):
        """Share the prediction out as two likelihoods, and use Bayes' rule with the real counts."""
        weighted = np.array([(1 - q) / kept, q / frauds]) * [honest, frauds]
        return weighted[1] / weighted.sum()

    scores = [-stats.bernoulli.logpmf(y, q).mean(), metrics.brier_score_loss(y, q)]
    return scores, corrected, brentq(lambda q: cost * corrected(q) - (1 - corrected(q)), 0, 1)
