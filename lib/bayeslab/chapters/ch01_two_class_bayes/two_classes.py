"""What the labs with two Gaussians share."""

from matplotlib.axes import Axes

from bayeslab.plots import line, problem
from bayeslab.theory.bayes import BayesClassifier


def draw_rule(ax: Axes, bayes: BayesClassifier, classes: list[str], regions: list[str]) -> None:
    problem.on_a_line(ax, bayes, bayes, regions)
    line.name_two_peaks(ax, [line.peak(bayes, k) for k in range(2)], classes, bayes.thresholds())
