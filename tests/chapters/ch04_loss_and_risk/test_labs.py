import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from bayeslab import labs
from tests import drawn
from tests.hand import drag
from tests.reference import CASES, ROOT


def shown(lab, name):
    return drawn.as_number(lab.numbers[name])


@pytest.mark.parametrize("preset", labs.costly_mistakes.presets)
def test_hatched_area_is_the_risk_and_the_dot_is_on_the_roc_curve(preset):
    lab = labs.costly_mistakes(preset)
    s, curves, square = lab.settings, drawn.panel(lab), drawn.panel(lab, 1)
    sound, worn = (stats.norm(mean, np.sqrt(0.5)) for mean in (0, s["mean2"]))
    stakes = s["loss12"] * s["prior"], s["loss21"] * (1 - s["prior"])
    best = optimize.minimize_scalar(lambda t: stakes[0] * sound.sf(t) + stakes[1] * worn.cdf(t))

    assert shown(lab, "risk r") == pytest.approx(best.fun, abs=6e-5)
    assert drawn.shaded_area(curves) == pytest.approx(best.fun, abs=2e-4)
    x = drawn.points_in_view(curves)[:, 0]
    assert (drawn.region_at(curves, x) == (x > best.x)).all()

    dot = drawn.labelled(square, "operating point")[""].get_xydata()[0]
    assert dot == pytest.approx([sound.sf(best.x), worn.sf(best.x)], abs=1e-6)
    false_alarms, detections = drawn.labelled(square, "roc")[""].get_data()
    assert detections == pytest.approx(worn.sf(sound.isf(false_alarms)), abs=1e-6)
    for a, b in drawn.labelled(square, "equal risk")[""].get_xydata():
        assert stakes[0] * a + stakes[1] * (1 - b) == pytest.approx(best.fun)


def test_the_worked_example_and_that_doubling_the_losses_moves_nothing():
    expected = CASES["tk_2_1"]["expected"]["min_risk_rule"]
    for preset, scale in (("Cheap alarms", 1), ("Both doubled", 2)):
        lab = labs.costly_mistakes(preset)
        assert shown(lab, "threshold") == pytest.approx(expected["threshold"], abs=5e-5)
        assert shown(lab, "risk r") == pytest.approx(scale * expected["risk"], abs=5e-5)


def test_dragging_the_threshold_finds_the_loss_that_puts_it_there():
    lab = labs.costly_mistakes()
    drag(lab, "threshold", (1 - np.log(2)) / 2, 0.5)
    assert lab.settings["loss12"] == 0.5


def joint(points):
    setup = CASES["three_class_loss"]["setup"]
    parts = zip(setup["priors"], setup["means"], setup["covariances"], strict=True)
    return np.array([p * stats.multivariate_normal.pdf(points, m, c) for p, m, c in parts]).T


@pytest.mark.parametrize("settings", [*labs.edit_the_loss.presets.values(), {"stakes": 6.0}])
def test_tints_bars_and_shading_follow_the_expected_losses(settings):
    lab = labs.edit_the_loss(**settings | {"shade_loss": True})
    s, ax = lab.settings, drawn.panel(lab)
    loss = np.array(s["loss"]) * [[1], [1], [s["stakes"]]]
    if s["reject"]:
        loss = np.c_[loss, np.full(3, s["reject_cost"])]
    points = drawn.points_in_view(ax)
    paid = joint(points) @ loss
    assert (drawn.region_at(ax, points) == paid.argmin(axis=1)).mean() > 0.995
    low, high = drawn.error_shading_bounds(ax, points)
    assert ((0.9 * low <= paid.min(axis=1)) & (paid.min(axis=1) <= 1.1 * high)).mean() > 0.99

    prices = joint([s["probe_x1"], s["probe_x2"]]) @ loss
    bars = drawn.labelled(drawn.panel(lab, 1), "price").values()
    heights = [bar.get_path().vertices[:, 1].max() for bar in bars]
    assert heights == pytest.approx(prices / prices.max())
    assert np.argmax([bar.get_linewidth() for bar in bars]) == prices.argmin()


@pytest.mark.parametrize(
    ("preset", "case"),
    [("0-1 loss", "three_class_zero_one"), ("All different", "three_class_loss")],
)
def test_the_risks_in_the_plane_are_those_of_the_reference_cases(preset, case):
    lab, expected = labs.edit_the_loss(preset), CASES[case]["expected"]
    assert shown(lab, "risk r") == pytest.approx(expected["risk"], abs=6e-5)
    assert shown(lab, "error Pₑ") == pytest.approx(expected["error"], abs=6e-5)
    class_risks = (np.array(CASES[case]["setup"]["loss"]) * expected["confusion"]).sum(axis=1)
    listed = [float(text) for text in lab.numbers["r₁, r₂, r₃"].split(",")]
    assert listed == pytest.approx(class_risks, abs=6e-4)


def test_each_class_is_drawn_whole_at_distance_two():
    ax, setup = drawn.panel(labs.edit_the_loss()), CASES["three_class_loss"]["setup"]
    rings = drawn.labelled(ax, "ring").values()
    for ring, mean, cov in zip(rings, setup["means"], setup["covariances"], strict=True):
        steps = ring.get_xydata() - mean
        assert (steps * np.linalg.solve(cov, steps.T).T).sum(axis=1) == pytest.approx(4)
        assert all(ax.viewLim.contains(x, y) for x, y in ring.get_xydata())


def test_rejection_stops_at_two_thirds():
    lab = labs.edit_the_loss("Dear reject")
    assert "3" in drawn.labelled(drawn.panel(lab), "region")
    lab.set(reject_cost=0.67)
    assert "3" not in drawn.labelled(drawn.panel(lab), "region")
    assert lab.numbers["rejected"] == "0.00\u00a0%"


@pytest.mark.parametrize("preset", labs.wrong_prior.presets)
def test_the_line_of_a_fixed_rule_is_a_tangent_to_the_least_risk(preset):
    lab = labs.wrong_prior(preset)
    s, ax = lab.settings, drawn.panel(lab)
    thresholds = np.linspace(-6, 8, 14_001)
    r1, r2 = stats.norm.sf(thresholds), s["loss21"] * stats.norm.cdf(thresholds, s["mean2"])

    def risks(prior):
        return prior * r1 + (1 - prior) * r2

    priors, arch = drawn.labelled(ax, "least risk")[""].get_data()
    assert arch[::10] == pytest.approx([risks(prior).min() for prior in priors[::10]], abs=1e-6)
    summit = drawn.labelled(ax, "minimax")[""].get_xydata()[0]
    assert summit[1] == pytest.approx(np.maximum(r1, r2).min(), abs=3e-4)
    assert risks(summit[0]).min() == pytest.approx(summit[1], abs=1e-6)

    rule = (np.maximum(r1, r2) if s["minimax"] else risks(s["assumed_prior"])).argmin()
    ends = drawn.labelled(ax, "fixed rule")[""].get_ydata()
    assert ends == pytest.approx([r2[rule], r1[rule]], abs=5e-4)
    gap = [risks(s["true_prior"]).min(), risks(s["true_prior"])[rule]]
    assert drawn.labelled(ax, "gap")[""].get_ydata() == pytest.approx(gap, abs=5e-4)
    assert shown(lab, "risk r of the rule") == pytest.approx(gap[1], abs=1e-3)


def test_dragging_the_assumed_prior_leaves_the_minimax_rule():
    lab = labs.wrong_prior("Minimax")
    drag(lab, "assumed prior", 0.25, 0.2)
    assert (lab.settings["minimax"], lab.settings["assumed_prior"]) == (False, 0.25)


@pytest.mark.parametrize("preset", labs.cancer_diagnosis.presets)
def test_the_crossed_biopsies_are_those_that_the_costs_get_wrong(preset):
    lab = labs.cancer_diagnosis(preset)
    table = pd.read_csv(ROOT / "lib/bayeslab/data/files/wdbc.csv")
    x, ill = (
        table["worst_concave_points"].to_numpy(),
        (table["diagnosis"] == "malignant").to_numpy(),
    )
    benign, malignant = (stats.norm.pdf(x, *stats.norm.fit(x[rows])) for rows in (~ill, ill))
    prior, cost = lab.settings["prior"], lab.settings["miss_cost"]
    wrong = (cost * prior * malignant > (1 - prior) * benign) != ill

    assert lab.numbers["cancers missed"] == f"{wrong[ill].sum()} of 212"
    assert lab.numbers["false alarms"] == f"{wrong[~ill].sum()} of 357"
    assert drawn.labelled(drawn.panel(lab), "mistakes")[""].get_xdata() == pytest.approx(x[wrong])


def test_each_handle_on_the_biopsies_reports_the_price_that_it_implies():
    lab = labs.cancer_diagnosis()
    drag(lab, "level", 0.2, 1 / 11)
    assert lab.settings["miss_cost"] == 10
    drag(lab, "threshold", 0.08, 0)
    assert shown(lab, "threshold in view") == pytest.approx(0.08, abs=0.0015)
