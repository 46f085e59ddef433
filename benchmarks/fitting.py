"""Fitting beside scikit-learn, and how fitting and reading grow with the number of rows."""

import tempfile
import timeit
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import discriminant_analysis, naive_bayes

import bayeslab
from tests.reference import sklearn_logistic

ROWS, COLUMNS = 100_000, 20


def _data(rows: int) -> tuple[Any, Any]:
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=rows)
    mixing = np.eye(COLUMNS) + 0.2 * rng.normal(size=(COLUMNS, COLUMNS))
    return (rng.normal(size=(rows, COLUMNS)) + 0.3 * y[:, None]) @ mixing, y


def _seconds(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=7))


def _peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _growth(small: Callable[[], object], large: Callable[[], object]) -> str:
    time, memory = (gauge(large) / gauge(small) for gauge in (_seconds, _peak_bytes))
    return f"{time:.1f}× | {memory:.1f}×"


def report() -> None:
    pairs: list[tuple[Any, Any]] = [
        (bayeslab.LDA(), discriminant_analysis.LinearDiscriminantAnalysis(solver="lsqr")),
        (bayeslab.QDA(), discriminant_analysis.QuadraticDiscriminantAnalysis()),
        (bayeslab.GaussianNB(), naive_bayes.GaussianNB()),
        *(
            (
                bayeslab.LogisticRegression(a),
                sklearn_logistic(a, solver="newton-cholesky", tol=1e-8),
            )
            for a in (0, 1)
        ),
    ]
    (X, y), few = _data(ROWS), _data(ROWS // 10)
    print(
        f"| {ROWS:,} × {COLUMNS} | ms | of scikit-learn's time | largest gap in probability "
        "| time for 10× the rows | memory |\n" + "| --- " * 6 + "|"
    )
    for ours, theirs in pairs:
        growth = _growth(partial(ours.fit, *few), partial(ours.fit, X, y))
        mine, other = (_seconds(partial(model.fit, X, y)) for model in (ours, theirs))
        gap = np.abs(ours.predict_proba(X) - theirs.predict_proba(X)).max()
        name = type(ours).__name__
        print(f"| {name} | {1000 * mine:.0f} | {mine / other:.2f}× | {gap:.0e} | {growth} |")
    with tempfile.TemporaryDirectory() as folder:
        reads = []
        for rows in (ROWS // 10, ROWS):
            path = Path(folder, f"{rows}.csv")
            table = pd.DataFrame(X[:rows].round(4)).add_prefix("x").assign(label=y[:rows])
            table.to_csv(path, index=False)
            reads.append(partial(bayeslab.read_dataset, path))
        print(f"| read_dataset, CSV | {1000 * _seconds(reads[1]):.0f} | | | {_growth(*reads)} |")
