import numpy as np
import pytest
from scipy import stats

from bayeslab import BayesClassifier, Categorical, Gaussian, Independent

TURN = np.array([[0.6, -0.8], [0.8, 0.6]])
# Against N(0, I): the other class's mean and variances, and the first's prior.
SHAPES = [
    ("line", [1, 2], [1, 1], 0.5),
    ("circle", [1, 2], [3, 3], 0.5),
    ("ellipse", [1, 2], [2, 3], 0.5),
    ("parabola", [1, 2], [1, 3], 0.5),
    ("hyperbola", [1, 2], [0.5, 3], 0.5),
    ("two lines", [0, 2], [1, 3], 0.5),
    ("two lines", [0, 0], [0.5, 2], 0.5),
    ("none", [0, 0], [2, 2], 0.1),
    ("none", [0, 0], [1, 1], 0.3),
]


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-6, 0), (1e7, 0), (1, 1e5)])
@pytest.mark.parametrize(("shape", "mean", "variances", "prior"), SHAPES)
def test_the_shape_does_not_depend_on_units_offset_or_direction(
    shape, mean, variances, prior, scale, shift
):
    T = scale * TURN
    classes = [
        Gaussian(np.full(2, shift), T @ T.T),
        Gaussian(shift + T @ mean, T @ np.diag(variances) @ T.T),
    ]
    assert BayesClassifier(classes, [prior, 1 - prior]).boundary().shape == shape


@pytest.mark.parametrize("seed", range(20))
def test_it_is_the_log_ratio_of_scipy_and_is_positive_where_j_is_decided(seed):
    rng, d = np.random.default_rng(seed), 1 + seed % 4
    roots = rng.normal(size=(2, d, d + 2))
    classes = [stats.multivariate_normal(rng.normal(size=d), R @ R.T) for R in roots]
    loss, priors = rng.normal(size=(2, 2)) + 1 - np.eye(2), rng.dirichlet([3, 3])
    problem, X = BayesClassifier(classes, priors, loss), 2 * rng.normal(size=(200, d))
    values = problem.boundary()(X)
    assert ((values > 0) == problem.predict(X)).all()
    assert problem.boundary(1, 0)(X) == pytest.approx(-values)
    stakes = priors * (loss[:, 0] - loss[:, 1]) * [-1, 1]
    if (stakes > 0).all():
        ratio = classes[1].logpdf(X) - classes[0].logpdf(X) + np.log(stakes[1] / stakes[0])
        assert values == pytest.approx(ratio, abs=1e-9)


def test_yes_no_features_may_be_words_and_may_stand_beside_gaussians():
    def patient(p, mean):
        return Independent([Categorical({"yes": p, "no": 1 - p}), Gaussian(mean, 4)])

    problem = BayesClassifier({"well": patient(0.2, 0), "ill": patient(0.5, 2)})
    found = problem.boundary("well", "ill")
    assert found.linear == pytest.approx([np.log(4), 0.5])
    assert found.constant == pytest.approx(np.log(0.5 / 0.8) - 0.5)
    assert found.equation() == "1.386 x₁ + 0.5 x₂ − 0.97 = 0"


def test_names_stay_text_and_a_loss_that_is_left_out_is_mentioned():
    classes = {name: Gaussian(k, 1) for k, name in enumerate(["<b>", "$a$", "c"])}
    html = BayesClassifier(classes, loss=2 - 2 * np.eye(3)).boundary()._repr_html_()
    assert "$$x - 0.5 = 0$$" in html and "&lt;b&gt;" in html and "$a$" not in html
    assert "the loss is not included" in html


@pytest.mark.parametrize(
    ("classes", "pair", "said"),
    [
        ([stats.laplace(), stats.laplace(1)], (0, 1), "use thresholds"),
        ([stats.bernoulli(1), stats.bernoulli(0.5)], (0, 1), "infinite"),
        ([Gaussian(0, 1), Gaussian(1, 1)], (0, 0), "must be two of"),
        ([Gaussian(0, 1), Gaussian(1, 1)], (0, 2), "must be two of"),
    ],
)
def test_refusals(classes, pair, said):
    with pytest.raises(ValueError, match=said):
        BayesClassifier(classes).boundary(*pair)
