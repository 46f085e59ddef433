"""Turn the line, against J = (δᵀw)² / wᵀΣw with δ = (2, 0) and unit variances."""

from math import cos, radians, sin

import numpy as np
import pytest

from bayeslab import LDA, labs
from bayeslab.chapters.ch06_lda_and_qda.labs import turn_the_line

RATIO = "J = (gap / spread)²"


@pytest.mark.parametrize(("angle", "correlation"), [(0, 0.8), (-45, 0.8), (30, -0.5), (90, 0)])
def test_the_ratio_has_its_closed_form(angle, correlation):
    lab, t = labs.turn_the_line(angle=angle, correlation=correlation), radians(angle)
    expected = 4 * cos(t) ** 2 / (1 + correlation * sin(2 * t))
    assert float(lab.numbers[RATIO]) == pytest.approx(expected, abs=0.005)
    lab.close()


def test_the_best_preset_is_the_direction_and_the_decisions_of_lda():
    lab, X = labs.turn_the_line("Fisher's direction"), turn_the_line._points(0.8)
    model = LDA().fit(X, turn_the_line._LABELS)
    angle = np.degrees(np.arctan2(*model.coef_[::-1]))
    assert lab.settings["angle"] == pytest.approx(angle, abs=0.05)
    assert lab.numbers[RATIO] == f"{4 / (1 - 0.8**2):.2f}"
    assert lab.numbers["on the wrong side"] == "5 of 80"
    assert (model.predict(X) != turn_the_line._LABELS).sum() == 5
    lab.close()


@pytest.mark.parametrize("correlation", [-0.9, -0.5, 0, 0.5, 0.9])
def test_every_point_and_bar_stays_on_the_chart(correlation):
    X = turn_the_line._points(correlation)
    assert np.abs(X).max() < turn_the_line._VIEW[1]
    for places in (X @ turn_the_line._unit(turn_the_line._ANGLES)).T:
        for half in np.split(places, 2):
            counts = np.histogram(half, turn_the_line._EDGES)[0]
            assert counts.sum() == len(half)
            assert counts.max() <= turn_the_line._TALLEST
