"""The experiments behind chapter 16's general statements, and its numbers worked by hand."""

from functools import cache

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.optimize import minimize_scalar
from scipy.special import expit
from sklearn.ensemble import (
    AdaBoostClassifier,
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from bayeslab import compare, kernels, load_dataset
from bayeslab.chapters.ch16_trees_and_forests import boosting, growing
from bayeslab.chapters.ch16_trees_and_forests.known_classes import (
    bayes_error,
    cell_masses,
    training_set,
    truth,
)
from bayeslab.chapters.ch16_trees_and_forests.labs.boosting_steps import boosted
from bayeslab.chapters.ch16_trees_and_forests.labs.grow_a_tree import grown
from bayeslab.chapters.ch16_trees_and_forests.labs.many_trees import forest, out_of_bag_error

SAMPLES = range(1, 51)
slow = pytest.mark.slow


def shown(percentages, decimals=1):
    return approx(np.divide(percentages, 100), abs=0.51 * 10.0**-decimals / 100)


@cache
def new_points(classes="arches"):
    """Points, and the true probability of ω₂ at each."""
    points = truth(classes).sample(5000, 0)[0]
    return points, kernels.softmax(truth(classes).discriminants(points))[:, 1]


def error_of(model, classes="arches"):
    points, p = new_points(classes)
    return np.abs(model.predict(points) - p).mean()


@cache
def tree_errors(impurity):
    """True errors with one split, with five, and fully grown."""
    return np.array([grown("arches", s, impurity).errors[[1, 5, -1], 1] for s in SAMPLES])


def test_the_tennis_table():
    days = """sunny hot high weak no, sunny hot high strong no, overcast hot high weak yes,
    rain mild high weak yes, rain cool normal weak yes, rain cool normal strong no,
    overcast cool normal strong yes, sunny mild high weak no, sunny cool normal weak yes,
    rain mild normal weak yes, sunny mild normal strong yes, overcast mild high strong yes,
    overcast hot normal weak yes, rain mild high strong no"""
    table = np.array([day.split() for day in days.split(",")])

    def gains(rows):
        counts = [stats.contingency.crosstab(column, rows[:, 4]).count for column in rows.T[:4]]
        return [kernels.impurity_gain(each, kernels.entropy) for each in counts]

    assert -np.log2([5 / 14, 9 / 14]) == approx([1.485, 0.637], abs=5e-4)
    assert kernels.entropy(np.array([5, 9])) == approx(0.940, abs=5e-4)
    assert kernels.gini(np.array([5, 9])) == approx(0.459, abs=5e-4)
    assert gains(table) == approx([0.247, 0.029, 0.152, 0.048], abs=5e-4)
    assert gains(table[table[:, 0] == "sunny"])[1:3] == approx([0.571, 0.971], abs=5e-4)
    assert gains(table[table[:, 0] == "rain"])[3] == approx(0.971, abs=5e-4)


def test_the_opening_sample():
    errors = grown("arches", 41, "entropy").errors
    assert bayes_error("arches") == shown(14.2)
    assert errors[:, 1].argmin() == 8
    assert errors[[3, 8, 28], 1] == shown([19.1, 16.3, 20.7])
    assert 150 * errors[[0, 2, 3, 8, 28], 0] == approx([66, 28, 25, 15, 0])


def test_the_numbers_worked_by_hand():
    assert stats.binom.sf(1, 3, 0.3) == approx(0.216)
    assert np.mean(growing.bootstrap(150, 2000, np.random.default_rng(0)) == 0) == shown(37, 0)
    assert np.mean(growing.bootstrap(5, 50_000, np.random.default_rng(0)) == 0) == shown(33, 0)
    covariance = 0.2 * (0.3 + 0.7 * np.eye(10))
    assert covariance.mean() == approx(0.074)
    best = minimize_scalar(lambda F: 0.78 * np.exp(-F) + 0.22 * np.exp(F)).x
    assert expit(2 * best) == approx(0.78)
    assert expit(1.24) == shown(78, 0)
    assert 6 * np.log(2) == approx(4.16, abs=0.005)


def test_three_rounds_on_six_points():
    x, y = np.arange(1, 7), np.array([1, 1, -1, -1, -1, 1])
    above = np.where(x > x[:, None] - 0.5, 1, -1)
    _, alphas, weights = kernels.adaboost(np.vstack([above, -above]), y, 3)
    assert np.exp(2 * alphas) == approx([5, 4, 13 / 3])
    assert weights[1:3, [0, 2, 5]] * [[10], [16]] == approx(np.array([[1, 1, 5], [4, 1, 5]]))
    theirs = AdaBoostClassifier(n_estimators=1).fit(x[:, None], y)
    assert theirs.estimator_weights_[0] == approx(2 * alphas[0])


def test_units_do_not_matter_to_a_tree():
    (X, y), new, scale = training_set("arches", 41), new_points()[0], np.array([1024, 1 / 8])
    plain, scaled = (DecisionTreeClassifier(random_state=0).fit(X * s, y) for s in (1, scale))
    assert (plain.predict(new) == scaled.predict(new * scale)).all()


@slow
def test_a_fully_grown_tree_overfits_with_either_impurity():
    assert tree_errors("entropy").mean(axis=0) == shown([34.1, 18.8, 21.2])
    assert tree_errors("Gini").mean(axis=0)[1:] == approx([0.188, 0.212], abs=0.005)
    roots = [grown("arches", s, "entropy").nodes.feature[0] for s in SAMPLES]
    assert 0.2 < np.mean(roots) < 0.8, "either feature is often the root"


@slow
def test_greedy_splits_miss_xor_at_first():
    trees = [[grown("XOR", s, "entropy", root) for root in (None, (0, 0.0))] for s in SAMPLES]
    assert np.mean([[tree.errors[3, 1] for tree in two] for two in trees], 0) == shown([37, 5], 0)
    assert np.mean([greedy.errors[-1, 1] for greedy, _ in trees]) < 0.1


@slow
def test_more_data_bring_only_large_leaves_to_the_bayes_error():
    p = new_points()[1]
    for seed in (1, 2, 3):
        X, y = truth("arches").sample(15_000, seed)
        full, large = (
            error_of(DecisionTreeClassifier(min_samples_leaf=least, random_state=0).fit(X, y))
            for least in (1, 100)
        )
        assert 0.195 < full < 0.215 and large == approx(0.15, abs=0.008)
        assert full == approx(np.mean(2 * p * (1 - p)), abs=0.01)  # the nearest neighbour's limit


@slow
def test_what_a_vote_gains():
    (points, p), found = new_points(), {}
    for method in ("bagging", "random forest"):
        rows = []
        for s in SAMPLES:
            trees = forest("arches", s, method)
            votes = trees.rules[:, *trees.mosaic.at(points)]
            rows.append(
                [
                    trees.errors[0].mean(),
                    trees.errors[1, -1],
                    out_of_bag_error(trees, *training_set("arches", s), 25),
                    np.mean(votes[1:] != votes[:-1]),
                    np.abs(votes.mean(axis=0) - p).mean(),
                ]
            )
        found[method] = np.transpose(rows)
    single, vote, out_of_bag, disagree, _ = found["bagging"]
    assert [single.mean(), vote.mean(), out_of_bag.mean()] == shown([22.1, 18.4, 19.0])
    assert (vote < tree_errors("Gini")[:, -1]).all()
    assert [disagree.mean(), np.abs(out_of_bag - vote).mean()] == shown([18, 3], 0)
    single, vote, _, disagree, miss = found["random forest"].mean(axis=1)
    assert [single, vote] == shown([23.2, 17.9])
    # A rule of 0 and 1 misses the posterior by its own true error.
    assert [disagree, miss, tree_errors("entropy")[:, -1].mean()] == shown([21, 12, 21], 0)
    on_xor = [np.mean([forest("XOR", s, m).errors[1, -1] for s in SAMPLES[:20]]) for m in found]
    assert on_xor[0] < on_xor[1] < on_xor[0] + 0.015


@slow
def test_more_trees_do_no_harm():
    curves = [forest("arches", s, "random forest", 125).errors[1] for s in SAMPLES[:8]]
    five, some, many = np.mean(curves, axis=0)[[4, 24, 124]]
    assert many < some < five


@slow
def test_boosting_can_overfit():
    after = np.array([boosted("arches", s, "AdaBoost").errors[1, [19, 199]] for s in SAMPLES])
    assert after[:, 0].mean() == shown(17.8)
    assert (after[:, 0] < after[:, 1]).sum() == 44
    slowly, usual, quickly = (
        np.mean([boosted("arches", s, "gradient boosting", rate).errors[1] for s in SAMPLES], 0)
        for rate in (0.1, 1.0, 4.0)
    )
    assert [slowly[-1], usual[-1], quickly[-1]] == shown([18.8, 17.6, 18.7])
    assert slowly[-1] < slowly[99] and quickly[-1] > quickly[49]


@slow
def test_adaboost_attends_to_the_overlap_and_becomes_too_sure():
    points, p = new_points()
    for s in SAMPLES[:10]:
        X, y = training_set("arches", s)
        rounds = boosting.adaboost(X, y, 200)
        own = kernels.softmax(truth("arches").discriminants(X))[np.arange(len(y)), y]
        assert rounds.weights[19] @ own < own.mean() - 0.1
        scores = np.where(points[:, rounds.feature] <= rounds.threshold, *rounds.steps.T).sum(1)
        assert np.abs(expit(2 * scores) - 0.5).mean() > np.abs(p - 0.5).mean() + 0.02


@slow
def test_deeper_trees_solve_xor_where_stumps_cannot():
    assert np.mean([boosted("XOR", s, "gradient boosting").errors[1, -1] for s in SAMPLES]) > 0.45
    deeper = GradientBoostingClassifier(max_depth=3, random_state=0)
    assert np.mean([error_of(deeper.fit(*training_set("XOR", s)), "XOR") for s in (1, 2, 41)]) < 0.1


@slow
def test_the_best_size_depends_on_the_sample():
    curves = [grown("arches", s, "entropy").errors[:, 1] for s in SAMPLES]
    assert np.mean([curve[8] for curve in curves]) == shown(19.0)
    best = [curve.argmin() for curve in curves]
    assert (min(best), max(best)) == (3, 21)


@slow
def test_the_table_holds_the_best_of_all_prunings():
    nodes = grown("arches", 41, "entropy").nodes

    def cheapest(node, price):
        """The total and the number of leaves."""
        leaf = (nodes.counts[node].min() + price, 1)
        if nodes.feature[node] == growing.LEAF:
            return leaf
        left, right = (cheapest(nodes.left[node] + side, price) for side in range(2))
        return min(leaf, (left[0] + right[0], left[1] + right[1]))

    assert [cheapest(0, 1), cheapest(0, 4)] == [(23, 11), (40, 3)]


@slow
def test_greed_costs_more_than_a_depth_of_three():
    edges = np.r_[-np.inf, np.linspace(-1.6, 1.6, 17), np.inf]
    masses = cell_masses("arches", edges, edges)

    @cache
    def least(a, b, c, d, depth):
        errors = [masses[:, a:b, c:d].sum(axis=(1, 2)).min()]
        if (rest := depth - 1) >= 0:
            errors += [least(a, i, c, d, rest) + least(i, b, c, d, rest) for i in range(a + 1, b)]
            errors += [least(a, b, c, i, rest) + least(a, b, i, d, rest) for i in range(c + 1, d)]
        return min(errors)

    assert least(0, 18, 0, 18, 3) == shown(14.6)
    tree = DecisionTreeClassifier(max_depth=3, random_state=0)
    greedy = [error_of(tree.fit(*truth("arches").sample(30_000, s))) for s in (1, 2, 3)]
    assert np.mean(greedy) == approx(0.16, abs=0.007)


@slow
def test_stumps_could_get_three_clusters_of_xor_but_boosting_does_not():
    halves = np.array([-np.inf, 0, np.inf])
    first, second = cell_masses("XOR", halves, halves)
    scores = np.add.outer([0, 1], [0, 1]) - 1.5  # the sum of two stumps
    assert np.where(scores > 0, first, second).sum() == shown(27, 0)
    edges = np.linspace(-6, 6, 25)
    first, second = cell_masses("XOR", edges, edges)
    assert all(first.sum(axis=j) == approx(second.sum(axis=j)) for j in range(2))
    stumps = GradientBoostingClassifier(max_depth=1, random_state=0)
    assert error_of(stumps.fit(*truth("XOR").sample(3000, 1)), "XOR") > 0.4


@slow
def test_a_forest_needs_large_leaves_as_well_as_more_data():
    X, y = truth("arches").sample(6000, 1)
    full, large = (
        error_of(RandomForestClassifier(50, min_samples_leaf=least, random_state=0).fit(X, y))
        for least in (1, 30)
    )
    assert full == approx(0.16, abs=0.007) and large < 0.15


def spam_mistakes(model, seed=0):
    """Which messages are misclassified with shuffled rows, and with copies in one fold."""
    mail, folds = load_dataset("spam"), StratifiedKFold(5, shuffle=True, random_state=seed)
    together = compare(mail, models={"model": model}, seed=seed)["model"].decisions
    return np.array([cross_val_predict(model, mail.X, mail.y, cv=folds), together]) != mail.y


@slow
def test_one_tree_on_spam_remembers_copies():
    tree = DecisionTreeClassifier(random_state=0)
    _, kind, sizes = np.unique(load_dataset("spam").X, False, True, True, axis=0)
    wrong, repeated = spam_mistakes(tree), sizes[kind] > 1
    assert wrong.mean(axis=1) == shown([8.6, 10.3])
    assert [repeated.sum(), *wrong[:, repeated].sum(axis=1)] == [577, 7, 65]
    gaps = [np.diff(spam_mistakes(tree, seed).mean(axis=1))[0] for seed in (3, 4)]
    assert gaps == shown([0.4, 2.1])


@slow
def test_large_leaves_make_more_mistakes_but_cheaper_ones():
    trees = {str(n): DecisionTreeClassifier(min_samples_leaf=n, random_state=0) for n in (1, 50)}
    costly = compare(load_dataset("spam"), loss=[[0, 9], [1, 0]], models=trees)
    assert [costly.with_loss(None)[name].error for name in trees] == shown([10, 11], 0)
    assert costly["50"].risk < costly["priors only"].risk == shown(39, 0)
    assert costly["1"].risk > costly["priors only"].risk


@slow
def test_a_forest_and_boosting_on_spam():
    trees = spam_mistakes(RandomForestClassifier(random_state=0))
    boosts = spam_mistakes(HistGradientBoostingClassifier(random_state=0))
    assert trees.mean(axis=1) == shown([4.8, 5.1])
    assert boosts.mean(axis=1) == shown([4.4, 4.8])
    assert set(trees.sum(axis=1) - boosts.sum(axis=1)) <= set(range(1, 20))
