import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from bayeslab import BayesClassifier, Gaussian, labs, load_dataset
from bayeslab.chapters.ch06_lda_and_qda.labs import lda_or_qda
from bayeslab.chapters.ch06_lda_and_qda.labs.penguins_and_wine import training_rows
from bayeslab.chapters.ch06_lda_and_qda.log_odds import conic_name, log_odds
from bayeslab.learning.learning_curves import training_set
from bayeslab.live.layers import artists_of
from tests import drawn, reference
from tests.ellipses import normal_of, plane_integral
from tests.hand import drag

BOUNDARIES = {
    "Line": "line",
    "ω₁ is common": "line",
    "Circle": "circle",
    "Ellipse": "ellipse",
    "Parabola": "parabola",
    "Hyperbola": "hyperbola",
    "Two lines": "two crossing lines",
}


def printed_polynomial(lab, X):
    text = repr(lab).splitlines()[-1].replace("−\u00a0", "-").replace("+\u00a0", "")
    u, v = X.T
    powers = {"x₁²": u * u, "x₁x₂": u * v, "x₂²": v * v, "x₁": u, "x₂": v, "": 1}
    terms = [term.partition("\u00a0") for term in text.split(" ")]
    return sum(float(factor) * powers[power] for factor, _, power in terms)


def fitted_by_hand(X, y, shrinkage=0.0, pool=False):
    """Equal priors, for the labs' balanced training sets."""
    groups = [X[y == k] for k in np.unique(y)]
    covs = np.array([np.cov(rows.T, ddof=0) for rows in groups])
    covs = np.broadcast_to(covs.mean(axis=0), covs.shape) if pool else covs
    covs = (1 - shrinkage) * covs + shrinkage * np.diag(X.var(axis=0))
    fits = [stats.multivariate_normal(g.mean(axis=0), c) for g, c in zip(groups, covs, strict=True)]
    return lambda points: np.argmax([fit.logpdf(points) for fit in fits], axis=0)


@given(st.integers(0, 10_000), st.integers(1, 4))
def test_the_polynomial_is_the_log_of_the_odds(seed, d):
    bayes = reference.random_problem(seed, 2, d)
    A, w, w0 = log_odds(bayes)
    x = np.random.default_rng(seed).normal(size=d)
    first, second = (stats.multivariate_normal(g.mean, g.cov).logpdf(x) for g in bayes.classes)
    expected = second - first + np.log(bayes.priors[1] / bayes.priors[0])
    assert x @ A @ x + x @ w + w0 == pytest.approx(expected)


def test_the_published_parabola():
    odds = log_odds(reference.classifier("dhs_boundary"))
    published = reference.CASES["dhs_boundary"]["published"]["x2_polynomial_in_x1_ascending"]
    assert -np.array([odds.w0, odds.w[0], odds.A[0, 0]]) / odds.w[1] == pytest.approx(
        published, 1e-4
    )
    assert conic_name(odds) == "parabola"


@pytest.mark.parametrize(
    ("variances", "prior", "name"),
    [
        ([1, 1], 0.5, "none"),
        ([4, 1], 0.5, "two parallel lines"),
        ([4, 1], 0.1, "none"),
        ([4, 4], 0.1, "none"),
        ([0.25, 0.25], 0.5, "circle"),
        ([4, 0.25], 0.5, "two crossing lines"),
        ([4, 0.25], 0.6, "hyperbola"),
    ],
)
def test_boundaries_between_classes_with_one_centre(variances, prior, name):
    classes = [Gaussian([1, 2], np.eye(2)), Gaussian([1, 2], np.diag(variances))]
    assert conic_name(log_odds(BayesClassifier(classes, [prior, 1 - prior]))) == name


@pytest.mark.parametrize("preset", labs.line_to_conic.presets)
def test_the_conic_its_formula_and_both_errors(preset):
    lab = labs.line_to_conic(preset)
    s, ax = lab.settings, drawn.panel(lab)
    normals = [normal_of(s, k, 0 if s["shared"] else None) for k in range(2)]
    priors = np.array([s["prior"], 1 - s["prior"]])

    def weighted(X):
        return priors[:, None] * [normal.pdf(X) for normal in normals]

    assert lab.numbers["boundary"] == BOUNDARIES[preset]
    X = drawn.points_in_view(ax)
    assert (drawn.region_at(ax, X) == weighted(X).argmax(axis=0)).mean() > 0.998
    first, second = np.log(weighted(X / 6))
    assert printed_polynomial(lab, X / 6) == pytest.approx(second - first, abs=0.03)
    error = plane_integral(lambda X: weighted(X).min(axis=0))
    assert drawn.as_number(lab.numbers["Bayes error"]) == pytest.approx(error, abs=1e-4)

    one, two = normals
    w = np.linalg.solve(priors[0] * one.cov + priors[1] * two.cov, two.mean - one.mean)
    cut = (one.mean + two.mean) @ w / 2 + np.log(priors[0] / priors[1])
    one, two = (stats.norm(g.mean @ w, np.sqrt(w @ g.cov @ w)) for g in normals)
    error = priors @ [one.sf(cut), two.cdf(cut)]
    assert drawn.as_number(lab.numbers["LDA error"]) == pytest.approx(error, abs=6e-5)
    assert drawn.shaded_area(drawn.panel(lab, 1)) == pytest.approx(error, abs=3e-4)
    tail, tip = drawn.labelled(ax, "axis")[""].get_xydata()[:2]
    assert (tip - tail) / np.hypot(*(tip - tail)) == pytest.approx(w / np.hypot(*w))


def test_priors_shift_the_line_and_do_not_turn_it():
    before, after = (labs.line_to_conic(p).numbers["LDA w; w₀"] for p in ("Line", "ω₁ is common"))
    (w, w0), (new_w, new_w0) = before.split("; "), after.split("; ")
    assert new_w == w
    assert drawn.as_number(new_w0) - drawn.as_number(w0) == pytest.approx(-np.log(19), abs=0.01)


def test_a_shared_covariance_is_dragged_from_either_class():
    lab = labs.line_to_conic(editing=2)
    drag(lab, "length of ω₂", 1.4, 4)
    assert (lab.settings["length1"], lab.settings["angle1"]) == (2, 90)
    assert lab.numbers["boundary"] == "line"


def test_equal_means_leave_lda_guessing():
    lab = labs.line_to_conic("Circle", mean1_x=1.5, prior=0.7)
    assert drawn.as_number(lab.numbers["LDA error"]) == pytest.approx(0.3)


@pytest.mark.parametrize("preset", labs.lda_or_qda.presets)
def test_true_and_training_errors_of_both_fits(preset):
    lab = labs.lda_or_qda(preset)
    s = lab.settings
    truth = lda_or_qda._truth(s["shapes"])
    X, y = training_set(truth, s["n"], s["sample"])
    normals = [stats.multivariate_normal(g.mean, g.cov) for g in truth.classes]
    for index, name in enumerate(["LDA", "QDA"]):
        decide, ax = fitted_by_hand(X, y, pool=name == "LDA"), drawn.panel(lab, index)

        def mistaken(points, decide=decide):
            return np.choose(1 - decide(points), [normal.pdf(points) / 2 for normal in normals])

        training, true = map(drawn.as_number, lab._frame.readout.table.cells[index])
        assert training == pytest.approx(np.mean(decide(X) != y), abs=6e-4)
        assert true == pytest.approx(plane_integral(mistaken, reach=8), abs=5e-4)
        mark = drawn.labelled(drawn.panel(lab, 2), "mark")[name].get_xydata()[0]
        assert mark == pytest.approx([s["n"], true], abs=6e-5)
        points = drawn.points_in_view(ax)
        assert (drawn.region_at(ax, points) == decide(points)).mean() > 0.997
        least, most = drawn.error_shading_bounds(ax, points)
        assert ((0.9 * least <= mistaken(points)) & (mistaken(points) <= 1.1 * most)).mean() > 0.99


@pytest.mark.parametrize("panel", [0, 1])
def test_the_true_classes_are_drawn_at_distance_two(panel):
    ax = drawn.panel(labs.lda_or_qda("Very different"), panel)
    curves = [a.get_xydata() for a in artists_of(ax) if hasattr(a, "get_xydata")]
    for mean, spreads in [((-1.1, 0), (0.75, 1.6)), ((1.1, 0), (1.6, 0.75))]:
        assert any(np.allclose(np.hypot(*((xy - mean) / spreads).T), 2) for xy in curves)


def test_lda_wins_with_few_points_and_qda_with_many():
    lab = labs.lda_or_qda()
    curves = drawn.labelled(drawn.panel(lab, 2), "curve")
    lda, qda = (curves[name].get_ydata() for name in ("LDA", "QDA"))
    assert list(lda < qda) == [True, True, False, False, False, False]
    assert 0 < qda[-1] - drawn.as_number(lab.numbers["Bayes error"]) < 0.003


def test_training_rows_are_balanced_and_nested():
    y = np.repeat([0, 1, 2], [9, 20, 14])
    few, more = training_rows(y, 3, seed=4), training_rows(y, 8, seed=4)
    assert np.bincount(y[few]).tolist() == [3, 3, 3]
    assert more[few].all()


@pytest.mark.parametrize("shrinkage", [0.0, 0.3, 1.0])
def test_held_out_errors_on_all_of_the_wine(shrinkage):
    lab, wine = labs.penguins_and_wine("All 13", shrinkage=shrinkage), load_dataset("wine")
    X, y = wine.X / wine.X.std(axis=0), wine.y - 1
    training = training_rows(y, 15, seed=1)
    for name in ("LDA", "QDA"):
        decide = fitted_by_hand(X[training], y[training], shrinkage, pool=name == "LDA")
        error = np.mean(decide(X[~training]) != y[~training])
        shown = drawn.as_number(lab.numbers[f"{name} held-out error"])
        assert shown == pytest.approx(error, abs=6e-4)


def test_penguin_regions_are_scikit_learns():
    ax = drawn.panel(labs.penguins_and_wine())
    birds = load_dataset("penguins", ["flipper_length_mm", "bill_length_mm"])
    y = np.unique(birds.y, return_inverse=True)[1]
    training, points = training_rows(y, 15, seed=1), drawn.points_in_view(ax)
    oracle = LinearDiscriminantAnalysis().fit(birds.X[training], y[training])
    assert (drawn.region_at(ax, points) == oracle.predict(points)).mean() > 0.998


def test_a_singular_covariance_is_explained_and_shrinkage_cures_it():
    lab = labs.penguins_and_wine("Too few")
    assert "singular" in repr(lab)
    lab.set(model="LDA")
    assert lab.numbers["QDA held-out error"] == "no fit"
    lab.set(model="QDA", shrinkage=0.05)
    assert drawn.as_number(lab.numbers["QDA held-out error"]) < 0.15
