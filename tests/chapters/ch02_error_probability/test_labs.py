import numpy as np
import pytest
from scipy import integrate, stats

from bayeslab import labs
from bayeslab.live.layers import artists_of
from tests import drawn


def weighted(settings, x):
    first = settings["prior"] * stats.norm.pdf(x)
    second = (1 - settings["prior"]) * stats.norm.pdf(x, settings["mean2"], settings["sigma2"])
    return np.array([first, second])


def decisions(settings, x):
    left_of_second = settings["two_thresholds"] & (x < settings["second"])
    return ((x > settings["threshold"]) ^ left_of_second).astype(int)


def paid_and_least(settings, reach):
    """By the midpoint rule, on cells whose edges fall on the sliders' steps."""
    x = np.arange(-reach, reach, 0.002) + 0.001
    heights = weighted(settings, x)
    paid = np.choose(1 - decisions(settings, x), heights)
    return 0.002 * paid.sum(), 0.002 * heights.min(axis=0).sum()


CROSSED = {"two_thresholds": True, "second": 2.5, "threshold": -1.0, "sigma2": 1.5}


@pytest.mark.parametrize("settings", [*labs.beat_bayes.presets.values(), CROSSED])
def test_hatching_is_your_error_and_the_dark_area_is_the_excess(settings):
    lab = labs.beat_bayes(**settings)
    above, below = drawn.panel(lab), drawn.panel(lab, 1)
    paid, least = paid_and_least(lab.settings, reach=6)
    assert drawn.shaded_area(above) == pytest.approx(paid, abs=3e-4)
    assert drawn.shaded_area(above, "excess") == pytest.approx(paid - least, abs=3e-4)
    x = drawn.points_in_view(above)[:, 0]
    assert (drawn.region_at(above, x) == decisions(lab.settings, x)).all()

    paid, least = paid_and_least(lab.settings, reach=25)
    assert drawn.as_number(lab.numbers["your error Pₑ"]) == pytest.approx(paid, abs=6e-5)
    assert drawn.as_number(lab.numbers["Bayes error"]) == pytest.approx(least, abs=6e-5)
    assert drawn.labelled(below, "gap")[""].get_ydata() == pytest.approx([least, paid], abs=1e-6)
    for threshold, error in drawn.labelled(below, "error curve")[""].get_xydata()[::40]:
        expected, _ = paid_and_least(lab.settings | {"threshold": threshold}, reach=25)
        assert error == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("preset", "name", "expected"),
    [
        ("Bayes' choice", "your error Pₑ", 0.070),
        ("Midpoint", "your error Pₑ", 0.159),
        ("Always ω₁", "your error Pₑ", 0.100),
        ("Same centre", "Bayes error", 0.258),
    ],
)
def test_the_figures_of_the_chapter(preset, name, expected):
    shown = drawn.as_number(labs.beat_bayes(preset).numbers[name])
    assert shown == pytest.approx(expected, abs=5e-4)


def test_a_rule_that_ties_with_bayes_has_no_excess():
    assert labs.beat_bayes(threshold=1.0).numbers["your excess"] == "0.00\u00a0%"


def test_the_crosses_are_the_cases_on_the_wrong_side_and_are_what_is_counted():
    lab = labs.count_the_mistakes(n=250.0)
    above, below = drawn.panel(lab), drawn.panel(lab, 1)
    lines = [artist for artist in artists_of(above) if hasattr(artist, "get_xydata")]
    dots = np.vstack([line.get_xydata() for line in lines if line.get_marker() in ("o", "s")])
    wrong = dots[(dots[:, 0] > 1) != dots[:, 1].round()]
    assert len(dots) == 250
    assert sorted(drawn.labelled(above, "mistakes")[""].get_xdata()) == sorted(wrong[:, 0])
    assert lab.numbers["mistakes"] == f"{len(wrong)} of 250"
    assert drawn.labelled(below, "estimate")[""].get_xydata()[-1].tolist() == [
        250,
        len(wrong) / 250,
    ]

    band = drawn.labelled(below, "band")[""].get_path().vertices
    expected = stats.binomtest(len(wrong), 250).proportion_ci(method="wilson")
    assert sorted(band[band[:, 0] == 250, 1]) == pytest.approx(list(expected))


def test_the_count_closes_in_on_the_overlap_of_the_densities():
    lab = labs.count_the_mistakes(n=100_000.0, distance=3.0)
    exact = integrate.quad(stats.norm.pdf, 1.5, 12)[0]
    assert drawn.as_number(lab.numbers["exact Pₑ"]) == pytest.approx(exact, abs=6e-5)
    assert drawn.as_number(lab.numbers["share wrong"]) == pytest.approx(exact, abs=0.003)


def test_the_presets_show_what_their_names_say():
    assert "holds" in repr(labs.count_the_mistakes())
    lucky = labs.count_the_mistakes("Lucky sample")
    assert lucky.numbers["mistakes"] == "8 of 100"
    assert "misses" in repr(lucky)
    assert labs.count_the_mistakes("No mistakes").numbers["mistakes"] == "0 of 100"


@pytest.mark.parametrize("preset", ["Bayes' choice", "Two thresholds"])
def test_a_negligible_excess_reads_as_zero(preset):
    assert labs.beat_bayes(preset).numbers["your excess"] == "0.00\u00a0%"
