"""The formulas of the course, as plain functions of arrays. This is the code that really runs.

A kernel checks nothing: the estimators and `BayesClassifier` check and prepare its input.
Read the files in this order, with the chapters beside them.

    bayes.py               1 to 4   posteriors, the decision of least risk, error and risk
    gaussian.py            1-3, 6   the Gaussian density, its tails and its projections
    estimates.py           5, 6     priors, means and covariances from data
    naive_bayes.py         5        independent features
    lda_qda.py             6        LDA, QDA and Fisher's directions
    linear.py              7        least squares and the perceptron
    descent.py             8        gradient descent, and a safe step of Newton's method
    logistic.py            8        logistic regression
    laplace.py             9        the Laplace approximation
    sampling.py            9, 13    draws from the exact posterior
    softmax_regression.py  13       logistic regression for many classes
    trees.py               16       impurity, the gain of a split, and AdaBoost
    network.py             17       one hidden layer, forward and backward
    mixtures.py            18       the two steps of EM

>>> import numpy as np
>>> beliefs = kernels.posteriors(likelihoods=np.array([0.3, 0.2]), priors=np.array([0.5, 0.5]))
>>> int(kernels.least_risk(beliefs, loss=np.array([[0, 0.5], [1, 0]])))
1
"""

from bayeslab.kernels.arrays import ln, weighted_outer_sum, with_ones
from bayeslab.kernels.bayes import (
    class_risks,
    conditional_risks,
    discriminants,
    error_probability,
    least_risk,
    posteriors,
    risk,
    softmax,
    wilson_interval,
    with_reject,
    zero_one_loss,
)
from bayeslab.kernels.descent import downhill, gradient_descent, newton_step
from bayeslab.kernels.estimates import (
    between_covariance,
    class_priors,
    mean_and_covariance,
    mean_and_variances,
    pooled_covariance,
    shrink,
)
from bayeslab.kernels.gaussian import (
    gaussian_log_density,
    gaussian_overlap,
    gaussian_tails,
    projection,
    squared_mahalanobis,
)
from bayeslab.kernels.laplace import (
    laplace_log_evidence,
    laplace_precision,
    predictive_log_odds,
    sampled_predictive,
    score_moments,
)
from bayeslab.kernels.lda_qda import fisher_directions, fisher_ratio, lda_weights, qda_terms
from bayeslab.kernels.linear import (
    batch_perceptron,
    least_squares,
    margins,
    perceptron,
    perceptron_update,
)
from bayeslab.kernels.logistic import (
    logistic_gradient,
    logistic_hessian,
    logistic_loss,
    logistic_newton,
)
from bayeslab.kernels.mixtures import e_step, m_step
from bayeslab.kernels.naive_bayes import (
    categorical_log_likelihoods,
    category_counts,
    multinomial_log_likelihoods,
    naive_gaussian_log_likelihoods,
    smoothed_shares,
)
from bayeslab.kernels.network import network_forward, network_gradient
from bayeslab.kernels.sampling import metropolis
from bayeslab.kernels.softmax_regression import (
    cross_entropy,
    softmax_gradient,
    softmax_hessian,
    softmax_newton,
)
from bayeslab.kernels.trees import adaboost, entropy, gini, impurity_gain

__all__ = [
    "adaboost",
    "batch_perceptron",
    "between_covariance",
    "categorical_log_likelihoods",
    "category_counts",
    "class_priors",
    "class_risks",
    "conditional_risks",
    "cross_entropy",
    "discriminants",
    "downhill",
    "e_step",
    "entropy",
    "error_probability",
    "fisher_directions",
    "fisher_ratio",
    "gaussian_log_density",
    "gaussian_overlap",
    "gaussian_tails",
    "gini",
    "gradient_descent",
    "impurity_gain",
    "laplace_log_evidence",
    "laplace_precision",
    "lda_weights",
    "least_risk",
    "least_squares",
    "ln",
    "logistic_gradient",
    "logistic_hessian",
    "logistic_loss",
    "logistic_newton",
    "m_step",
    "margins",
    "mean_and_covariance",
    "mean_and_variances",
    "metropolis",
    "multinomial_log_likelihoods",
    "naive_gaussian_log_likelihoods",
    "network_forward",
    "network_gradient",
    "newton_step",
    "perceptron",
    "perceptron_update",
    "pooled_covariance",
    "posteriors",
    "predictive_log_odds",
    "projection",
    "qda_terms",
    "risk",
    "sampled_predictive",
    "score_moments",
    "shrink",
    "smoothed_shares",
    "softmax",
    "softmax_gradient",
    "softmax_hessian",
    "softmax_newton",
    "squared_mahalanobis",
    "weighted_outer_sum",
    "wilson_interval",
    "with_ones",
    "with_reject",
    "zero_one_loss",
]
