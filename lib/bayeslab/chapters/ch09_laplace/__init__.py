"""9. Bayesian logistic regression and Laplace."""
