"""Classes are matched by name, or refused. No naming and no order changes a result."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from scipy.stats import norm
from sklearn import ensemble
from sklearn.model_selection import cross_val_predict
from sklearn.multiclass import OneVsRestClassifier

from bayeslab import LDA, QDA, BayesClassifier, Gaussian, as_rule, compare, labs, load_dataset, plot
from tests.reference import random_problem

NAMES = [["b", "c", "a"], [0, 1, 2], [1, 2, 3], [-1, 1, 0], [2.5, 0.5, 1.0]]
ORDER = st.permutations(range(3))
MACHINES = BayesClassifier(
    {"sound": Gaussian(0, 1), "faulty": Gaussian(3, 1)}, [0.8, 0.2], [[0, 1], [20, 0]]
)
# Its threshold is 1.5, and sorted, "faulty" comes first.
MODEL = LDA().fit([-1, 1, 2, 4], ["sound", "sound", "faulty", "faulty"])


@given(st.integers(0, 99), st.sampled_from(NAMES), ORDER, ORDER, ORDER, ORDER)
def test_renaming_and_reordering_change_no_result(seed, pool, naming, listed, down, across):
    plain = random_problem(2 * seed, 3, 1, general=True)
    names = [pool[k] for k in naming]
    priors = {names[k]: plain.priors[k] for k in down}
    loss = pd.DataFrame(
        plain.loss[np.ix_(down, across)],
        index=np.array(names)[down],
        columns=np.array(names)[across],
    )
    named = BayesClassifier({names[k]: plain.classes[k] for k in listed}, pd.Series(priors), loss)
    assert named.risk() == pytest.approx(plain.risk())
    in_order = BayesClassifier(plain.classes, plain.priors, plain.loss, names=names)
    assert in_order.risk(named) == pytest.approx(plain.risk())

    X, y = BayesClassifier(plain.classes).sample(90, seed)
    first, second = (
        QDA(priors=plain.priors).fit(X, y),
        QDA(priors=priors).fit(X, np.array(names)[y]),
    )
    for model in (second, second.bayes_):
        assert model.risk(named) == pytest.approx(first.risk(plain))
    costed = as_rule(first, plain.loss).risk(plain)
    assert as_rule(second, loss).risk(named) == pytest.approx(costed, abs=1e-5)


@pytest.mark.parametrize("names", [["sick", "fit"], [1, 0], [2, 1], [1, -1]])
@pytest.mark.parametrize("axis", ["index", "columns"])
def test_names_on_one_axis_of_a_loss_give_the_order_of_both(names, axis):
    loss = pd.DataFrame([[0, 50], [1, 0]], **{axis: names})
    X, y = np.arange(12.0) ** 2, np.array(names * 6)
    assert compare(X, y, loss, models={}).loss.tolist() == [[0, 1], [50, 0]]


def test_a_loss_may_be_a_dict_of_rows():
    classes = dict(zip(MACHINES.names, MACHINES.classes, strict=True))
    loss = {"faulty": {"sound": 20, "faulty": 0}, "sound": {"faulty": 1, "sound": 0}}
    assert BayesClassifier(classes, loss=loss).loss.tolist() == [[0, 1], [20, 0]]


def test_rows_that_were_turned_without_their_numbered_columns_are_refused():
    with pytest.raises(ValueError, match="ambiguous"):
        BayesClassifier(MACHINES.classes, loss=pd.DataFrame([[0, 1], [20, 0]]).loc[[1, 0]])


@pytest.mark.parametrize("keys", [["M", "B"], [0, 1], ["Malignant", "benign"]])
def test_labels_that_are_not_the_classes_are_refused(keys):
    data = load_dataset("wdbc", ["mean_radius"])
    with pytest.raises(ValueError, match=r"classes are \['benign', 'malignant'\].*plain list"):
        LDA(priors=dict(zip(keys, [0.01, 0.99], strict=True))).fit(data.X, data.y)


@pytest.mark.parametrize(
    "fit",
    [
        lambda m, X, y: ensemble.VotingClassifier([("m", m)]).fit(X, y),
        lambda m, X, y: ensemble.BaggingClassifier(m).fit(X, y),
        lambda m, X, y: ensemble.StackingClassifier([("m", m)]).fit(X, y),
        lambda m, X, y: OneVsRestClassifier(m).fit(X, y),
        lambda m, X, y: cross_val_predict(m, X, y, method="predict_proba"),
    ],
)
def test_named_priors_are_refused_where_scikit_learn_numbers_the_classes(fit):
    data = load_dataset("wdbc", ["mean_radius", "mean_texture"])
    with pytest.raises(ValueError, match=r"classes are \[0, 1\]"):
        fit(LDA(priors={"malignant": 0.01, "benign": 0.99}), data.X, data.y)


def test_a_fitted_bayes_rule_knows_its_classes():
    assert MODEL.bayes_.error(MACHINES) == pytest.approx(norm.sf(1.5))
    signed = BayesClassifier({+1: Gaussian(0, 1), -1: Gaussian(3, 1)})
    assert LDA().fit([-1, 1, 2, 4], [1, 1, -1, -1]).error(signed) == pytest.approx(norm.sf(1.5))
    assert LDA().fit([-1, 1, 2, 4], [0, 0, 1, 1]).error(signed) == pytest.approx(norm.sf(1.5))
    with pytest.raises(ValueError, match="true classes are"):
        LDA().fit([-1, 1, 2, 4], [1, 1, 2, 2]).error(signed)


def test_the_truths_loss_array_is_not_read_in_a_models_order():
    with pytest.raises(ValueError, match="order of the true classes"):
        as_rule(MODEL, loss=MACHINES.loss).risk(MACHINES)
    cut = 1.5 - np.log(20) / 3
    risk = 0.8 * norm.sf(cut) + 0.2 * 20 * norm.cdf(cut - 3)
    for loss in (pd.DataFrame(MACHINES.loss, index=MACHINES.names), [[0, 20], [1, 0]]):
        assert as_rule(MODEL, loss).risk(MACHINES) == pytest.approx(risk, abs=1e-5)


@pytest.mark.parametrize("names", [[1, 0], [2, 1], ["b", "a"]])
def test_a_lab_does_not_depend_on_the_names(names):
    named = BayesClassifier(MACHINES.classes, [0.8, 0.2], names=names)
    turned = BayesClassifier(MACHINES.classes[::-1], [0.2, 0.8], names=names[::-1])
    ready = as_rule(LDA().fit([-1, 1, 2, 4], np.repeat(names, 2)))
    numbers = labs.explore(named, {"LDA": LDA(), "turned": turned, "ready": ready}).numbers
    plain = labs.explore(BayesClassifier(MACHINES.classes, [0.8, 0.2]), {"LDA": LDA()}).numbers
    assert numbers["true error, LDA"] == plain["true error, LDA"]
    assert numbers["true error, turned"] == numbers["Bayes error"]
    assert numbers["true error, ready"] == f"{100 * norm.sf(1.5):.2f}\u00a0%"


@pytest.mark.parametrize("names", [[1, 0], [2, 1], [1, -1], ["b", "a"]])
def test_a_picture_reads_labels_as_the_names_that_they_are(names):
    def drawn(truth, y):
        ax = plot(truth, [-1, 0.5, 4], y, ax=Figure().subplots())
        return [
            line.get_xdata().tolist() for line in ax.get_children() if hasattr(line, "get_xdata")
        ]

    named = MACHINES.altered(names=names)
    assert drawn(named, np.array(names)[[0, 1, 1]]) == drawn(MACHINES, [0, 1, 1])
