"""The marking of LDA, on answers written otherwise than the notebook's."""

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import NearestCentroid

from bayeslab import QDA, BayesClassifier, Gaussian
from bayeslab.marking.checking import find
from bayeslab.marking.exercise import CORRECT


@pytest.mark.parametrize(
    ("model", "passes"),
    [(LinearDiscriminantAnalysis(solver="lsqr"), True), (NearestCentroid(), False), (QDA(), False)],
)
def test_only_lda_passes_as_lda(model, passes):
    verdict = find("6.build").verdict(lambda X, y, new: model.fit(X, y).predict(new))
    assert (verdict == CORRECT) == passes


def test_the_derived_circle_is_the_bayes_boundary():
    (centre, radius), t = find("6.derive").right, np.arange(6)
    bayes = BayesClassifier([Gaussian([0, 0], np.eye(2)), Gaussian([6, 0], 4 * np.eye(2))])
    circle = np.column_stack([centre + radius * np.cos(t), radius * np.sin(t)])
    assert bayes.predict_proba(circle) == pytest.approx(0.5)


def test_the_break_that_the_chapter_suggests_is_named():
    def means_as_weights(X, y, new):
        means = NearestCentroid().fit(X, y).centroids_
        return (new @ means.T - (means**2).sum(axis=1) / 2 + np.log(np.bincount(y))).argmax(axis=1)

    assert "ignore the covariance" in find("6.build").verdict(means_as_weights)
