"""A comparison in the words and numbers that report.js shows."""

from typing import Any

import numpy as np
from scipy import stats
from sklearn import metrics

from bayeslab.data.dataset import Dataset
from bayeslab.learning.cross_validation import BASELINE
from bayeslab.learning.lineup import ONE_HOT
from bayeslab.learning.results import Comparison
from bayeslab.plots.wording import number, percent, small


def rows(results: Comparison) -> list[dict[str, Any]]:
    """Make a row for each model. `bar` is its interval and error, as shares of the longest."""
    # The baseline's interval would squeeze all the others against the axis.
    longest = max((r.error_interval[1] for n, r in results.items() if n != BASELINE), default=1)
    best = min(results, key=lambda name: results[name].risk)

    def row(name: str) -> dict[str, Any]:
        if name in results.failures:
            return {"name": name, "note": f"Cannot fit: {results.failures[name]}."}
        result = results[name]
        low, high = result.error_interval
        interval = f"{number(100 * low, 1)} to {number(100 * high, 1)}\u00a0%"
        risk = f"{small(result.risk)} ± {small(result.risk_se)}"
        return {
            "name": name,
            "cells": [percent(result.error, 1), interval, "", risk, _against(results, name, best)],
            "bar": [share / longest for share in (low, result.error, high)],
            "note": "ignores the features" if name == BASELINE else result.note,
            "confusion": result.confusion.tolist(),
            "measures": [
                _measures(results, name, k) for k in range(2) if len(results.classes) == 2
            ],
        }

    return [row(name) for name in results.names]


def _against(results: Comparison, name: str, best: str) -> str:
    """Pair a model with the best, row by row: by McNemar's test, or a t-test of the losses."""
    if name == best:
        return "the best"
    ours, theirs = (results.paid(each) for each in (name, best))
    lost, won = (ours > theirs).sum(), (ours < theirs).sum()
    gap, p = f"{won} won, {lost} lost", min(1, 2 * stats.binom.cdf(min(lost, won), lost + won, 0.5))
    if not results.is_zero_one() and np.ptp(ours - theirs):
        gap, p = f"risk +{small((ours - theirs).mean())}", stats.ttest_rel(ours, theirs).pvalue
    return f"{gap}, {'p < 0.001' if p < 0.001 else f'p = {number(p, 3)}'}"


def _measures(results: Comparison, name: str, positive: int) -> str:
    order = [1 - positive, positive]
    (cleared, false), (missed, found) = results[name].confusion[np.ix_(order, order)].tolist()
    shares = {
        "recall": (found, found + missed),
        "false alarms": (false, false + cleared),
        "precision": (found, found + false),
        "F₁": (2 * found, 2 * found + false + missed),
    }
    said = [f"{what} {percent(a / b, 1)}" for what, (a, b) in shares.items() if b]
    posteriors = results._held_out[name].posteriors
    if posteriors is not None and name != BASELINE and np.isfinite(posteriors).all():
        y, q = results._truth, posteriors[:, 1]
        said.append(f"AUC {number(metrics.roc_auc_score(y, q), 3)}")
        said.append(f"Brier score {number(metrics.brier_score_loss(y, q), 3)}")
    return f"With {results.classes[positive]} as the positive class: {', '.join(said)}."


def pipeline(data: Dataset, alpha: float, fills: bool) -> list[str]:
    """Give lines that get the logistic row's decisions from scikit-learn, given `data` and
    `results`.
    """
    text = [j for j, cell in enumerate(data.X[0]) if isinstance(cell, str)]
    numbers = [j for j in range(len(data.features)) if j not in text]
    fill = "SimpleImputer(strategy='median', keep_empty_features=True)" if fills else ""
    options = ", ".join(f"{name}={value!r}" for name, value in ONE_HOT.items())
    both = f"({fill or repr('passthrough')}, {numbers}), (OneHotEncoder({options}), {text})"
    steps = [f"make_column_transformer({both})" if text else fill, "StandardScaler()"]
    steps.append(f"LogisticRegression({alpha!r})")
    needed = {"compose import make_column_transformer": text, "impute import SimpleImputer": fills}
    encoders = "OneHotEncoder, StandardScaler" if text else "StandardScaler"
    return [
        "",
        "# The row 'logistic' as a scikit-learn pipeline, on the same folds",
        *(f"from sklearn.{name}" for name in needed if needed[name]),
        "from sklearn.model_selection import PredefinedSplit, cross_val_predict",
        "from sklearn.pipeline import make_pipeline",
        f"from sklearn.preprocessing import {encoders}",
        "from bayeslab import LogisticRegression",
        "model = make_pipeline(",
        *(f"    {step}," for step in steps if step),
        ")",
        "decisions = cross_val_predict(model, data.X, data.y, cv=PredefinedSplit(results.fold))",
        "print('logistic, fewest mistakes:', (decisions != data.y).mean())",
    ]


def title(results: Comparison, dim: int) -> str:
    features = f"all {dim} features" if dim > 2 else ["one feature", "both features"][dim - 1]
    return f"{results.fold.max() + 1}-fold cross-validation on {features}"


def table(results: Comparison, dim: int) -> dict[str, Any]:
    """Give what the report shows, for a page with no kernel."""
    body = [[row["name"], *row.get("cells", [""] * 2)[:2], row["note"]] for row in rows(results)]
    return {"title": title(results, dim), "head": ["", "error", "95 % interval", ""], "body": body}
