"""The kernels and the labs' numbers, against scipy, scikit-learn and plain loops."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.optimize import minimize_scalar
from scipy.special import expit
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from bayeslab import kernels, labs
from bayeslab.chapters.ch16_trees_and_forests import growing
from bayeslab.chapters.ch16_trees_and_forests.known_classes import training_set, truth
from bayeslab.chapters.ch16_trees_and_forests.labs.boosting_steps import boosted
from bayeslab.chapters.ch16_trees_and_forests.labs.grow_a_tree import grown
from bayeslab.chapters.ch16_trees_and_forests.labs.many_trees import forest, out_of_bag_error
from tests import drawn
from tests.hand import drag

X, y = training_set("arches", 41)


def walk(nodes, root, points):
    """One tree's decisions, found by asking its questions and not from its rectangles."""
    at = np.full(len(points), root)
    while (inner := np.flatnonzero(nodes.feature[at] != growing.LEAF)).size:
        node = at[inner]
        at[inner] = nodes.left[node] + (points[inner, nodes.feature[node]] > nodes.threshold[node])
    return nodes.counts[at].argmax(axis=1)


def test_sydney_tree():
    """Sydney COMP5318 (2025), week 5 tutorial, exercise 1 (after Kubat)."""
    items = 2 * ["blue circle +", "blue square -", "red square +"]
    colour, shape, sign = np.array(
        [item.split() for item in [*items, "blue triangle -", "red circle +"]]
    ).T

    def gain(feature, among=slice(None)):
        counts = stats.contingency.crosstab(feature[among], sign[among]).count
        return kernels.impurity_gain(counts, kernels.entropy)

    assert kernels.entropy(np.unique_counts(sign).counts) == approx(0.954434002924965)
    assert gain(shape) == approx(0.45443400292496505)
    assert gain(colour) == approx(0.34758988139079705)
    # Shape is the root. Only the squares are mixed, and their colour settles them.
    assert [len(set(sign[shape == each])) for each in ("circle", "square", "triangle")] == [1, 2, 1]
    assert gain(colour, shape == "square") == approx(1)


def test_the_gain_in_entropy_is_the_mutual_information():
    tables = np.random.default_rng(0).integers(1, 9, (5, 3, 4))
    for counts, gain in zip(tables, kernels.impurity_gain(tables, kernels.entropy), strict=True):
        independent = stats.contingency.expected_freq(counts)
        assert gain == approx(stats.entropy(counts.ravel(), independent.ravel(), base=2))


def test_gini_is_the_chance_that_two_draws_differ():
    cases = np.repeat([0, 1, 2], [5, 2, 4])
    assert kernels.gini(np.bincount(cases)) == approx(np.mean(cases[:, None] != cases))


def test_each_round_of_adaboost_lowers_the_exponential_loss_most():
    rng = np.random.default_rng(0)
    votes, signs = rng.choice([-1, 1], (8, 25)), rng.choice([-1, 1], 25)
    votes, scores = np.vstack([votes, -votes]), np.zeros(25)
    for rule, alpha, weights in zip(*kernels.adaboost(votes, signs, 5), strict=False):
        losses = np.exp(-signs * scores)
        assert weights == approx(losses / losses.sum())
        least = min(
            minimize_scalar(lambda a, h=h, w=losses: w @ np.exp(-a * signs * h)).fun for h in votes
        )
        scores = scores + alpha * votes[rule]
        assert np.exp(-signs * scores).sum() == approx(least)


@pytest.mark.parametrize("impurity", ["entropy", "Gini"])
@pytest.mark.parametrize("classes", ["arches", "XOR"])
def test_the_tree_is_scikit_learns_and_its_error_is_true(classes, impurity):
    points, labels = training_set(classes, 41)
    new, truths = truth(classes).sample(100_000, 0)
    for splits in (1, 3, 4):
        theirs = DecisionTreeClassifier(criterion=impurity.lower(), max_leaf_nodes=splits + 1)
        theirs.fit(points, labels)
        training, true = grown(classes, 41, impurity).errors[splits]
        assert training == approx(1 - theirs.score(points, labels))
        assert true == approx(np.mean(theirs.predict(new) != truths), abs=0.004)


def test_dragging_your_split_gives_its_gain():
    lab = labs.grow_a_tree("Your split", feature="x₂")
    drag(lab, "your split", 0, 0.5)
    assert lab.settings["threshold"] == approx(0.5)
    stump = DecisionTreeClassifier(criterion="entropy").fit(X[:, 1:] > 0.5, y).tree_
    removed = stump.impurity * stump.n_node_samples @ [1, -1, -1] / len(y)
    assert drawn.as_number(lab.numbers["your gain"]) == approx(removed, abs=5e-4)
    lab.set(splits=1, threshold=-2)  # outside the rectangle, so it splits nothing
    assert lab.numbers["your gain"] == "0.000"


def test_trees_that_grow_together_each_take_their_best_splits():
    repeats = growing.bootstrap(len(y), 3, np.random.default_rng(0))
    assert (repeats.sum(axis=1) == len(y)).all()
    nodes = growing.grow(X, y, repeats)
    for i in np.flatnonzero(nodes.feature != growing.LEAF):
        inside = ((nodes.box[i, :, 0] < X) & (nodes.box[i, :, 1] >= X)).all(axis=1)
        weights = repeats[nodes.tree[i]] * inside
        stump = DecisionTreeClassifier(max_depth=1).fit(X, y, sample_weight=weights).tree_
        removed = stump.impurity * stump.weighted_n_node_samples @ [1, -1, -1] / weights.sum()
        assert nodes.gain[i] == approx(removed)
    assert (nodes.counts[nodes.feature == growing.LEAF].min(axis=1) == 0).all()


@pytest.mark.parametrize("method", ["bagging", "random forest"])
def test_the_vote_is_drawn_and_scored_as_its_trees_decide(method):
    rng = np.random.default_rng([41, 1])
    repeats = growing.bootstrap(len(y), 25, rng)
    nodes = growing.grow(X, y, repeats, rng=rng if method == "random forest" else None)

    def votes(points):
        return np.array([walk(nodes, root, points) for root in range(10)])

    lab, (new, truths) = labs.many_trees(trees=10, method=method), truth("arches").sample(50_000, 0)
    error = np.mean((votes(new).mean(axis=0) > 0.5) != truths)
    assert drawn.as_number(lab.numbers["true error, vote"]) == approx(error, abs=0.005)
    places = drawn.points_in_view(panel := drawn.panel(lab, 1))
    assert (drawn.region_at(panel, places) == (votes(places).mean(axis=0) > 0.5)).all()

    ballots = [own[unseen] for own, unseen in zip(votes(X).T, repeats[:10].T == 0, strict=True)]
    wrong = [(own.mean() > 0.5) != k for own, k in zip(ballots, y, strict=True) if len(own)]
    assert out_of_bag_error(forest("arches", 41, method), X, y, 10) == approx(np.mean(wrong))


def test_gradient_boosting_adds_up_scikit_learns_stumps():
    (new, truths), scores, new_scores = truth("arches").sample(50_000, 0), np.zeros(len(y)), 0
    for _ in range(30):
        stump = DecisionTreeRegressor(max_depth=1).fit(X, y - expit(scores))
        scores, new_scores = scores + 2 * stump.predict(X), new_scores + 2 * stump.predict(new)
    training, true = boosted("arches", 41, "gradient boosting", 2.0).errors[:, 29]
    assert training == approx(np.mean((scores > 0) != y))
    assert true == approx(np.mean((new_scores > 0) != truths), abs=0.005)


def test_adaboost_shows_the_sum_of_its_stumps():
    lab, rounds = labs.boosting_steps("Twenty stumps"), boosted("arches", 41, "AdaBoost").rounds

    def score(points, count):
        stumps = [*zip(rounds.feature, rounds.threshold, rounds.steps, strict=True)][:count]
        return sum(np.where(points[:, j] <= cut, *steps) for j, cut, steps in stumps)

    places = drawn.points_in_view(panel := drawn.panel(lab, 1))
    assert (drawn.region_at(panel, places) == (score(places, 20) > 0)).all()
    weights = np.exp(-(2 * y - 1) * score(X, 19))
    errors = [
        np.average((column <= cut) != y, weights=weights)
        for column in X.T
        for cut in np.sort(column)[:-1]
    ]
    least = min(min(errors), 1 - max(errors))
    assert drawn.as_number(lab.numbers["its weighted error ε"]) == approx(least, abs=5e-4)


def test_the_title_says_what_the_sizes_of_the_points_show():
    lab = labs.boosting_steps()
    assert "weights" in drawn.panel(lab, 0).get_title()
    lab.set(method="gradient boosting")
    assert "residuals" in drawn.panel(lab, 0).get_title()
