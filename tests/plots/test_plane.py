import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

from bayeslab.plots import plane
from bayeslab.plots.contours import Grid, region_outlines
from tests import drawn
from tests.reference import random_problem


@pytest.mark.parametrize("seed", range(8))
def test_tints_are_the_decisions_and_shades_are_the_error_density(seed):
    bayes = random_problem(seed, 3 + seed % 4, 2, general=seed >= 4, log_scale=0.3)
    ax = Figure().add_subplot(xlim=(-6, 6), ylim=(-4, 4))
    found = plane.outlines(ax, bayes.scores)
    plane.regions(ax, found)
    plane.error_density(ax, bayes, found)

    X, M = drawn.points_in_view(ax, 4000), len(bayes.classes)
    joint = np.array([stats.multivariate_normal(g.mean, g.cov).pdf(X) for g in bayes.classes]).T
    joint *= bayes.priors
    risks = np.c_[joint @ bayes.loss, joint.sum(axis=1) * (bayes.reject or 1e9)]
    decisions = risks.argmin(axis=1)
    assert np.mean(drawn.region_at(ax, X) == decisions) > 0.997

    density = (joint * (np.arange(M) != decisions[:, None])).sum(axis=1) * (decisions < M)
    low, high = drawn.error_shading_bounds(ax, X)
    assert np.mean((0.9 * low <= density) & (density <= 1.1 * high)) > 0.995


def test_a_rule_that_gives_only_decisions_is_outlined_without_steps():
    grid = Grid((-2, 2), (-2, 2), 60)
    found = region_outlines(grid, lambda X: np.eye(2)[(np.hypot(*X.T) < 1.3) * 1], smooth=False)
    # The middles of the cells' sides are up to half a cell from the circle.
    assert np.abs(np.hypot(*found[1].vertices.T) - 1.3).max() < grid.cell[0] / 12
