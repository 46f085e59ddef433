"""The kernels and labs of chapter 18, against scipy, scikit-learn and simulation."""

from itertools import islice

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import confusion_matrix
from sklearn.mixture import GaussianMixture

from bayeslab import kernels, labs
from bayeslab.chapters.ch18_hidden_structure import groups, runs
from bayeslab.live.layers import artists_of
from bayeslab.marking.checking import find
from tests.drawn import as_number, panel
from tests.hand import drag


def starts_of(lab):
    return np.array([[lab.settings[f"start{j}_{axis}"] for axis in "xy"] for j in (1, 2, 3)])


def place_of(lab, name):
    texts = [each for each in artists_of(panel(lab)) if hasattr(each, "get_text")]
    return np.array(next(each.get_position() for each in texts if each.get_text() == name))


def scikit_learn_em(X, starts, tol=1e-10, extra=0.0):
    count, d = starts.shape
    begin = {"weights_init": [1 / count] * count, "precisions_init": [np.eye(d)] * count}
    settings = {"tol": tol, "reg_covar": extra, "max_iter": 1000, "random_state": 0}
    return GaussianMixture(count, means_init=starts, **begin, **settings).fit(X)


def test_the_two_steps_are_bayes_rule_and_weighted_estimates():
    rng = np.random.default_rng(0)
    X, means, roots = rng.normal(size=(20, 3)), rng.normal(size=(2, 3)), rng.normal(size=(2, 3, 3))
    weights, covs = np.array([0.3, 0.7]), roots @ roots.mT + np.eye(3)
    joint = weights * np.transpose(
        [stats.multivariate_normal(*each).pdf(X) for each in zip(means, covs, strict=True)]
    )
    gamma, log_likelihood = kernels.e_step(X, weights, means, covs)
    assert gamma == pytest.approx(joint / joint.sum(axis=1, keepdims=True))
    assert log_likelihood == pytest.approx(np.log(joint.sum(axis=1)).sum())
    assert kernels.e_step(X + 1000, weights, means, covs)[0].sum(axis=1) == pytest.approx(1)
    for own, weight, mean, cov in zip(gamma.T, *kernels.m_step(X, gamma), strict=True):
        assert weight == pytest.approx(own.mean())
        assert mean == pytest.approx(np.average(X, axis=0, weights=own))
        assert cov == pytest.approx(np.cov(X.T, aweights=own, bias=True))


def test_the_build_takes_the_same_steps_as_scikit_learn():
    X = groups.points(groups.LONG)
    theirs = scikit_learn_em(X, X[:3], tol=1e-3, extra=0.01)
    ours = find("18.build").right(X, X[:3], theirs.n_iter_, 0.01)
    for mine, other in zip(
        ours, [theirs.weights_, theirs.means_, theirs.covariances_], strict=True
    ):
        assert mine == pytest.approx(other)


@pytest.mark.parametrize("preset", ["Finished", "Two on the left", "Long groups", "k-means"])
def test_the_lab_ends_where_scikit_learn_does_and_its_error_is_that_of_new_points(preset):
    lab = labs.em_steps(preset, step=60)
    X, numbers = groups.points(lab.settings["data"]), lab.numbers
    if preset == "k-means":
        fit = KMeans(3, init=starts_of(lab), n_init=1, tol=0).fit(X)
        assert as_number(numbers["sum of squares"]) == pytest.approx(fit.inertia_, abs=0.05)
    else:
        fit = scikit_learn_em(X, starts_of(lab))
        assert as_number(numbers["log likelihood"]) == pytest.approx(150 * fit.score(X), abs=0.05)
    new, truth = groups.TRUTHS[lab.settings["data"]].sample(100_000, 1)
    table = confusion_matrix(truth, fit.predict(new), normalize="all")
    error = 1 - table[linear_sum_assignment(table, maximize=True)].sum()
    rounding = 0.0005 if error < 0.05 else 0.005
    noise = 3 * np.sqrt(error * (1 - error) / len(new))
    assert as_number(numbers["true error"]) == pytest.approx(error, abs=noise + rounding)


def test_the_true_error_of_level_boundaries_has_a_closed_form():
    sd = np.sqrt(groups.TRUTHS[groups.LONG].classes[0].cov[1, 1])
    start = next(runs.k_means(groups.points(groups.LONG), np.array([[0.0, 2], [0, 0], [0, -2]])))
    error = groups.true_error(start, groups.LONG)
    assert error == pytest.approx(4 / 3 * stats.norm.cdf(-1 / sd), abs=0.0006)


@pytest.mark.parametrize("step", [0, 60])
def test_each_border_of_k_means_is_equally_far_from_the_two_nearest_means(step):
    lab = labs.em_steps("k-means", step=step)
    means = list(islice(runs.k_means(groups.points(groups.LONG), starts_of(lab)), 61))[step].means
    lines = [a.get_xydata() for a in artists_of(panel(lab)) if "border" in str(a.get_label())]
    lines = [line for line in lines if np.ptp(line, axis=0).any()]
    assert len(lines) >= 2
    for line in lines:
        distances = np.sort(np.linalg.norm(np.linspace(*line, 9)[:, None] - means, axis=2))
        assert distances[:, 0] == pytest.approx(distances[:, 1])


def test_a_collapse_is_explained_and_a_floor_prevents_it():
    lab = labs.em_steps("Stray point", step=11)
    assert "collapsed" not in repr(lab)
    for step in (12, 60):  # the M step of iteration 6, and the last step
        lab.set(step=step)
        assert "Component 1 has collapsed" in repr(lab)
    lab.set(floor=True)
    assert lab.numbers["log likelihood"] == "−567.1"
    assert lab.numbers["weights"].startswith("0.01,")


def test_dragging_a_start_runs_em_again():
    lab = labs.em_steps("Two on the left", step=60)
    drag(lab, "start 2", 1, 2)
    assert starts_of(lab)[1] == pytest.approx([1, 2])
    assert lab.numbers["log likelihood"] == "−527.7"


def test_a_mean_with_no_points_stays_where_it_is():
    starts = np.array([[-3.0, 0], [2, 0], [50, 50]])
    last = list(islice(runs.k_means(groups.points(groups.COMPACT), starts), 9))[-1]
    assert last.means[2].tolist() == [50, 50]


@pytest.mark.slow
@pytest.mark.parametrize("preset", labs.variance_or_separation.presets)
def test_both_directions_against_scikit_learn_on_a_large_sample(preset):
    lab, rng = labs.variance_or_separation(preset), np.random.default_rng(0)
    given, y = lab.settings, np.repeat([-1, 1], 50_000)
    X = np.outer(y, [given["mean_x"], given["mean_y"]])
    X = (X + rng.normal(size=X.shape) * [given["length"], 0.5]) * [1, given["scale"]]
    fits = PCA(1).fit(X).components_[0], LinearDiscriminantAnalysis().fit(X, y).coef_[0]
    for v, (kept, error) in zip(fits, lab._frame.readout.table.cells, strict=True):
        z = X @ v / np.linalg.norm(v)
        wrong = np.mean(np.sign(z) != y)
        assert as_number(kept) == pytest.approx(z.var() / X.var(axis=0).sum(), abs=0.01)
        if "×" in error:  # too small to simulate
            assert min(wrong, 1 - wrong) < 1e-4
        else:
            assert as_number(error) == pytest.approx(min(wrong, 1 - wrong), abs=0.005)
    assert error == lab.numbers["Bayes error"]


def test_equal_classes_have_no_fisher_direction():
    lab = labs.variance_or_separation()
    drag(lab, "mean of ω₂", 0, 0)
    assert "Fisher has none" in repr(lab)
    assert as_number(lab.numbers["Bayes error"]) == 0.5


@pytest.mark.parametrize("preset", labs.em_steps.presets)
def test_the_components_numbers_are_clear_of_the_points(preset):
    lab = labs.em_steps(preset)
    X = groups.points(lab.settings["data"])
    for name, start in zip("123", starts_of(lab), strict=True):
        place = place_of(lab, name)
        assert np.linalg.norm(place - start) < 1.6
        assert (np.abs(X - place) / (0.3, 0.38)).max(axis=1).min() > 1


@pytest.mark.parametrize("preset", ["End to end", "Far apart"])
def test_the_names_of_two_equal_directions_are_beside_the_line_and_apart(preset):
    lab = labs.variance_or_separation(preset)
    pca, fisher = place_of(lab, "PCA"), place_of(lab, "Fisher")
    assert np.abs([pca, fisher]).min() > 0.5
    assert np.linalg.norm(pca - fisher) > 1
