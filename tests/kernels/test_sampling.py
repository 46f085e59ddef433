import numpy as np
import pytest

from bayeslab import kernels


def test_metropolis_finds_the_moments_of_a_skewed_density():
    """If u is Gamma(3), then w = ln u has the density e^(3w − e^w), up to a constant."""
    rng = np.random.default_rng(0)
    walks = kernels.metropolis(
        lambda W: np.exp(W[:, 0]) - 3 * W[:, 0], np.zeros((200, 1)), np.eye(1), 600, rng
    )
    assert walks.shape == (600, 200, 1)
    u = np.exp(walks[100:])
    assert [u.mean(), u.var()] == pytest.approx([3, 3], rel=0.03)
