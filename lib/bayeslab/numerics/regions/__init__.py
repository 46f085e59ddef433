"""The exact regions of a rule of least risk, and their probabilities under Gaussians."""
