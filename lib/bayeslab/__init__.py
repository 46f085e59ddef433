"""bayeslab: the library of an interactive course on classification.

Names load on first use, so the command line and the Jupyter server start without numpy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bayeslab import kernels as kernels
    from bayeslab.data.bundled import load_dataset as load_dataset
    from bayeslab.data.reader import read_dataset as read_dataset
    from bayeslab.learning.categorical_nb import CategoricalNB as CategoricalNB
    from bayeslab.learning.cross_validation import compare as compare
    from bayeslab.learning.gaussian_nb import GaussianNB as GaussianNB
    from bayeslab.learning.laplace import LaplaceLogistic as LaplaceLogistic
    from bayeslab.learning.lda import LDA as LDA
    from bayeslab.learning.least_squares import LeastSquares as LeastSquares
    from bayeslab.learning.logistic import LogisticRegression as LogisticRegression
    from bayeslab.learning.multinomial_nb import MultinomialNB as MultinomialNB
    from bayeslab.learning.perceptron import Perceptron as Perceptron
    from bayeslab.learning.qda import QDA as QDA
    from bayeslab.marking.checking import check as check
    from bayeslab.marking.exercise import Exercise as Exercise
    from bayeslab.marking.exercise import Showing as Showing
    from bayeslab.marking.homework.answering import Homework as Homework
    from bayeslab.marking.practising import practice as practice
    from bayeslab.marking.progress import progress as progress
    from bayeslab.numerics.errors import ConvergenceWarning as ConvergenceWarning
    from bayeslab.numerics.errors import SeparationWarning as SeparationWarning
    from bayeslab.plots.plain import plot as plot
    from bayeslab.theory.any_rule import as_rule as as_rule
    from bayeslab.theory.bayes import BayesClassifier as BayesClassifier
    from bayeslab.theory.densities import Categorical as Categorical
    from bayeslab.theory.densities import Independent as Independent
    from bayeslab.theory.densities import Mixture as Mixture
    from bayeslab.theory.formula import Density as Density
    from bayeslab.theory.gaussian import Gaussian as Gaussian
    from bayeslab.theory.rules import LinearRule as LinearRule
    from bayeslab.theory.rules import ThresholdRule as ThresholdRule

_HOMES = {
    "Gaussian": "theory.gaussian",
    "Mixture": "theory.densities",
    "Categorical": "theory.densities",
    "Independent": "theory.densities",
    "Density": "theory.formula",
    "BayesClassifier": "theory.bayes",
    "ThresholdRule": "theory.rules",
    "LinearRule": "theory.rules",
    "as_rule": "theory.any_rule",
    "LDA": "learning.lda",
    "QDA": "learning.qda",
    "GaussianNB": "learning.gaussian_nb",
    "CategoricalNB": "learning.categorical_nb",
    "MultinomialNB": "learning.multinomial_nb",
    "LeastSquares": "learning.least_squares",
    "Perceptron": "learning.perceptron",
    "LogisticRegression": "learning.logistic",
    "LaplaceLogistic": "learning.laplace",
    "compare": "learning.cross_validation",
    "ConvergenceWarning": "numerics.errors",
    "SeparationWarning": "numerics.errors",
    "load_dataset": "data.bundled",
    "read_dataset": "data.reader",
    "plot": "plots.plain",
    "check": "marking.checking",
    "practice": "marking.practising",
    "progress": "marking.progress",
    "Homework": "marking.homework.answering",
    "Exercise": "marking.exercise",
    "Showing": "marking.exercise",
}
__all__ = [*_HOMES, "kernels"]


def __getattr__(name: str) -> Any:
    if name == "kernels":
        return import_module("bayeslab.kernels")
    if name not in _HOMES:
        raise AttributeError(f"module 'bayeslab' has no attribute {name!r}")
    return getattr(import_module(f"bayeslab.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
