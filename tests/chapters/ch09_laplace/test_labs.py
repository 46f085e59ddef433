import numpy as np
import pytest
from scipy.special import expit

from bayeslab import labs
from bayeslab.plots.probability import LEVELS
from tests import drawn


def prior_draws(lab):
    """The posterior by brute force: draws from the prior, weighted by their likelihood."""
    table = np.array(lab.settings["points"])
    W = np.random.default_rng(0).normal(0, lab.settings["alpha"] ** -0.5, (40_000, 2))
    likelihood = expit((2 * table[:, 2] - 1) * (W @ table[:, :2].T)).prod(axis=1)
    return W, likelihood / likelihood.sum()


def test_the_hatched_shares_are_the_probabilities_of_a_negative_weight():
    lab = labs.one_weight("Separable")
    assert "P(w < 0) | 0.0016 | 0.188" in repr(lab)
    ax = drawn.panel(lab)
    curves = drawn.labelled(ax, "density")
    whole = np.trapezoid(curves["Laplace"].get_ydata(), curves["Laplace"].get_xdata())
    assert drawn.shaded_area(ax, "negative Laplace") / whole == pytest.approx(0.188, abs=1e-3)
    assert drawn.shaded_area(ax, "negative exact") / whole == pytest.approx(0.0016, abs=3e-4)
    exact = np.trapezoid(curves["exact"].get_ydata(), curves["exact"].get_xdata())
    assert exact / whole == pytest.approx(1, abs=0.01)


def test_the_exact_contours_hold_their_shares():
    lab = labs.weight_space(alpha=0.3)
    W, shares = prior_draws(lab)
    regions = drawn.labelled(drawn.panel(lab), "exact")[""].paths
    held = [shares @ drawn.inside(region, W) for region in regions]
    assert held == pytest.approx([0.5, 0.95], abs=0.015)


def test_the_exact_tint_and_probe_are_the_predictive():
    lab = labs.weight_space("Exact")
    (W, shares), ax = prior_draws(lab), drawn.panel(lab, 1)
    at_probe = shares @ expit(W @ [lab.settings["probe_x1"], lab.settings["probe_x2"]])
    assert float(lab.numbers["P(ω₂ | probe), exact"]) == pytest.approx(at_probe, abs=0.01)
    spots = drawn.points_in_view(ax, 150)
    p = expit(spots @ W.T) @ shares
    for level, band in zip(LEVELS, drawn.labelled(ax, "probability")["1"].paths, strict=True):
        clear = np.abs(p - level) > 0.05 * (1 - level) + 0.003
        assert (drawn.inside(band, spots) == (p > level))[clear].all()


def test_each_dot_is_one_line_and_laplace_keeps_the_maps_boundary():
    lab = labs.weight_space("Averaged")
    W = drawn.labelled(drawn.panel(lab), "draws")[""].get_xydata()
    ends = drawn.labelled(drawn.panel(lab, 1), "sampled")[""].get_xydata()[::3]
    assert (W * ends).sum(axis=1) == pytest.approx(np.zeros(15), abs=1e-9)

    spots = drawn.points_in_view(drawn.panel(lab, 1), 300)
    halves = [
        drawn.inside(drawn.labelled(drawn.panel(one, 1), "probability")["1"].paths[0], spots)
        for one in (lab, labs.weight_space())
    ]
    assert (halves[0] == halves[1]).mean() > 0.99


def test_the_cold_launch_figures_and_curves():
    lab = labs.cold_launch("31 °F")
    assert (lab.numbers["MAP alone"], lab.numbers["Laplace predictive"]) == ("0.9995", "0.947")
    curves = drawn.labelled(drawn.panel(lab), "curve")
    for name in ("Laplace", "exact"):
        height = np.interp(31, *curves[name].get_data())
        assert height == pytest.approx(float(lab.numbers[f"{name} predictive"]), abs=2e-3)
    raw = labs.cold_launch("Raw °F").numbers
    assert float(raw["Laplace predictive"]) == pytest.approx(0.47, abs=5e-3)
    free = [labs.cold_launch("Free intercept", feature=f).numbers for f in ("raw °F", "centred °F")]
    assert free[0] == free[1]
