"""Published and independently recomputed cases; each names its source in the JSON file."""

import json
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from bayeslab import BayesClassifier, Gaussian

ROOT = Path(__file__).parent.parent
CASES = {
    case["id"]: case
    for case in json.loads((ROOT / "tests/reference-cases.json").read_text(encoding="utf-8"))
}


def classifier(case_id, **options):
    setup = CASES[case_id]["setup"]
    covariances = setup.get("covariances") or [np.diag(row) for row in setup["variances"]]
    classes = [Gaussian(*pair) for pair in zip(setup["means"], covariances, strict=True)]
    return BayesClassifier(classes, setup["priors"], **options)


def random_classes(rng, M, d, spread=2.0, log_scale=0.5):
    classes = []
    for _ in range(M):
        root = np.linalg.qr(rng.normal(size=(d, d)))[0] * np.exp(rng.normal(0, log_scale, d))
        classes.append(Gaussian(rng.normal(0, spread, d), root @ root.T))
    return classes


def random_problem(seed, M, d, general=False, **shape):
    rng = np.random.default_rng(seed)
    classes, priors = random_classes(rng, M, d, **shape), rng.dirichlet(np.full(M, 3))
    if not general:
        return BayesClassifier(classes, priors)
    loss = rng.uniform(0.5, 5, (M, M)) * (1 - np.eye(M))
    return BayesClassifier(classes, priors, loss, rng.uniform(0.1, 1) if seed % 2 else None)


def sklearn_logistic(alpha, **options):
    """From version 1.10 scikit-learn takes α itself, and before that C = 1/α."""
    if "alpha" in LogisticRegression().get_params():
        return LogisticRegression(alpha=alpha, **options)
    return LogisticRegression(C=1 / alpha if alpha else np.inf, **options)
