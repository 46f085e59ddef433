"""The notebooks, labs and documented calls of each release, against today's library."""

import io
import json
import re
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest

import bayeslab
from bayeslab import labs
from tests.reference import sklearn_logistic
from tools.release import lab_states, parameters, public

RELEASES = sorted(Path(__file__).with_name("released").iterdir())
NOTEBOOKS = [path for release in RELEASES for path in sorted(release.glob("[0-9A-Z]*.json"))]
# The steps of CHANGELOG.md, as a user would apply them.
FULL_PRIOR = {"LogisticRegression", "LaplaceLogistic"}
REWRITTEN = {
    "LogisticRegression(C=1)": "LogisticRegression()",
    "linear_model.LogisticRegression(C=1 / 4, ": "sklearn_logistic(4, ",
    "calibration_curve(y, q, n_bins=5)": 'calibration_curve(y, q, n_bins=5, strategy="uniform")',
}


def promised(release, part):
    return json.loads((release / "promised.json").read_bytes())[part]


def printed_by(code, names):
    for old, new in REWRITTEN.items():
        code = code.replace(old, new)
    with redirect_stdout(io.StringIO()) as printed:
        exec(code, names)
    plt.close("all")
    return printed.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_released_notebook_prints_and_marks_as_it_did(path, monkeypatch):
    for name in FULL_PRIOR:
        full = partial(getattr(bayeslab, name), penalize_intercept=True)
        monkeypatch.setattr(bayeslab, name, full, raising=False)
    names, check = {"__name__": "notebook", "sklearn_logistic": sklearn_logistic}, None
    for cell in json.loads(path.read_bytes()):
        if "code" in cell:
            printed = printed_by(cell["code"], names)
            check = re.search(r"^check\(.*", cell["code"], re.MULTILINE | re.DOTALL)
            assert check or printed == cell["printed"], cell["code"]
        else:
            assert printed_by(f"{cell['solution']}\n{check[0]}", names).endswith(": correct.\n")


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_every_argument_keeps_its_name_place_and_default(release):
    for name, old in promised(release, "parameters").items():
        new = parameters(public()[name])
        if name in FULL_PRIOR:
            new = [
                now.replace("penalize_intercept=False", "penalize_intercept=True") for now in new
            ]
        # An argument may have gained a default.
        new = [now if now in old else now.partition("=")[0] for now in new]
        positional = [each for each in old if each.startswith("POSITIONAL")]
        assert new[: len(positional)] == positional, name
        assert set(old) <= set(new), name


@pytest.mark.slow
@pytest.mark.parametrize(
    ("release", "name"),
    [(release, name) for release in RELEASES for name in promised(release, "labs")],
)
def test_a_released_lab_keeps_its_presets_settings_and_numbers(release, name):
    now = lab_states(name)
    for preset, old in promised(release, "labs")[name].items():
        assert old["settings"].items() <= now[preset]["settings"].items(), preset
        assert old["numbers"].items() <= now[preset]["numbers"].items(), preset


def test_the_documented_attributes():
    data = bayeslab.load_dataset("wdbc", ["mean_area", "mean_texture"])
    X = (data.X - data.X.mean(axis=0)) / data.X.std(axis=0)
    truth = bayeslab.BayesClassifier([bayeslab.Gaussian(m, np.eye(2)) for m in ([0, 0], [1, 1])])
    rule = "predict confusion error class_risks risk simulate"
    plug_in = "predict_proba priors_ means_ bayes_ columns_"
    linear = "decision_function intercept_ coef_"
    logistic = f"{linear} predict_proba converged_ separation_ path_ losses_ log_loss"
    models = {
        bayeslab.LDA(): f"{plug_in} {linear} covariance_",
        bayeslab.QDA(): f"{plug_in} covariances_ quadratic_ linear_ constant_",
        bayeslab.GaussianNB(): f"{plug_in} variances_",
        bayeslab.LeastSquares(): linear,
        bayeslab.LogisticRegression(): logistic,
        bayeslab.LaplaceLogistic(): f"{logistic} mean_ covariance_ log_evidence_ score_moments "
        "sample_weights predict_proba_sampled",
    }
    results, bench = bayeslab.compare(X, data.y), labs.your_data("challenger")
    expected = [
        *(
            (model.fit(X, data.y), f"{names} classes_ n_features_in_")
            for model, names in models.items()
        ),
        (bayeslab.Perceptron().fit([0, 1], [0, 1]), "converged_ n_updates_ history_ updated_rows_"),
        (bayeslab.CategoricalNB().fit([0, 1], [0, 1]), "priors_ categories_ counts_ likelihoods_"),
        (truth.classes[0], "mean cov dim pdf log_pdf squared_mahalanobis sample"),
        (truth, f"{rule} classes priors loss reject predict_proba discriminants conditional_risks"),
        (truth, "sample thresholds decisions roc minimax"),
        (bayeslab.ThresholdRule(0), f"{rule} thresholds decisions"),
        (bayeslab.LinearRule([1]), rule),
        (truth.simulate(10), "error error_se risk risk_se"),
        (data, "X y features label notes"),
        (results, "failures classes loss fold with_loss to_csv"),
        (results["LDA"], "error error_interval risk risk_se confusion decisions note"),
        (bench, "data results lab code close"),
        (bench.lab, "settings numbers set code picture close"),
    ]
    for thing, names in expected:
        assert [name for name in names.split() if not hasattr(thing, name)] == [], type(thing)
    for model in models:
        assert model.confusion(truth).shape == (2, 2)
        assert model.error(under=truth) == pytest.approx(model.risk(under=truth))
    bench.close()
