import numpy as np
import pytest
from scipy import integrate, stats

from bayeslab import labs
from tests import drawn


@pytest.mark.parametrize("preset", labs.two_gaussians.presets)
def test_shaded_area_is_the_error_and_regions_follow_the_higher_curve(preset):
    lab = labs.two_gaussians(preset)
    s, ax = lab.settings, drawn.panel(lab)

    def weighted(x):
        first = s["prior"] * stats.norm.pdf(x, s["mean1"], s["sigma1"])
        return np.array([first, (1 - s["prior"]) * stats.norm.pdf(x, s["mean2"], s["sigma2"])])

    error = integrate.quad(lambda x: weighted(x).min(), -20, 20, limit=200)[0]
    assert drawn.as_number(lab.numbers["error Pₑ"]) == pytest.approx(error, abs=6e-5)
    assert drawn.shaded_area(ax) == pytest.approx(error, abs=2e-4)
    x = drawn.points_in_view(ax)[:, 0]
    assert (drawn.region_at(ax, x) == weighted(x).argmax(axis=0)).all()


def test_base_rate_areas_are_the_joint_probabilities():
    lab = labs.base_rates("Rare disease")
    assert drawn.shaded_area(drawn.panel(lab), "positive 1") == pytest.approx(95 / 10_000)
    assert drawn.shaded_area(drawn.panel(lab), "positive 0") == pytest.approx(495 / 10_000)
    assert drawn.shaded_area(drawn.panel(lab, 1), "share 1") == pytest.approx(95 / 590)
    assert lab.numbers["P(ill | test +)"] == "16.1\u00a0%"


@pytest.mark.parametrize("preset", labs.penguin_flippers.presets)
def test_penguin_shading_is_the_error_beside_it(preset):
    lab = labs.penguin_flippers(preset)
    error = drawn.as_number(lab.numbers["error Pₑ of the model"])
    assert drawn.shaded_area(drawn.panel(lab)) == pytest.approx(error, abs=2e-4)
